import { login } from "../../../support/target.ts";
import { routed, subnet } from "../lost-replies-scenes.ts";

const route = (third: number) => ({ destination_cidr: `10.1.${third}.0/24`, next_hop: "10.0.0.9" });
const fieldOf = (api, path: string, field: string) => async () => (await api.get(path))[field];

async function listedByAdmin({ simulator }, path: string) {
  const admin = await login(simulator.adminEnv);
  return () => admin.get(path);
}

const qosRule = (type: string, config: object, edit: object) => ({
  type: `networking_qos_${type}_rule_v2`,
  asAdmin: true,
  async setUp(cloud) {
    const admin = await login(cloud.simulator.adminEnv);
    const { id } = await admin.post("network/qos/policies", { policy: {} });
    const objects = () => admin.get(`network/qos/policies/${id}/${type}_rules`);
    return { config: { qos_policy_id: id, ...config }, edits: [edit], objects };
  },
});

export const entries = [
  qosRule("bandwidth_limit", { max_kbps: 100 }, { direction: "ingress" }),
  qosRule("dscp_marking", { dscp_mark: 0 }, { dscp_mark: 8 }),
  qosRule("minimum_bandwidth", { min_kbps: 100 }, { min_kbps: 200 }),
  {
    type: "networking_qos_policy_v2",
    asAdmin: true,
    setUp: async (cloud) => ({
      config: { tags: ["a"] },
      edits: [{ shared: true }],
      objects: await listedByAdmin(cloud, "network/qos/policies"),
    }),
  },
  {
    type: "networking_quota_v2",
    asAdmin: true,
    setUp: ({ api }) => ({ config: { project_id: api.projectId, port: 4 }, edits: [{ port: 0 }] }),
  },
  {
    type: "networking_segment_v2",
    asAdmin: true,
    setUp: async (cloud) => ({
      config: { network_id: await cloud.idOf("networking_network_v2"), network_type: "vxlan" },
      edits: [{ name: "b" }],
      objects: await listedByAdmin(cloud, "network/segments"),
    }),
  },
  {
    type: "networking_addressscope_v2",
    isProvable: false,
    setUp: () => ({ config: { name: "a" }, edits: [{ name: "b" }], objects: "network/address-scopes" }),
  },
  {
    type: "networking_subnetpool_v2",
    setUp: () => ({
      config: { name: "a", prefixes: ["10.0.0.0/16"] },
      edits: [{ prefixes: ["10.8.0.0/16"] }],
      objects: "network/subnetpools",
    }),
  },
  {
    type: "networking_address_group_v2",
    setUp: () => ({
      config: { addresses: ["10.0.0.1"] },
      edits: [{ addresses: ["10.0.0.2"] }],
      objects: "network/address-groups",
    }),
  },
  {
    type: "networking_rbac_policy_v2",
    setUp: async ({ idOf }) => ({
      config: {
        object_type: "network",
        object_id: await idOf("networking_network_v2"),
        action: "access_as_shared",
        target_tenant: "a",
      },
      edits: [{ target_tenant: "b" }],
      objects: "network/rbac-policies",
    }),
  },
  {
    type: "networking_trunk_v2",
    async setUp({ idOf }) {
      const network_id = await idOf("networking_network_v2");
      const [port_id, other] = [
        await idOf("networking_port_v2", { network_id }),
        await idOf("networking_port_v2", { network_id }),
      ];
      const tagged = (segmentation_id: number) => ({
        sub_port: [{ port_id: other, segmentation_type: "vlan", segmentation_id }],
      });
      return {
        config: { port_id, admin_state_up: false, ...tagged(1) },
        edits: [tagged(2)],
        objects: "network/trunks",
      };
    },
  },
  {
    type: "networking_portforwarding_v2",
    async setUp(cloud) {
      const { state } = await cloud.make("networking_port_v2", { network_id: (await routed(cloud)).network_id });
      const floatingip_id = await cloud.idOf("networking_floatingip_v2", { pool: "public" });
      const inside = { internal_port_id: state.id, internal_ip_address: state.all_fixed_ips[0], internal_port: 22 };
      return {
        config: { floatingip_id, protocol: "TCP", external_port: 22, ...inside },
        edits: [{ external_port: 23 }],
        objects: `network/floatingips/${floatingip_id}/port_forwardings`,
      };
    },
  },
  {
    type: "networking_port_secgroup_associate_v2",
    async setUp({ idOf, api }) {
      const port_id = await idOf("networking_port_v2", { network_id: await idOf("networking_network_v2") });
      const group = async () => ({ security_group_ids: [await idOf("networking_secgroup_v2", { name: "a" })] });
      return {
        config: { port_id, ...(await group()) },
        edits: [await group()],
        objects: fieldOf(api, `network/ports/${port_id}`, "security_groups"),
      };
    },
  },
  {
    type: "networking_router_route_v2",
    async setUp(cloud) {
      const { router_id } = await routed(cloud);
      return {
        config: { router_id, ...route(0) },
        objects: fieldOf(cloud.api, `network/routers/${router_id}`, "routes"),
      };
    },
  },
  {
    type: "networking_router_routes_v2",
    async setUp(cloud) {
      const { router_id } = await routed(cloud);
      return {
        config: { router_id, routes: [route(0)] },
        edits: [{ routes: [route(1)] }],
        objects: fieldOf(cloud.api, `network/routers/${router_id}`, "routes"),
      };
    },
  },
  {
    type: "networking_subnet_route_v2",
    async setUp(cloud) {
      const { subnet_id } = await subnet(cloud);
      return {
        config: { subnet_id, ...route(0) },
        objects: fieldOf(cloud.api, `network/subnets/${subnet_id}`, "host_routes"),
      };
    },
  },
];
