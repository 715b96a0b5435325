import { type Field, int, map, string } from "../../../sdk/index.ts";
import { between } from "../checks.ts";
import { writeOnlyForm, writeOnlyVersion } from "../write-only.ts";
import { type Acl, acl } from "./acl.ts";
import { trimmed } from "./api.ts";
import { expiry, standard } from "./fields.ts";
import { metadata } from "./metadata.ts";
import { CONTENT_TYPES, normalContentType } from "./payload.ts";

type Text =
  | "name"
  | "secret_type"
  | "algorithm"
  | "mode"
  | "expiration"
  | "payload"
  | "payload_wo"
  | "payload_content_type"
  | "payload_content_encoding"
  | "secret_ref"
  | keyof typeof standard;

export type SecretSchema = Record<Text, Field<string | null>> &
  Record<"bit_length" | "payload_wo_version", Field<number | null>> &
  Record<"metadata" | "all_metadata" | "content_types", Field<Record<string, string> | null>> & { acl: Field<Acl> };

export const schema: SecretSchema = {
  name: string("A name, which need not be unique.").optional().replaces().comparedAs(trimmed),
  secret_type: string("What it holds. `opaque` unless set.")
    .optional()
    .computed()
    .replaces()
    .oneOf("symmetric", "public", "private", "passphrase", "certificate", "opaque"),
  algorithm: string("A note of the key's algorithm.").optional().computed().replaces().comparedAs(trimmed),
  bit_length: int("A note of the key's length.").optional().computed().replaces().check(between(0, 32_767)),
  mode: string("A note of the cipher's mode.").optional().computed().replaces().comparedAs(trimmed),
  expiration: expiry("When the secret disappears, in RFC 3339 form.").replaces(),

  payload: string("The secret itself, which state then holds. Another value replaces the secret; removing it does not.")
    .optional()
    .sensitive()
    .local(),
  payload_wo: writeOnlyForm("payload"),
  payload_wo_version: writeOnlyVersion("payload", "from one number to another replaces the secret"),
  payload_content_type: string(`One of ${CONTENT_TYPES.map((type) => `\`${type}\``).join(", ")}. A payload needs it.`)
    .optional()
    .local()
    .comparedAs(normalContentType)
    .check((type) =>
      !type || CONTENT_TYPES.includes(normalContentType(type))
        ? undefined
        : `must be one of ${CONTENT_TYPES.join(", ")}`,
    ),
  payload_content_encoding: string("With `base64`, a payload of a type other than `text/plain` is decoded first.")
    .optional()
    .local()
    .oneOf("base64", "binary"),

  metadata,
  acl,

  secret_ref: string("The secret's URL, by which other services refer to it.").computed(),
  content_types: map(string(), "The payload's type, under the key `default`.").computed(),
  all_metadata: map(string(), "All metadata, whoever set it.").computed().local(),
  ...standard,
};
