import { string } from "../../../sdk/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { groups } from "./api.ts";
import { description, domain_id, trimmed } from "./fields.ts";
import { keystoneResource } from "./keystone.ts";

export const group: OpenStackResource = keystoneResource({
  type: "openstack_identity_group_v3",
  description: "A group of users, who all have the roles that are assigned to it.",
  kind: groups,
  schema: {
    name: string("A name that is unique in the domain.").required().comparedAs(trimmed),
    description,
    domain_id,
  },
});
