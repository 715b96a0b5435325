import { bool, int, list, map, string } from "../../../sdk/index.ts";
import { isAddressOrCidr, normalCidr } from "../addresses.ts";
import { atLeast } from "../checks.ts";
import type { OpenStackResource } from "../declare.ts";
import { sorted } from "../managed.ts";
import { isLive, listeners } from "./api.ts";
import {
  admin_state_up,
  description,
  name,
  planEmptyAsUnset,
  planZeroAsValue,
  port,
  tags,
  tenant_id,
  tlsSettings,
} from "./fields.ts";
import { partResource } from "./part.ts";

const timeout = (text: string) => int(`${text}, in milliseconds.`).optional().computed().check(atLeast(0));

const schema = {
  loadbalancer_id: string("The load balancer.").required().replaces(),
  protocol: string("The protocol. `TERMINATED_HTTPS` ends TLS here, and `HTTPS` passes it on.")
    .required()
    .replaces()
    .oneOf("TCP", "UDP", "SCTP", "HTTP", "HTTPS", "TERMINATED_HTTPS", "PROMETHEUS"),
  protocol_port: port("The port to listen on.").replaces(),
  name: name.computed(),
  description,
  admin_state_up,
  default_pool_id: string("The pool for requests that no L7 policy takes. A pool's `listener_id` sets it too.")
    .optional()
    .computed(),
  connection_limit: int("The most connections at a time. -1 is no limit.").optional().computed().check(atLeast(-1)),
  allowed_cidrs: list(string().check(isAddressOrCidr), "The networks that may connect. Any, unless set.")
    .optional()
    .comparedAs((cidrs) => sorted(cidrs.map(normalCidr))),
  insert_headers: map(string(), 'Headers to add to requests, such as `{ X-Forwarded-For = "true" }`.').optional(),
  timeout_client_data: timeout("How long a client may be idle"),
  timeout_member_connect: timeout("How long connecting to a member may take"),
  timeout_member_data: timeout("How long a member may be idle"),
  timeout_tcp_inspect: timeout("How long to wait for more packets to inspect"),

  default_tls_container_ref: string("The URL of the certificate and key in the key manager.").optional(),
  sni_container_refs: list(string(), "The URLs of more certificates, chosen by the name that a client asks for.")
    .optional()
    .comparedAs(sorted),
  ...tlsSettings,
  client_authentication: string("Whether clients show a certificate. `NONE` unless set.")
    .optional()
    .oneOf("NONE", "OPTIONAL", "MANDATORY")
    .comparedAs((mode) => (mode === "NONE" ? "" : mode)),
  client_ca_tls_container_ref: string("The URL of the secret with the CA of clients' certificates.").optional(),
  client_crl_container_ref: string("The URL of the secret with that CA's revocation list.").optional(),
  hsts_max_age: int("Turns on HSTS, for this many seconds.").optional().check(atLeast(0)),
  hsts_include_subdomains: bool("Whether HSTS covers subdomains.").optional(),
  hsts_preload: bool("Whether the HSTS header allows preloading.").optional(),

  tenant_id,
  tags,
};

export const listener: OpenStackResource = partResource({
  type: "openstack_lb_listener_v2",
  description: "A port on which a load balancer accepts traffic.",
  schema,
  kind: () => listeners,
  parent: "loadbalancer_id",
  namedIn: "listeners",
  locate: (_cloud, values) => values.loadbalancer_id,

  key: ({ protocol, protocol_port }) => ({
    siblings: async (_cloud, loadBalancer) => loadBalancer.listeners,
    isHeldBy: (other) => other.protocol === protocol && other.protocol_port === protocol_port,
  }),

  plan(planning) {
    planEmptyAsUnset(planning, "tls_versions", "alpn_protocols");
    planZeroAsValue(planning, "timeout_tcp_inspect");
  },

  // Without TLS, a 0 can only be a module's way of saying "not set".
  encode: ({ protocol, hsts_max_age }, changed) =>
    !changed && hsts_max_age === 0 && protocol !== "TERMINATED_HTTPS" ? { hsts_max_age: null } : {},

  decode: ({ loadbalancers }) => ({ loadbalancer_id: loadbalancers?.[0]?.id }),

  twin: {
    what: "A listener on this port",
    async find(cloud, { loadbalancer_id, protocol, protocol_port }) {
      const found = await cloud.list(listeners, { query: { loadbalancer_id, protocol_port } });
      return found.find(
        (other) =>
          isLive(other) &&
          other.loadbalancers?.[0]?.id === loadbalancer_id &&
          other.protocol_port === protocol_port &&
          transportOf(other.protocol) === transportOf(protocol),
      )?.id;
    },
  },
});

function transportOf(protocol: string | undefined): string {
  return protocol === "UDP" || protocol === "SCTP" ? protocol : "TCP";
}
