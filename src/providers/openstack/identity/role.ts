import { string } from "../../../sdk/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { roles } from "./api.ts";
import { keystoneResource } from "./keystone.ts";

export const role: OpenStackResource = keystoneResource({
  type: "openstack_identity_role_v3",
  description: "A role, which the services' policies give a meaning. Deleting it takes it from all who have it.",
  kind: roles,
  schema: {
    name: string("A name that is unique in the domain, or among the global roles.").required(),
    domain_id: string("The domain that it belongs to. It is global unless set.").optional().computed().replaces(),
  },
});
