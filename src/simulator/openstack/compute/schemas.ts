import { isIPv4, isIPv6 } from "node:net";
import { isAddress } from "../../core/ip.ts";
import { badRequest } from "../api/errors.ts";
import { array, format, nullable, oneOf, record, type Schema, string } from "../api/schema.ts";

export const name: Schema<string> = (value, field) => {
  const text = string({ min: 1 })(value, field);
  if (text === text.trim() && !/\p{C}/u.test(text)) return text;
  throw badRequest(
    "An invalid 'name' value was provided. The name must be: printable characters. Can not start or end with whitespace.",
  );
};

/** A flavor's id, which may come as a number or inside a URL. */
export const flavorRef: Schema<string> = (value, field) =>
  string({ min: 1 })(typeof value === "number" ? String(value) : value, field).replace(/^.*\//, "");

export const description: Schema<string | null> = nullable(string());
export const metadata: Schema<Record<string, string>> = record(
  string({ pattern: /^[a-zA-Z0-9-_:. ]{1,255}$/ }),
  string(),
);
export const tag: Schema<string> = string({ min: 1, max: 60, pattern: /^[^,/]*$/ });
export const MAX_TAGS: number = 50;
export const tags: Schema<string[]> = (value, field) => [...new Set(array(tag, { max: MAX_TAGS })(value, field))];
export const ipAddress: Schema<string> = format("ip address", isAddress);
export const devicePath: Schema<string> = string({ pattern: /(^\/dev\/x{0,1}[a-z]{0,1}d{0,1})([a-z]+)[0-9]*$/ });

export const base64: Schema<string> = format("base64", (text) => {
  const digits = text.replace(/\s/g, "");
  return /^[A-Za-z0-9+/]*={0,2}$/.test(digits) && digits.length % 4 === 0;
});
export const userData: Schema<string> = (value, field) => base64(string({ max: 65_535 })(value, field), field);

/** From 2.94 on it may be a whole domain name. */
export function hostname(mayHaveDots: boolean): Schema<string> {
  return mayHaveDots
    ? string({ min: 1, pattern: /^[a-zA-Z0-9-._]*$/ })
    : string({ min: 2, max: 63, pattern: /^[a-zA-Z0-9]+[a-zA-Z0-9-]*[a-zA-Z0-9]+$/ });
}

/** The fields that creating, updating and rebuilding a server all take. */
export const commonFields: {
  name: Schema<string>;
  accessIPv4: Schema<string>;
  accessIPv6: Schema<string>;
  "OS-DCF:diskConfig": Schema<string>;
} = {
  name,
  accessIPv4: format("ipv4", isIPv4),
  accessIPv6: format("ipv6", isIPv6),
  "OS-DCF:diskConfig": oneOf("AUTO", "MANUAL"),
};
