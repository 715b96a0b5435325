import {
  bool,
  type Field,
  int,
  type Name,
  type Planning,
  type Schema,
  set,
  string,
  UNKNOWN,
} from "../../../sdk/index.ts";
import { between } from "../checks.ts";

// Fields that several Octavia objects have.

type Text = Field<string | null>;
type Texts = Field<string[] | null>;

export const name: Text = string("A name, which need not be unique.").optional();

export const description: Text = string("Free text.").optional();

export const admin_state_up: Field<boolean> = bool("Whether it is enabled.").default(true);

export const tags: Texts = set(string(), "Tags to keep on the object. Tags that others add are left alone.")
  .optional()
  .local();

/** For the parts of a load balancer. */
export const tenant_id: Text = string("The owning project, which is always the load balancer's.")
  .optional()
  .computed()
  .replaces()
  .wire("project_id");

export function port(text: string): Field<number> {
  return int(text).required().check(between(1, 65535));
}

export const tlsSettings: { tls_ciphers: Text; tls_versions: Texts; alpn_protocols: Texts } = {
  tls_ciphers: string("OpenSSL cipher names, separated by colons.").optional().computed(),
  tls_versions: set(string().oneOf("SSLv3", "TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"), "The TLS versions to allow.")
    .optional()
    .computed(),
  alpn_protocols: set(string(), "The protocols to offer through ALPN, such as `h2` and `http/1.1`.")
    .optional()
    .computed(),
};

/** For sets that the cloud fills in, and that must not be emptied: modules pass `[]` to mean "no opinion". */
export function planEmptyAsUnset<S extends Schema>({ config, prior, planned }: Planning<S>, ...names: Name<S>[]): void {
  for (const name of names) {
    const value = config[name];
    if (Array.isArray(value) && value.length === 0) Object.assign(planned, { [name]: prior ? prior[name] : UNKNOWN });
  }
}

/** For a number that the cloud fills in, and whose 0 has a meaning of its own. */
export function planZeroAsValue<S extends Schema>({ config, planned }: Planning<S>, name: Name<S>): void {
  if (config[name] === 0) Object.assign(planned, { [name]: 0 });
}
