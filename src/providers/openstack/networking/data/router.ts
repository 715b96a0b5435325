import { bool, list, object, string } from "../../../../sdk/index.ts";
import type { OpenStackDataSource } from "../../declare.ts";
import { filter } from "../../search.ts";
import { routers } from "../api.ts";
import { all_tags, description, name, neutronDataSource, routes, status, tags, tenant_id } from "./search.ts";

export const routerData: OpenStackDataSource = neutronDataSource({
  type: "openstack_networking_router_v2",
  description: "Finds one router.",
  kind: routers,
  schema: {
    router_id: filter(string("The id.")).wire("id"),
    name,
    description,
    status,
    tenant_id,
    tags,
    admin_state_up: filter(bool("Whether it forwards traffic.")),
    distributed: filter(bool("Whether it runs on every compute host.")),
    enable_snat: filter(bool("Whether its gateway translates source addresses.")).local(),
    external_network_id: string("The gateway's network.").computed().local(),
    external_qos_policy_id: string("The gateway's QoS policy.").computed().local(),
    external_fixed_ip: list(
      object({ subnet_id: string("The subnet.").computed(), ip_address: string("The address.").computed() }),
      "The gateway's addresses.",
    )
      .computed()
      .local(),
    availability_zone_hints: list(string(), "Zones to run it in.").computed(),
    routes: routes("Its static routes."),
    all_tags,
  },
  matches: (router, { enable_snat }) =>
    enable_snat === null || enable_snat === Boolean(router.external_gateway_info?.enable_snat),
  decode: ({ external_gateway_info: gateway }) => ({
    enable_snat: gateway?.enable_snat,
    external_network_id: gateway?.network_id,
    external_qos_policy_id: gateway?.qos_policy_id,
    external_fixed_ip: gateway?.external_fixed_ips,
  }),
});
