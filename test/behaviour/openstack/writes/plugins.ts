import { login } from "../../../support/target.ts";
import { routed, subnet } from "../lost-replies-scenes.ts";

const PEER = { peer_ip: "192.0.2.1", remote_as: 65001 };

/** Makes objects as the administrator, and lists them. */
async function asAdmin({ simulator }) {
  const admin = await login(simulator.adminEnv);
  return {
    idOf: async (path: string, body: object) => (await admin.post(`network/${path}`, body)).id,
    list: (path: string) => () => admin.get(`network/${path}`),
  };
}

const policy = (name: string, path: string) => ({
  type: `vpnaas_${name}_policy_v2`,
  setUp: () => ({
    config: { description: "Office" },
    edits: [{ lifetime: [{ value: 600 }] }],
    objects: `network/vpn/${path}`,
  }),
});

const association = (member: string, fields, edits: object[] = []) => ({
  type: `bgpvpn_${member}_associate_v2`,
  async setUp(cloud) {
    const admin = await asAdmin(cloud);
    const bgpvpn_id = await admin.idOf("bgpvpn/bgpvpns", { bgpvpn: { project_id: cloud.api.projectId } });
    const objects = `network/bgpvpn/bgpvpns/${bgpvpn_id}/${member}_associations`;
    return { config: { bgpvpn_id, ...(await fields(cloud)) }, edits, objects };
  },
});

const port = async (cloud) => ({
  port_id: await cloud.idOf("networking_port_v2", { network_id: (await subnet(cloud)).network_id }),
});

export const entries = [
  policy("ike", "ikepolicies"),
  policy("ipsec", "ipsecpolicies"),
  {
    type: "vpnaas_endpoint_group_v2",
    setUp: () => ({
      config: { type: "cidr", endpoints: ["10.1.0.0/24"] },
      edits: [{ name: "b" }],
      objects: "network/vpn/endpoint-groups",
    }),
  },
  {
    // Without a connection it takes no update.
    type: "vpnaas_service_v2",
    isProvable: false,
    setUp: async (cloud) => ({
      config: { router_id: (await routed(cloud)).router_id },
      objects: "network/vpn/vpnservices",
    }),
  },
  {
    type: "vpnaas_site_connection_v2",
    isProvable: false,
    async setUp(cloud) {
      const { router_id, subnet_id } = await routed(cloud);
      const config = {
        vpnservice_id: await cloud.idOf("vpnaas_service_v2", { router_id, subnet_id }),
        ikepolicy_id: await cloud.idOf("vpnaas_ike_policy_v2"),
        ipsecpolicy_id: await cloud.idOf("vpnaas_ipsec_policy_v2"),
        peer_address: "192.0.2.1",
        peer_id: "office",
        peer_cidrs: ["10.1.0.0/24"],
        psk_wo: "first",
      };
      return { config, edits: [{ mtu: 1400 }], objects: "network/vpn/ipsec-site-connections" };
    },
  },
  {
    type: "networking_bgp_peer_v2",
    asAdmin: true,
    isProvable: false,
    setUp: async (cloud) => ({
      config: PEER,
      edits: [{ name: "b" }],
      objects: (await asAdmin(cloud)).list("bgp-peers"),
    }),
  },
  {
    type: "networking_bgp_speaker_v2",
    asAdmin: true,
    isProvable: false,
    async setUp(cloud) {
      const admin = await asAdmin(cloud);
      const peers = [await admin.idOf("bgp-peers", { bgp_peer: { ...PEER, auth_type: "none" } })];
      const networks = [await cloud.idOf("networking_network_v2")];
      return {
        config: { local_as: 65000 },
        edits: [
          { name: "b", peers, networks },
          { peers: [], networks: [] },
        ],
        objects: admin.list("bgp-speakers"),
      };
    },
  },
  {
    type: "bgpvpn_v2",
    asAdmin: true,
    isProvable: false,
    setUp: async (cloud) => ({
      config: { name: "wan" },
      edits: [{ route_targets: ["64512:1"] }],
      objects: (await asAdmin(cloud)).list("bgpvpn/bgpvpns"),
    }),
  },
  association("network", async ({ idOf }) => ({ network_id: await idOf("networking_network_v2") })),
  association(
    "router",
    async ({ idOf }) => ({ router_id: await idOf("networking_router_v2"), advertise_extra_routes: false }),
    [{ advertise_extra_routes: true }],
  ),
  association("port", port, [{ routes: [{ type: "prefix", prefix: "10.1.0.0/24" }] }]),
  {
    type: "taas_tap_mirror_v2",
    setUp: async (cloud) => ({
      config: { ...(await port(cloud)), mirror_type: "gre", remote_ip: "192.0.2.1", directions: [{ in: 1 }] },
      edits: [{ name: "b" }],
      objects: "network/taas/tap_mirrors",
    }),
  },
];
