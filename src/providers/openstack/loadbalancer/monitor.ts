import { ArgumentError, int, string } from "../../../sdk/index.ts";
import { atLeast, between } from "../checks.ts";
import type { OpenStackResource } from "../declare.ts";
import { monitors, pools } from "./api.ts";
import { admin_state_up, name, tenant_id } from "./fields.ts";
import { loadBalancerOf, parentPool } from "./parents.ts";
import { partResource } from "./part.ts";

export const monitor: OpenStackResource = partResource({
  type: "openstack_lb_monitor_v2",
  description: "The health check of a pool's members. A pool has at most one.",
  schema: {
    pool_id: string("The pool.").required().replaces(),
    type: string("The kind of check.")
      .required()
      .replaces()
      .oneOf("PING", "TCP", "HTTP", "HTTPS", "TLS-HELLO", "UDP-CONNECT", "SCTP"),
    delay: int("The seconds between checks.").required().check(atLeast(0)),
    timeout: int("The seconds that a check may take.").required().check(atLeast(0)),
    max_retries: int("The passed checks after which a member is up.").required().check(between(1, 10)),
    max_retries_down: int("The failed checks after which a member is down.")
      .optional()
      .computed()
      .check(between(0, 10)),
    name,
    admin_state_up,
    url_path: string("The path that an HTTP check asks for.").optional().computed(),
    http_method: string("The method of an HTTP check.")
      .optional()
      .computed()
      .oneOf("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "CONNECT"),
    http_version: string("The version of an HTTP check.").optional().oneOf("1.0", "1.1").local(),
    expected_codes: string("The statuses that pass, such as `200`, `200,202` or `200-204`.").optional().computed(),
    domain_name: string("The `Host` header of an HTTP check. Needs `http_version` 1.1.").optional(),
    tenant_id,
  },
  kind: () => monitors,
  parent: "pool_id",
  locate: (cloud, { pool_id }) => loadBalancerOf(cloud, pools, pool_id),

  key: ({ pool_id, type }) => ({
    async siblings(cloud) {
      const { healthmonitor_id: id } = await parentPool(cloud, pool_id);
      if (id === undefined) return undefined;
      return id ? [{ id }] : [];
    },
    isHeldBy: (other) => other.type === type,
  }),

  validate({ domain_name, http_version }) {
    if (typeof domain_name === "string" && domain_name && (!http_version || http_version === "1.0")) {
      throw new ArgumentError("domain_name", 'domain_name needs http_version = "1.1".');
    }
  },

  encode: ({ http_version }, changed) =>
    (changed?.has("http_version") ?? true) ? { http_version: http_version ? Number(http_version) : null } : {},

  decode: ({ pools, http_version }) => ({
    pool_id: pools?.[0]?.id,
    http_version: http_version === undefined || http_version === null ? http_version : Number(http_version).toFixed(1),
  }),

  // The second form is for clouds whose monitors do not name their pool.
  import(text) {
    const [id, pool_id, ...rest] = text.split("/");
    if (!id || pool_id === "" || rest.length > 0) throw new Error("The import id must be <id> or <id>/<pool_id>.");
    return pool_id ? { id, pool_id } : { id };
  },

  twin: {
    what: "A monitor of this pool",
    find: async (cloud, { pool_id }) => (await cloud.get(pools, pool_id)).healthmonitor_id,
  },
});
