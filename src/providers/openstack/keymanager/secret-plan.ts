// A payload can be stored once and never recovered, so a secret is replaced only for one that is known to differ.
import { ArgumentError, type Draft, type Planning, type State, UNKNOWN, type Values } from "../../../sdk/index.ts";
import { planAclChange } from "./acl.ts";
import { bytesOf, holds, isBase64, isEncoded, normalContentType, type Payload, PKCS8 } from "./payload.ts";
import type { SecretSchema } from "./secret-schema.ts";

type Secret = Draft<Values<SecretSchema>>;

/** The payload in either of its forms, if there is one and all about it is known. */
export function payloadOf(values: Secret, { payload_wo }: Secret = values): Payload | undefined {
  const { payload_content_type: type, payload_content_encoding: encoding } = values;
  const text = values.payload || payload_wo;
  return text && type && text !== UNKNOWN && type !== UNKNOWN && encoding !== UNKNOWN
    ? { text, type, encoding }
    : undefined;
}

export function planSecret(planning: Planning<SecretSchema>): void {
  const { config, prior, planned, changes, isReplaced, warn } = planning;
  if (changes("acl")) planAclChange(planned);
  if (!prior?.content_types?.default) {
    planFirstPayload(planning);
    return;
  }
  planStoredPayload(planning, prior);
  if (isReplaced() && !config.payload && !config.payload_wo) {
    warn(
      "Replacing the secret loses its payload",
      "The configuration has no payload, so the new secret will be empty.",
    );
  }
}

function planFirstPayload({ config, prior, planned, changes, replace }: Planning<SecretSchema>): void {
  if (!config.payload && !config.payload_wo) return;
  if (!config.payload_content_type) throw new ArgumentError("payload_content_type", "A payload needs its type.");
  const payload = payloadOf(config);
  if (payload && isEncoded(payload) && !isBase64(payload.text)) {
    throw new ArgumentError(config.payload ? "payload" : "payload_wo", "The payload is not in base64.");
  }
  if (!prior) return;
  planned.content_types = UNKNOWN;
  planned.updated_at = UNKNOWN;
  // An update runs only for a changed argument, and cannot send every type. The secret is empty, so nothing is lost.
  const type = config.payload_content_type;
  const isUpdated = changes("payload") || changes("payload_wo_version") || changes("payload_content_type");
  if (!isUpdated || type === UNKNOWN || normalContentType(type) === PKCS8) replace("content_types");
}

function planStoredPayload({ config, planned, replace }: Planning<SecretSchema>, prior: State<SecretSchema>): void {
  // These describe what is stored, and an import fills them in. Leaving them out asks for no change.
  if (!config.payload_content_type) planned.payload_content_type = prior.payload_content_type;
  else if (prior.payload_content_type) replace("payload_content_type");

  if (prior.payload_wo_version !== null && planned.payload_wo_version !== null) replace("payload_wo_version");

  // Where state lacks the payload, the update compares the configured one with Barbican's.
  const stored = payloadOf(prior);
  if (!stored || (!config.payload && !config.payload_wo)) return;
  const wanted = payloadOf(planned, config);
  if (wanted && holds(bytesOf(stored), wanted)) {
    const encoding = config.payload_content_encoding;
    if (!config.payload || (encoding && encoding !== prior.payload_content_encoding)) return;
    planned.payload = prior.payload;
    planned.payload_content_encoding = prior.payload_content_encoding;
  } else if (wanted || config.payload) {
    replace("payload");
    replace("payload_content_encoding");
  }
}
