import { bool, int, map, string } from "../../../sdk/index.ts";

const text = (description: string, variable: string) =>
  string(`${description} Defaults to \`NUTANIX_${variable}\`.`).optional();
const flag = (description: string, variable: string) =>
  bool(`${description} Defaults to \`NUTANIX_${variable}\`.`).optional();
const otherProduct = (product: string) => string(`For ${product}, which no type here uses.`).optional();

export const schema = {
  endpoint: text("Prism Central's host name or address.", "ENDPOINT"),
  port: text("Its port; 9440 at last.", "PORT"),
  username: text("The user to log in as.", "USERNAME"),
  password: text("That user's password.", "PASSWORD").sensitive(),
  api_key: text("A service account's key, in place of both.", "API_KEY").sensitive(),
  session_auth: flag("Whether to send the credentials once, and then the session's cookie.", "SESSION_AUTH"),
  insecure: flag("Whether to accept any server certificate.", "INSECURE"),
  proxy_url: text("A proxy, in place of `HTTPS_PROXY`.", "PROXY_URL").sensitive(),
  wait_timeout: int("The most minutes to wait for one task. Defaults to `NUTANIX_WAIT_TIMEOUT`.")
    .optional()
    .check((minutes) => (minutes >= 0 ? undefined : "cannot be negative")),
  custom_headers: map(string(), "Headers for every request. They go before `NUTANIX_HEADER_A_B`, which adds `A-B`.")
    .optional()
    .sensitive(),
  foundation_endpoint: otherProduct("Foundation"),
  foundation_port: otherProduct("Foundation"),
  ndb_endpoint: otherProduct("the database service"),
  ndb_username: otherProduct("the database service"),
  ndb_password: otherProduct("the database service").sensitive(),
};
