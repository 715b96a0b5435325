import { bool, fromWire, int, list, object, set, string } from "../../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { filter } from "../../search.ts";
import { isLive, membersOf, pools } from "../api.ts";
import { common, findOne, references, text } from "./search.ts";

const member = {
  ...common,
  id: text("Its id."),
  name: text("Its name."),
  tags: list(string(), "Its tags.").computed(),
  pool_id: text("The pool."),
  address: text("Its address."),
  protocol_port: int("Its port.").computed(),
  subnet_id: text("The subnet through which it is reached."),
  weight: int("Its share of the traffic.").computed(),
  backup: bool("Whether it gets traffic only when all other members are down.").computed(),
  monitor_address: text("The address for health checks."),
  monitor_port: int("The port for health checks.").computed(),
};

const persistence = object({ type: text("What tells clients apart."), cookie_name: text("The application's cookie.") });

const schema = {
  ...common,
  pool_id: filter(string("The id.")).wire("id"),
  loadbalancer_id: filter(string("The load balancer.")).local(),
  protocol: filter(string("The protocol spoken to the members.")),
  lb_method: filter(string("How a member is chosen.")).wire("lb_algorithm"),
  description: text("The description."),
  healthmonitor_id: text("Its monitor."),
  session_persistence: list(persistence, "How each client is kept with one member.").computed().local(),
  tls_enabled: bool("Whether connections to the members use TLS.").computed(),
  tls_container_ref: text("The URL of the certificate shown to the members."),
  ca_tls_container_ref: text("The URL of the CA of the members' certificates."),
  crl_container_ref: text("The URL of that CA's revocation list."),
  tls_ciphers: text("The allowed ciphers."),
  tls_versions: set(string(), "The allowed TLS versions.").computed(),
  alpn_protocols: set(string(), "The protocols offered through ALPN.").computed(),
  loadbalancers: references("Its load balancer."),
  listeners: references("The listeners that use it."),
  members: set(object(member), "Its members.").computed().local(),
};

export const poolData: OpenStackDataSource = openstackDataSource({
  type: "openstack_lb_pool_v2",
  description: "Finds one pool, with its members.",
  schema,
  async read(cloud, { config }) {
    const found = await findOne(cloud, { kind: pools, schema, config, within: config.loadbalancer_id });
    const members = found.members?.length ? await cloud.list(membersOf(found.id)) : [];
    return {
      ...fromWire(schema, found),
      loadbalancer_id: found.loadbalancers?.[0]?.id,
      session_persistence: found.session_persistence ? [found.session_persistence] : [],
      members: members.filter(isLive).map((entry) => ({ ...fromWire(member, entry), pool_id: found.id })),
    };
  },
});
