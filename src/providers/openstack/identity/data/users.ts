import { bool, fromWire, string } from "../../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { filter, id } from "../../search.ts";
import { groups, roles, users } from "../api.ts";
import { toRfc3339 } from "../keystone.ts";
import { description, domain_id, findOne, name } from "./search.ts";

/** What configurations written for the incumbent compare with. */
const NEVER = "0001-01-01T00:00:00Z";

const userSchema = {
  id,
  name,
  domain_id,
  enabled: filter(bool("Whether the user can log in.")),
  idp_id: string("The identity provider of a federated user.").optional(),
  protocol_id: string("The protocol of a federated user.").optional(),
  unique_id: string("A federated user's id at the identity provider.").optional(),
  password_expires_at: filter(
    string(
      "When the password expires, after `lt:`, `lte:`, `gt:`, `gte:`, `eq:` or `neq:`. " +
        `Unless set, it reports the time, or \`${NEVER}\` for never.`,
    ),
  ).local(),
  default_project_id: string("The project of a login that names none.").computed(),
  description,
};

export const userData: OpenStackDataSource = openstackDataSource({
  type: "openstack_identity_user_v3",
  description: "Finds one user.",
  schema: userSchema,
  async read(cloud, { config }) {
    const { name, domain_id, enabled, idp_id, protocol_id, unique_id, password_expires_at } = config;
    const hidden = { idp_id, protocol_id, unique_id, password_expires_at };
    const user = await findOne(cloud, users, { name, domain_id, enabled }, hidden);
    return {
      ...fromWire(userSchema, user),
      password_expires_at: password_expires_at || toRfc3339(user.password_expires_at ?? NEVER),
    };
  },
});

const groupSchema = { id, name: string("The name.").required(), domain_id, description };

export const groupData: OpenStackDataSource = openstackDataSource({
  type: "openstack_identity_group_v3",
  description: "Finds one group.",
  schema: groupSchema,
  read: async (cloud, { config: { name, domain_id } }) =>
    fromWire(groupSchema, await findOne(cloud, groups, { name, domain_id })),
});

const roleSchema = {
  id,
  name: string("The name.").required(),
  domain_id: filter(string("The domain that it belongs to. Only global roles are found unless set.")),
};

export const roleData: OpenStackDataSource = openstackDataSource({
  type: "openstack_identity_role_v3",
  description: "Finds one role.",
  schema: roleSchema,
  read: async (cloud, { config: { name, domain_id } }) =>
    fromWire(roleSchema, await findOne(cloud, roles, { name, domain_id })),
});
