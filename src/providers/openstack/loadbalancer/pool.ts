import { ArgumentError, blockList, bool, type Planning, string, toWire, UNKNOWN } from "../../../sdk/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { findLive, isLive, l7Policies, listeners, monitors, pools } from "./api.ts";
import { admin_state_up, description, name, planEmptyAsUnset, tags, tenant_id, tlsSettings } from "./fields.ts";
import { loadBalancerOf } from "./parents.ts";
import { partResource } from "./part.ts";

const persistence = {
  type: string("What tells clients apart.").required().oneOf("SOURCE_IP", "HTTP_COOKIE", "APP_COOKIE"),
  cookie_name: string("The application's cookie, for `APP_COOKIE`.").optional(),
};

const schema = {
  listener_id: string("The listener whose default pool it becomes. Another listener replaces the pool.")
    .optional()
    .local(),
  loadbalancer_id: string("The load balancer, in place of `listener_id`. Another load balancer replaces the pool.")
    .optional()
    .local(),
  protocol: string("The protocol spoken to the members.")
    .required()
    .replaces()
    .oneOf("TCP", "UDP", "SCTP", "HTTP", "HTTPS", "PROXY", "PROXYV2"),
  lb_method: string("How a member is chosen.")
    .required()
    .oneOf("ROUND_ROBIN", "LEAST_CONNECTIONS", "SOURCE_IP", "SOURCE_IP_PORT")
    .wire("lb_algorithm"),
  name,
  description,
  admin_state_up,
  persistence: blockList("Keeps each client with one member.", persistence).atMost(1).local(),

  tls_enabled: bool("Whether connections to the members use TLS.").optional(),
  tls_container_ref: string("The URL of the certificate and key to show to the members.").optional(),
  ca_tls_container_ref: string("The URL of the secret with the CA of the members' certificates.").optional(),
  crl_container_ref: string("The URL of the secret with that CA's revocation list.").optional(),
  ...tlsSettings,

  tenant_id,
  tags,
};

export const pool: OpenStackResource = partResource({
  type: "openstack_lb_pool_v2",
  description: "A group of members that share a load balancer's traffic.",
  schema,
  kind: () => pools,
  parent: "listener_id",
  namedIn: "pools",
  conflicts: [["listener_id", "loadbalancer_id"]],
  derived: { tls_ciphers: ["tls_enabled"], tls_versions: ["tls_enabled"] },

  locate(cloud, { id, loadbalancer_id, listener_id }) {
    if (loadbalancer_id) return loadbalancer_id;
    return id ? loadBalancerOf(cloud, pools, id) : loadBalancerOf(cloud, listeners, listener_id ?? "");
  },

  // A listener has one default pool, but a load balancer may have any number that are all alike.
  key({ listener_id }) {
    if (!listener_id) return undefined;
    return {
      siblings: async (_cloud, loadBalancer) => loadBalancer.pools,
      isHeldBy: (other) => other.listeners?.some(({ id }) => id === listener_id) ?? false,
    };
  },

  validate({ listener_id, loadbalancer_id, persistence }) {
    if (!listener_id && !loadbalancer_id) throw new ArgumentError("listener_id", "Set listener_id or loadbalancer_id.");
    const [block] = persistence === UNKNOWN ? [] : persistence;
    if (!block || block === UNKNOWN || block.type === UNKNOWN || block.cookie_name === UNKNOWN) return;
    if ((block.type === "APP_COOKIE") !== Boolean(block.cookie_name)) {
      throw new ArgumentError("persistence", "The type APP_COOKIE needs a cookie_name, and no other type takes one.");
    }
  },

  plan(planning) {
    planEmptyAsUnset(planning, "tls_versions", "alpn_protocols");
    planParent(planning);
  },

  encode(values, changed) {
    const [block] = values.persistence;
    // A new pool gets the cloud's TLS settings by itself, but an existing one only if they are sent as null.
    const startsTls = changed?.has("tls_enabled") && values.tls_enabled;
    return {
      ...(startsTls && { tls_ciphers: values.tls_ciphers || null, tls_versions: values.tls_versions }),
      ...(!changed && { listener_id: values.listener_id || null, loadbalancer_id: values.loadbalancer_id || null }),
      ...((changed?.has("persistence") ?? true) && { session_persistence: block ? toWire(persistence, block) : null }),
    };
  },

  decode({ session_persistence, listeners, loadbalancers }, { imported, memory }) {
    const parents = {
      listener_id: listeners?.map(({ id }) => id),
      loadbalancer_id: loadbalancers?.map(({ id }) => id),
    };
    Object.assign(memory, parents);
    return {
      persistence: session_persistence === null ? [] : session_persistence && [session_persistence],
      // An import cannot know which of the two the configuration names.
      ...(imported && { listener_id: parents.listener_id?.[0], loadbalancer_id: parents.loadbalancer_id?.[0] }),
    };
  },

  twin: {
    what: "The listener's default pool",
    find: async (cloud, { listener_id }) => listener_id && (await cloud.get(listeners, listener_id)).default_pool_id,
  },

  async beforeDelete(cloud, turn, { id }) {
    // A load balancer in ERROR keeps its policies until all of it goes, so that must be known first.
    await turn.active();
    // Octavia would refuse too, but only after the pool had lost its monitor.
    const [policies, found] = await Promise.all([
      cloud.list(l7Policies, { query: { redirect_pool_id: id } }),
      findLive(cloud, pools, id),
    ]);
    const holder = policies.find((policy) => isLive(policy) && policy.redirect_pool_id === id);
    if (holder) {
      throw new Error(
        `L7 policy ${holder.id} redirects to it. Point the policy elsewhere first. If the pool is being replaced, ` +
          "set create_before_destroy in its lifecycle block.",
      );
    }
    const monitorId = found?.healthmonitor_id;
    if (monitorId) await turn.write(() => cloud.remove(monitors, monitorId));
  },
});

/** Naming the place where the pool already is, by either argument, replaces nothing. */
function planParent({ config, prior, planned, memory, changes, replace }: Planning<typeof schema>): void {
  if (!prior) return;
  const [named, other] = config.listener_id
    ? (["listener_id", "loadbalancer_id"] as const)
    : (["loadbalancer_id", "listener_id"] as const);
  const actual = memory[named];
  if (!changes(named)) planned[other] = prior[other];
  else if (!Array.isArray(actual) || !actual.includes(config[named])) replace(named);
}
