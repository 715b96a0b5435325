import { under } from "./under.ts";

/** Entries in a list of their parent's. `isOurs` picks them out. */
function entries(kind: string, field: string, parentOf, isOurs) {
  const path = (attributes) => `network/${kind}s/${parentOf(attributes)}`;
  return {
    path,
    exists: async (api, attributes) =>
      (await api.exists(path(attributes))) &&
      (await api.get(path(attributes)))[field].some((entry) => isOurs(entry, attributes)),
    async remove(api, attributes) {
      const others = (await api.get(path(attributes)))[field].filter((entry) => !isOurs(entry, attributes));
      await api.put(path(attributes), { [kind]: { [field]: others } });
    },
  };
}

const isRoute = (route, { destination_cidr, next_hop }) =>
  route.destination === destination_cidr && route.nexthop === next_hop;

const qosRule = (type: string) => ({ path: ({ id }) => `network/qos/policies/${id.replace("/", `/${type}_rules/`)}` });

/** What must go before the core's networks, ports and routers. */
export const networkParts = {
  openstack_networking_portforwarding_v2: {
    path: ({ floatingip_id, id }) => `network/floatingips/${floatingip_id}/port_forwardings/${id}`,
    importId: ({ floatingip_id, id }) => `${floatingip_id}/${id}`,
  },
  openstack_networking_trunk_v2: {
    ...under("network/trunks"),
    async remove(api, { id }) {
      await api.put(`network/trunks/${id}`, { trunk: { admin_state_up: true } });
      await api.remove(`network/trunks/${id}`);
    },
  },
  openstack_networking_router_route_v2: entries("router", "routes", ({ router_id }) => router_id, isRoute),
  openstack_networking_router_routes_v2: entries(
    "router",
    "routes",
    ({ id }) => id,
    (route, { routes }) => routes.some((ours) => isRoute(route, ours)),
  ),
  openstack_networking_subnet_route_v2: entries("subnet", "host_routes", ({ subnet_id }) => subnet_id, isRoute),
  openstack_networking_port_secgroup_associate_v2: entries(
    "port",
    "security_groups",
    ({ id }) => id,
    (id, { security_group_ids }) => security_group_ids.includes(id),
  ),
  openstack_networking_rbac_policy_v2: under("network/rbac-policies"),
};

/** What the core's objects refer to. */
export const networkPolicies = {
  openstack_networking_segment_v2: under("network/segments"),
  openstack_networking_subnetpool_v2: under("network/subnetpools"),
  openstack_networking_addressscope_v2: under("network/address-scopes"),
  openstack_networking_address_group_v2: under("network/address-groups"),
  openstack_networking_qos_bandwidth_limit_rule_v2: qosRule("bandwidth_limit"),
  openstack_networking_qos_dscp_marking_rule_v2: qosRule("dscp_marking"),
  openstack_networking_qos_minimum_bandwidth_rule_v2: qosRule("minimum_bandwidth"),
  openstack_networking_qos_policy_v2: under("network/qos/policies"),
  openstack_networking_quota_v2: { path: ({ project_id }) => `network/quotas/${project_id}` },
};
