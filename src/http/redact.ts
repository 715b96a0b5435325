import { isRecord, parseJson, type Request } from "./message.ts";

const hidden = "***";
const secretName =
  /pass(word|wd|phrase|code)|(^|admin|[_-])pass$|secret|token|user_?data|(private|api|access|auth|sync|url)[_-]?key|authorization|cookie|^(psk|payload|blob|contents)$/i;
/** Nutanix's scripts and answer files hold passwords under plain names, such as `value`. */
const guestCustomization = /^guest_?customization$/i;
const enumName = /^(\$objectType|(install|datasource)_?type|name)$/i;
const signingParameter = /sig|token|secret|pass|credential|auth|^key$|(api|access)[_-]?key/i;
const deepest = 32;
/** Hiding every occurrence of anything shorter would garble a message and give the secret away. */
const shortestSecret = 4;
const longestLoggedBody = 16_384;

/** Whether an entry of free-form metadata may hold a secret, going by its key and the form of its value. */
export function looksSecret(key: string, value: string): boolean {
  return secretName.test(key) || redactText(value) !== value;
}

/** A URL without credentials, and without its query if that may be signed. */
export function showUrl(url: URL, hideQuery = false): string {
  const signed = hideQuery || [...url.searchParams.keys()].some((name) => signingParameter.test(name));
  const query = url.search && signed ? `?${hidden}` : url.search;
  return `${url.protocol}//${url.host}${url.pathname}${query}`;
}

/** Hides private keys, the credentials and queries of URLs, and the given secrets. */
export function redactText(text: string, secrets: readonly string[] = []): string {
  let result = text;
  for (const secret of secrets.toSorted((a, b) => b.length - a.length)) {
    if (secret.length < shortestSecret) continue;
    result = result.replaceAll(secret, hidden).replaceAll(JSON.stringify(secret).slice(1, -1), hidden);
  }
  return result
    .replace(/-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]*?(-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/g, hidden)
    .replace(/:\/\/[^\s"<>]+/g, (url) => url.replace(/^:\/\/[^/?]*@/, `://${hidden}@`).replace(/\?.*/, `?${hidden}`));
}

/** Copies a JSON value, passing each string through `change` along with whether its place marks it a secret. */
function mapStrings(
  value: unknown,
  change: (text: string, isSecret: boolean) => string,
  path: readonly string[] = [],
): unknown {
  if (path.length > deepest) return hidden;
  const [name = "", parent] = path;
  if (typeof value === "string") {
    const isGuestScript = !enumName.test(name) && path.some((outer) => guestCustomization.test(outer));
    return change(value, isGuestScript || secretName.test(name) || (name === "id" && parent === "token"));
  }
  if (typeof value === "number" && secretName.test(name)) return change(String(value), true);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, [name, ...path]));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => {
      // A JSON patch names its field in `path`.
      const field = key === "value" && typeof value.path === "string" ? value.path.slice(1) : key;
      // Whoever has the `key` of a DNS zone's transfer can take the zone.
      const isTransferKey = key === "key" && ("zone_id" in value || "zone_transfer_request_id" in value);
      return [key, mapStrings(item, change, [isTransferKey ? "secret" : field, ...path])];
    }),
  );
}

/** The secrets that a request carries, which a server may quote in its reply. */
export function secretsOf(request: Pick<Request, "headers" | "json" | "form" | "secrets">): string[] {
  const secrets = [...(request.secrets ?? [])];
  mapStrings([request.headers, request.json, request.form], (text, isSecret) => {
    if (isSecret) secrets.push(text);
    return text;
  });
  return [...secrets, ...secrets.flatMap((secret) => /^Bearer (.+)/.exec(secret)?.[1] ?? [])];
}

/** A body as it may be logged. Only JSON is shown, since the secrets in anything else cannot be found. */
export function showBody(text: string, secrets: readonly string[]): string {
  const value = parseJson(text);
  if (typeof value !== "object") return `(${Buffer.byteLength(text)} bytes)`;
  const shown = JSON.stringify(mapStrings(value, (item, isSecret) => (isSecret ? hidden : redactText(item, secrets))));
  return shown.length > longestLoggedBody ? `${shown.slice(0, longestLoggedBody)}…` : shown;
}
