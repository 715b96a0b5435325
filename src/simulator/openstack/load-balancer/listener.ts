import { ADDRESS_BITS, formatCidr, isCidr, parseAddress, parseCidr } from "../../core/ip.ts";
import { conflict } from "../api/errors.ts";
import { repr } from "../api/values.ts";
import * as is from "./attributes.ts";
import { DESCRIBED, defining, editable, notSimulated } from "./attributes.ts";
import { invalid, invalidOption } from "./errors.ts";
import type { PartKind } from "./kind.ts";
import { l7Policies } from "./l7-policy.ts";
import type { Listener } from "./model.ts";
import { checkPool, POOL_PROTOCOLS, transportOf } from "./protocols.ts";
import { type Context, type Octavia, references } from "./state.ts";
import { checkAuthority, checkReferences, TLS_ATTRIBUTES, tlsSettingsOf } from "./tls.ts";

const HTTP_HEADERS = /^X-Forwarded-(For|Port|Proto)$/;
const TLS_HEADERS = /^X-SSL-(Issuer|Client-(Verify|Has-Cert|DN|CN|SHA1|Not-Before|Not-After))$/;

const timeout = (initial: number): is.Attribute => editable(is.integer(0), initial);

export const listeners: PartKind<Listener> = {
  singular: "listener",
  plural: "listeners",
  store: (octavia) => octavia.listeners,
  attributes: {
    ...DESCRIBED,
    ...TLS_ATTRIBUTES,
    loadbalancer_id: defining(is.uuid),
    protocol: defining(is.oneOf(...Object.keys(POOL_PROTOCOLS))),
    protocol_port: defining(is.port),
    connection_limit: editable(is.integer(-1), -1),
    default_pool_id: editable(is.uuid),
    allowed_cidrs: editable(is.listOf(is.cidr)),
    insert_headers: editable(is.dictionaryOf(is.text), {}),
    timeout_client_data: timeout(50_000),
    timeout_member_connect: timeout(5000),
    timeout_member_data: timeout(50_000),
    timeout_tcp_inspect: timeout(0),
    default_tls_container_ref: editable(is.text),
    sni_container_refs: editable(is.listOf(is.text), []),
    client_authentication: editable(is.oneOf("NONE", "OPTIONAL", "MANDATORY"), "NONE"),
    client_ca_tls_container_ref: editable(is.text),
    client_crl_container_ref: editable(is.text),
    hsts_max_age: editable(is.integer(0)),
    hsts_include_subdomains: editable(is.boolean, false),
    hsts_preload: editable(is.boolean, false),
    default_pool: notSimulated("creating a listener with its pool"),
    l7policies: notSimulated("creating a listener with its L7 policies"),
  },
  hidden: ["loadbalancer_id", "default_pool"],
  view: (octavia, { id, loadbalancer_id }) => ({
    loadbalancers: [{ id: loadbalancer_id }],
    l7policies: references(octavia.l7Policies.where("listener_id", id)),
  }),
  parent: ({ octavia, caller }, row) => octavia.loadBalancers.find(row.loadbalancer_id, caller),

  accept(context, row, changes) {
    const { octavia } = context;
    if (row.default_pool_id) checkPool(octavia, row, row.default_pool_id);
    checkHeaders(row);
    checkTls(context, row, changes);
    const twin = octavia.listeners
      .where("loadbalancer_id", row.loadbalancer_id)
      .find((other) => other.id !== row.id && socketOf(other) === socketOf(row));
    if (twin) {
      throw conflict(
        `Another Listener on this Load Balancer is already using protocol ${twin.protocol} and protocol_port ${twin.protocol_port}`,
      );
    }
    const tls = (changes || row.protocol === "TERMINATED_HTTPS") && tlsSettingsOf(row, changes);
    return { ...row, ...tls, allowed_cidrs: allowedCidrs(octavia, row) };
  },

  drop(octavia, row) {
    for (const policy of octavia.l7Policies.where("listener_id", row.id)) l7Policies.drop(octavia, policy);
    octavia.listeners.delete(row);
  },
};

function socketOf({ protocol, protocol_port }: Listener): string {
  return `${transportOf(protocol)} ${protocol_port}`;
}

function checkHeaders({ protocol, insert_headers }: Listener): void {
  const names = Object.keys(insert_headers);
  if (names.length === 0) return;
  if (protocol !== "HTTP" && protocol !== "TERMINATED_HTTPS") {
    throw invalidOption("insert-headers", `a ${protocol} protocol listener.`);
  }
  const others = names.filter((name) => !HTTP_HEADERS.test(name));
  if (others.some((name) => !TLS_HEADERS.test(name))) throw invalidOption(repr(names), "insert_headers");
  if (others.length > 0 && protocol === "HTTP") throw invalidOption(repr(others), "HTTP protocol listener.");
}

function checkTls(context: Context, row: Listener, changes: Partial<Listener> | undefined): void {
  const { protocol, client_authentication, client_ca_tls_container_ref: ca, hsts_max_age } = row;
  const hasCertificate = Boolean(row.default_tls_container_ref) || row.sni_container_refs.length > 0;
  const terminates = protocol === "TERMINATED_HTTPS";
  if (hasCertificate && !terminates && protocol !== "PROMETHEUS") {
    throw invalid(`Certificate container references are not allowed on ${protocol} protocol listeners.`);
  }
  if (!changes && !hasCertificate && (ca || terminates)) {
    const purpose = ca ? "with a client CA container reference" : `for ${protocol} protocol listeners`;
    throw invalid(`An SNI or default certificate container reference must be provided ${purpose}.`);
  }
  if (client_authentication !== "NONE" && !ca) {
    throw invalid(`Client authentication setting ${client_authentication} requires a client CA container reference.`);
  }
  const { sni_container_refs = [], default_tls_container_ref } = changes ?? row;
  checkReferences(context, ...sni_container_refs, default_tls_container_ref);
  checkAuthority(context, ca, row.client_crl_container_ref);
  if ((row.hsts_include_subdomains || row.hsts_preload) && hsts_max_age === null) {
    throw invalid(
      "HSTS configuration options hsts_include_subdomains and hsts_preload only make sense if hsts_max_age is set as well.",
    );
  }
  if (hsts_max_age !== null && !terminates) {
    throw invalid("The HSTS feature can only be used for listeners using the TERMINATED_HTTPS protocol.");
  }
}

/** As Octavia returns them: without host bits, and null for none. */
function allowedCidrs(octavia: Octavia, { allowed_cidrs, loadbalancer_id }: Listener): string[] | null {
  if (!allowed_cidrs?.length) return null;
  const vip = octavia.loadBalancers.get(loadbalancer_id)?.vip_address ?? "";
  return allowed_cidrs
    .map((text) => {
      const cidr = parseCidr(isCidr(text) ? text : `${text}/${ADDRESS_BITS[parseAddress(text).version]}`);
      if (cidr.version === parseAddress(vip).version) return formatCidr(cidr);
      throw invalid(`CIDR ${text} IP version incompatible with all VIPs ${repr([vip])} IP version.`);
    })
    .sort();
}
