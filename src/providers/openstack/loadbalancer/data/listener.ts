import { bool, fromWire, int, list, map, string } from "../../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { filter } from "../../search.ts";
import { listeners } from "../api.ts";
import { common, findOne, references, text } from "./search.ts";

const texts = (description: string) => list(string(), description).computed();

const schema = {
  ...common,
  listener_id: filter(string("The id.")).wire("id"),
  loadbalancer_id: filter(string("The load balancer.")).local(),
  protocol: filter(string("The protocol.")),
  protocol_port: filter(int("The port.")),
  description: text("The description."),
  default_pool_id: text("The pool for requests that no L7 policy takes."),
  default_pool: text("Always empty. See `default_pool_id`.").local(),
  connection_limit: int("The most connections at a time. -1 is no limit.").computed(),
  allowed_cidrs: texts("The networks that may connect."),
  insert_headers: map(string(), "The headers added to requests.").computed(),
  timeout_client_data: int("The milliseconds that a client may be idle.").computed(),
  timeout_member_connect: int("The milliseconds that connecting to a member may take.").computed(),
  timeout_member_data: int("The milliseconds that a member may be idle.").computed(),
  timeout_tcp_inspect: int("The milliseconds to wait for more packets to inspect.").computed(),
  default_tls_container_ref: text("The URL of its certificate."),
  sni_container_refs: texts("The URLs of its other certificates."),
  tls_ciphers: text("The allowed ciphers."),
  tls_versions: texts("The allowed TLS versions."),
  alpn_protocols: texts("The protocols offered through ALPN."),
  client_authentication: text("Whether clients show a certificate."),
  client_ca_tls_container_ref: text("The URL of the CA of clients' certificates."),
  client_crl_container_ref: text("The URL of that CA's revocation list."),
  hsts_max_age: int("The seconds for which HSTS holds.").computed(),
  hsts_include_subdomains: bool("Whether HSTS covers subdomains.").computed(),
  hsts_preload: bool("Whether the HSTS header allows preloading.").computed(),
  loadbalancers: references("Its load balancer."),
  l7policies: references("Its L7 policies."),
  pools: references("Its pools, on a cloud that lists them. Octavia does not."),
};

export const listenerData: OpenStackDataSource = openstackDataSource({
  type: "openstack_lb_listener_v2",
  description: "Finds one listener.",
  schema,
  async read(cloud, { config }) {
    const found = await findOne(cloud, { kind: listeners, schema, config, within: config.loadbalancer_id });
    return { ...fromWire(schema, found), loadbalancer_id: found.loadbalancers?.[0]?.id };
  },
});
