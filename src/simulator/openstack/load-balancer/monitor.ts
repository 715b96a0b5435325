import { conflict } from "../api/errors.ts";
import * as is from "./attributes.ts";
import { defining, editable, mandatory, NAMED } from "./attributes.ts";
import { invalid, invalidOption } from "./errors.ts";
import type { PartKind } from "./kind.ts";
import type { Monitor } from "./model.ts";
import { transportOf } from "./protocols.ts";

const HTTP_DEFAULTS = { http_method: "GET", url_path: "/", expected_codes: "200" };
const HTTP_FIELDS = Object.keys(HTTP_DEFAULTS) as (keyof typeof HTTP_DEFAULTS)[];
const DATAGRAM_TYPES = ["UDP-CONNECT", "SCTP"];
const LEAST_UDP_DELAY = 3;

export const monitors: PartKind<Monitor> = {
  singular: "healthmonitor",
  plural: "healthmonitors",
  store: (octavia) => octavia.monitors,
  attributes: {
    ...NAMED,
    pool_id: defining(is.uuid),
    type: defining(is.oneOf("HTTP", "HTTPS", "PING", "TCP", "TLS-HELLO", ...DATAGRAM_TYPES)),
    delay: mandatory(is.integer(0)),
    timeout: mandatory(is.integer(0)),
    max_retries: mandatory(is.integer(1, 10)),
    max_retries_down: editable(is.integer(1, 10), 3),
    http_method: editable(is.oneOf("GET", "HEAD", "POST", "PUT", "DELETE", "TRACE", "CONNECT", "OPTIONS", "PATCH")),
    url_path: editable(is.matching(/^\/\S*$/)),
    expected_codes: editable(is.matching(/^(\d{3}(\s*,\s*\d{3})*)$|^(\d{3}-\d{3})$/)),
    http_version: editable(is.oneOf(1, 1.1)),
    domain_name: editable(is.matching(/^[a-zA-Z0-9][\w.-]*$/)),
  },
  hidden: ["loadbalancer_id", "pool_id"],
  view: (_octavia, { pool_id }) => ({ pools: [{ id: pool_id }] }),
  parent: ({ octavia, caller }, row) => octavia.pools.find(row.pool_id, caller),

  accept({ octavia, caller }, row, changes) {
    checkType(row, octavia.pools.find(row.pool_id, caller).protocol);
    if (row.domain_name && !row.http_version) {
      throw invalid("'http_version' must be specified when 'domain_name' is provided.");
    }
    if (row.domain_name && row.http_version === 1) {
      throw invalidOption("http_version 1.0", "health monitors HTTP 1.1 domain name health check");
    }
    const isHttp = row.type === "HTTP" || row.type === "HTTPS";
    const stray = !isHttp && HTTP_FIELDS.find((name) => (changes ? name in changes : row[name]));
    if (stray) throw invalidOption(stray, `health monitors of type ${row.type}`);
    if (!changes && octavia.monitors.count("pool_id", row.pool_id) > 0) {
      throw conflict("This pool already has a health monitor");
    }
    return isHttp
      ? { ...row, ...Object.fromEntries(HTTP_FIELDS.map((name) => [name, row[name] ?? HTTP_DEFAULTS[name]])) }
      : row;
  },

  drop: (octavia, row) => octavia.monitors.delete(row),
};

function checkType({ type, delay }: Monitor, protocol: string): void {
  if (transportOf(protocol) === "TCP") {
    if (DATAGRAM_TYPES.includes(type)) throw invalid(`The ${type} type is only supported for pools of type UDP/SCTP.`);
  } else if (![...DATAGRAM_TYPES, "TCP", "HTTP"].includes(type)) {
    throw invalid(
      `The associated pool protocol is ${protocol}, so only a UDP-CONNECT/SCTP/TCP/HTTP health monitor is supported.`,
    );
  }
  if (type === "UDP-CONNECT" && delay < LEAST_UDP_DELAY) {
    throw invalid(
      `The request delay value ${delay} should be larger than ${LEAST_UDP_DELAY} for ${type} health monitor type.`,
    );
  }
}
