import { ArgumentError, ephemeralResource, string } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import type { OpenStackEphemeral } from "../declare.ts";
import { idOf, secrets } from "./api.ts";
import { readPayload, shown } from "./payload.ts";
import { findSecret } from "./search.ts";

const schema = {
  name: string("The name of exactly one of the project's secrets, in any case.").optional().check(isNotEmpty),
  secret_ref: string("The secret's URL or id, in place of the name.").optional().computed().check(isNotEmpty),
  region: string("The region. The provider's, unless set.").optional(),
  payload: string("The secret itself: text as it is, and anything else in base64.").computed().sensitive(),
  payload_content_type: string("The payload's type.").computed(),
  payload_content_encoding: string("`base64` if `payload` is encoded, and otherwise null.").computed(),
};

export const secretEphemeral: OpenStackEphemeral = ephemeralResource<Cloud, typeof schema>({
  type: "openstack_keymanager_secret_v1",
  description: "Reads a secret's payload for one run. It reaches neither plan nor state.",
  schema,
  conflicts: [["name", "secret_ref"]],
  validate({ name, secret_ref }) {
    if (name === null && secret_ref === null) throw new ArgumentError("name", "Set name or secret_ref.");
  },
  async open(cloud, { config: { name, secret_ref } }) {
    const found = await (secret_ref ? cloud.get(secrets, idOf(secret_ref)) : findSecret(cloud, { name }));
    const id = idOf(found.secret_ref);
    const type = found.content_types?.default;
    if (!type) throw new Error(`Secret ${id} has no payload.`);
    const payload = shown(await readPayload(cloud, id, type), type);
    return { values: { ...payload, payload_content_type: type, secret_ref: secret_ref ?? found.secret_ref } };
  },
});
