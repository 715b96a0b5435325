import { isObject, type JsonObject } from "../../core/json.ts";
import { conflict } from "../api/errors.ts";
import * as is from "./attributes.ts";
import { DESCRIBED, defining, editable, fixed, mandatory, notSimulated, readFields } from "./attributes.ts";
import { invalid } from "./errors.ts";
import type { PartKind } from "./kind.ts";
import type { Pool } from "./model.ts";
import { checkProtocols, transportOf } from "./protocols.ts";
import { references } from "./state.ts";
import { checkAuthority, checkReferences, TLS_ATTRIBUTES, tlsSettingsOf } from "./tls.ts";

const PERSISTENCE: is.Attributes = {
  type: mandatory(is.oneOf("SOURCE_IP", "HTTP_COOKIE", "APP_COOKIE")),
  cookie_name: editable(is.matching(/^[^\s,;\\]+$/)),
  persistence_timeout: editable(is.integer(0)),
  persistence_granularity: editable(is.address),
};

export const pools: PartKind<Pool> = {
  singular: "pool",
  plural: "pools",
  store: (octavia) => octavia.pools,
  attributes: {
    ...DESCRIBED,
    ...TLS_ATTRIBUTES,
    listener_id: fixed(is.uuid),
    loadbalancer_id: fixed(is.uuid),
    protocol: defining(is.oneOf("TCP", "HTTP", "HTTPS", "PROXY", "PROXYV2", "UDP", "SCTP")),
    lb_algorithm: mandatory(is.oneOf("ROUND_ROBIN", "LEAST_CONNECTIONS", "SOURCE_IP", "SOURCE_IP_PORT")),
    session_persistence: editable((value) => (isObject(value) ? undefined : "Value not a valid dict")),
    tls_enabled: editable(is.boolean, false),
    tls_container_ref: editable(is.text),
    ca_tls_container_ref: editable(is.text),
    crl_container_ref: editable(is.text),
    members: notSimulated("creating a pool with its members"),
    healthmonitor: notSimulated("creating a pool with its monitor"),
  },
  hidden: ["loadbalancer_id", "listener_id", "healthmonitor"],
  view(octavia, { id, loadbalancer_id }) {
    const redirecting = octavia.l7Policies.where("redirect_pool_id", id).map((policy) => policy.listener_id);
    const users = octavia.listeners
      .where("loadbalancer_id", loadbalancer_id)
      .filter((listener) => listener.default_pool_id === id || redirecting.includes(listener.id));
    return {
      loadbalancers: [{ id: loadbalancer_id }],
      listeners: references(users),
      members: references(octavia.members.where("pool_id", id)),
      healthmonitor_id: octavia.monitors.where("pool_id", id)[0]?.id ?? null,
    };
  },

  parent({ octavia, caller }, { loadbalancer_id, listener_id }) {
    if (listener_id) return octavia.listeners.find(listener_id, caller);
    if (loadbalancer_id) return octavia.loadBalancers.find(loadbalancer_id, caller);
    throw invalid("Must provide at least one of: loadbalancer_id, listener_id");
  },

  accept(context, row, changes) {
    const listener = changes ? undefined : context.octavia.listeners.get(row.listener_id);
    if (listener) checkProtocols(listener, row.protocol);
    if (listener?.default_pool_id) throw conflict("This listener already has a default pool");
    checkReferences(context, (changes ?? row).tls_container_ref);
    checkAuthority(context, row.ca_tls_container_ref, row.crl_container_ref);
    const tls = (changes || row.tls_enabled) && tlsSettingsOf(row, changes);
    return { ...row, ...tls, session_persistence: persistenceOf(row) };
  },

  stored(octavia, { id, listener_id, provisioning_status }) {
    const listener = octavia.listeners.get(listener_id);
    if (listener && provisioning_status === "PENDING_CREATE")
      octavia.listeners.update(listener, { default_pool_id: id });
  },

  refuseDeletion(octavia, { id }) {
    const [policy] = octavia.l7Policies.where("redirect_pool_id", id);
    if (policy) throw conflict(`Pool ${id} is in use by L7 policy ${policy.id}`);
  },

  drop({ listeners, members, monitors, pools }, row) {
    for (const listener of listeners.where("default_pool_id", row.id))
      listeners.update(listener, { default_pool_id: null });
    for (const member of members.where("pool_id", row.id)) members.delete(member);
    for (const monitor of monitors.where("pool_id", row.id)) monitors.delete(monitor);
    pools.delete(row);
  },
};

function persistenceOf({ session_persistence, protocol }: Pool): JsonObject | null {
  if (!session_persistence) return null;
  const fields = readFields(PERSISTENCE, session_persistence, "create");
  const { type, cookie_name } = fields;
  if (transportOf(protocol) === "TCP") {
    if (fields.persistence_timeout || fields.persistence_granularity) {
      throw invalid("persistence_timeout and persistence_granularity is only for UDP and SCTP protocol pools.");
    }
  } else if (type !== "SOURCE_IP") {
    throw invalid(`Session persistence of type ${type} is not supported for UDP/SCTP protocol pools.`);
  }
  if (cookie_name && type !== "APP_COOKIE") {
    throw invalid('Field "cookie_name" can only be specified with session persistence of type "APP_COOKIE".');
  }
  if (!cookie_name && type === "APP_COOKIE") {
    throw invalid('Field "cookie_name" must be specified when using the "APP_COOKIE" session persistence type.');
  }
  return fields;
}
