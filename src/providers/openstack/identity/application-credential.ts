import { randomBytes } from "node:crypto";
import { blockSet, bool, fromWire, type Planning, set, string, toWire, UNKNOWN } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { isRefusal } from "../errors.ts";
import { writeOnlyForm, writeOnlyVersion } from "../write-only.ts";
import { accessRulesOf, applicationCredentialsOf } from "./api.ts";
import { description } from "./fields.ts";
import { hasAll, yields } from "./implied-roles.ts";
import { createUnique, despiteRaces, toRfc3339 } from "./keystone.ts";

const SECRET_BYTES = 64;
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

const schema = {
  name: string("A name that is unique for the user.").required().replaces(),
  description: description.replaces(),
  secret: string("The secret, which is stored in state. A random one, unless this or `secret_wo` is set.")
    .optional()
    .computed()
    .sensitive()
    .unreadable()
    .replaces()
    .local(),
  secret_wo: writeOnlyForm("secret"),
  secret_wo_version: writeOnlyVersion("secret", "replaces the credential").replaces(),
  roles: set(string(), "The names of the roles that it has. All of the login's, unless set.")
    .optional()
    .computed()
    .replaces()
    .local(),
  expires_at: string("When it stops working, such as `2030-01-01T00:00:00Z`.")
    .optional()
    .replaces()
    .local()
    .comparedAs(toRfc3339)
    .check((time) => (!time || RFC_3339.test(time) ? undefined : "must be a time such as 2030-01-01T00:00:00Z")),
  unrestricted: bool("Whether it may create and delete other credentials and trusts.").default(false).replaces(),
  access_rules: blockSet("The only requests that it may make. Without any, it may make all.", {
    service: string("The service's type, such as `compute`.").required().replaces(),
    method: string("The HTTP method.").required().replaces().oneOf("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"),
    path: string("The path, in which `*` stands for one segment and `**` for any number.").required().replaces(),
    id: string("The rule's id.").computed(),
  }),
  project_id: string("The project that it works in, which is the login's.").computed(),
};

export const applicationCredential: OpenStackResource = openstackResource({
  type: "openstack_identity_application_credential_v3",
  description: "Lets a program log in as the provider's user, in its project, without the user's password.",
  global: true,
  schema,
  conflicts: [["secret", "secret_wo"]],

  plan(planning) {
    planRoles(planning);
    const { config, prior, planned } = planning;
    // A secret that has been in state is not one that was kept out of it.
    if (config.secret_wo && prior?.secret) planned.secret = UNKNOWN;
  },

  async create(cloud, { values, config, save }) {
    const kind = applicationCredentialsOf(await userOf(cloud));
    // Keystone would show a secret of its own making only in a reply, which may be lost.
    const secret = config.secret_wo || values.secret || randomBytes(SECRET_BYTES).toString("base64url");
    const body = {
      ...toWire(schema, values),
      secret,
      roles: values.roles?.length ? values.roles.map((name) => ({ name })) : undefined,
      expires_at: values.expires_at ? toRfc3339(values.expires_at) : undefined,
    };
    const { id } = await despiteRaces(cloud, () => createUnique(cloud, kind, body));
    save({ id, secret: config.secret_wo ? "" : secret });
  },

  async read(cloud, { state, memory }) {
    const found = await cloud.find(applicationCredentialsOf(await userOf(cloud)), state.id);
    if (!found) return null;
    const granted = found.roles?.map(({ name }) => name);
    memory.grantedRoles = granted;
    return {
      ...fromWire(schema, found),
      roles: granted && state.roles?.length && hasAll(granted, state.roles) ? state.roles : granted,
      expires_at: found.expires_at && toRfc3339(found.expires_at),
    };
  },

  async delete(cloud, { state }) {
    const userId = await userOf(cloud);
    await cloud.remove(applicationCredentialsOf(userId), state.id);
    for (const { id } of state.access_rules) {
      if (!id) continue;
      // Keystone shares like rules among a user's credentials, and refuses to delete one that another still has.
      await cloud.remove(accessRulesOf(userId), id).catch((error: unknown) => {
        if (!isRefusal(error, 403)) throw error;
      });
    }
  },
});

/** Keystone finds a credential by its id alone, so another user gets it or a refusal, and never "not found". */
async function userOf(cloud: Cloud): Promise<string> {
  return (await cloud.identity()).user.id;
}

/** To name an implied role, or to stop naming it, changes nothing. */
function planRoles({ prior, planned, memory }: Planning<typeof schema>): void {
  const asked = planned.roles;
  if (!prior?.roles || !Array.isArray(asked) || !asked.every((name) => typeof name === "string")) return;
  const granted = (memory.grantedRoles as string[] | undefined) ?? prior.roles;
  if (yields(asked, granted)) planned.roles = prior.roles;
}
