import { login } from "../../../support/target.ts";
import { PUBLIC_KEY } from "../compute-bench.ts";
import { routed, server, serverOn, subnet } from "../lost-replies-scenes.ts";

const IMAGE = { container_format: "bare", disk_format: "raw" };
const FROM_FILE = { ...IMAGE, name: "disk", local_file_path: import.meta.filename };
const MONITOR = { type: "PING", delay: 5, timeout: 1, max_retries: 1 };
const HOST = { host_name: "backup", initiator: "iqn.2026-01.test:backup" };
const FIREWALL_RULE = { protocol: "tcp", action: "allow", description: "Web" };
const inlineRule = (port: number) => ({ from_port: port, to_port: port, ip_protocol: "tcp", cidr: "0.0.0.0/0" });
const member = (host: number) => ({ address: `10.0.0.${host}`, port: 80 });

const publicAddress = async ({ make }) => (await make("networking_floatingip_v2", { pool: "public" })).state.address;
const poolOn = (subnet_id: string) => ({ name: "web", protocol: "HTTP", lb_method: "ROUND_ROBIN", subnet_id });

async function volumeType({ simulator }) {
  const admin = await login(simulator.adminEnv);
  return (await admin.post("volume/types", { volume_type: { name: "fast" } })).name;
}

const volume = (type: string) => ({
  type,
  setUp: async (cloud) => ({
    config: { size: 1, description: "Data", metadata: { a: "1" } },
    edits: [{ name: "b", size: 2, metadata: { b: "2" }, volume_type: await volumeType(cloud) }],
    objects: "volume/volumes/detail",
  }),
});

const hostAttachment = (type: string) => ({
  type,
  async setUp({ idOf, api }) {
    const volume_id = await idOf("blockstorage_volume_v3", { size: 1 });
    const objects = async () => (await api.get(`volume/volumes/${volume_id}`)).attachments;
    return { config: { volume_id, ...HOST }, objects };
  },
});

const quotaSet = (type: string) => ({
  type,
  asAdmin: true,
  setUp: ({ api }) => ({ config: { project_id: api.projectId, volumes: 4 }, edits: [{ volumes: 5 }] }),
});

const interfaceAttachment = (variant: string, fields, isProvable = true) => ({
  type: "compute_interface_attach_v2",
  variant,
  isProvable,
  async setUp(cloud) {
    const { instance_id, network_id } = await server(cloud);
    const config = { instance_id, ...(await fields(network_id, cloud)) };
    return { config, objects: `compute/servers/${instance_id}/os-interface` };
  },
});

const associated = (api) => async () => (await api.get("network/floatingips")).filter(({ port_id }) => port_id);

const firewallParts = (version: string, root: string) => [
  {
    type: `fw_rule_${version}`,
    setUp: () => ({ config: FIREWALL_RULE, edits: [{ action: "deny" }], objects: `network/${root}/firewall_rules` }),
  },
  {
    type: `fw_policy_${version}`,
    setUp: async ({ idOf }) => ({
      config: { name: "edge", audited: true, rules: [await idOf(`fw_rule_${version}`, FIREWALL_RULE)] },
      edits: [{ rules: [] }],
      objects: `network/${root}/firewall_policies`,
    }),
  },
];

export const entries = [
  {
    type: "networking_network_v2",
    setUp: () => ({ config: { tags: ["a"] }, edits: [{ name: "b", tags: ["b"] }], objects: "network/networks" }),
  },
  {
    type: "networking_subnet_v2",
    setUp: async ({ idOf }) => ({
      config: { network_id: await idOf("networking_network_v2"), cidr: "10.0.0.0/24" },
      edits: [{ dns_nameservers: ["10.0.0.53"] }],
      objects: "network/subnets",
    }),
  },
  {
    type: "networking_port_v2",
    setUp: async (cloud) => ({
      config: { network_id: (await subnet(cloud)).network_id, extra_dhcp_option: [{ name: "mtu", value: "1400" }] },
      edits: [
        { extra_dhcp_option: [], security_group_ids: [await cloud.idOf("networking_secgroup_v2", { name: "a" })] },
      ],
      objects: "network/ports",
    }),
  },
  {
    type: "networking_router_v2",
    setUp: async ({ api }) => ({
      config: { external_network_id: (await api.get("network/networks?name=public"))[0].id },
      edits: [{ external_network_id: null, no_gateway: true }],
      objects: "network/routers",
    }),
  },
  ...["subnet_id", "port_id"].map((variant) => ({
    type: "networking_router_interface_v2",
    variant,
    async setUp(cloud) {
      const { network_id, subnet_id } = await subnet(cloud);
      const router_id = await cloud.idOf("networking_router_v2");
      const to =
        variant === "port_id" ? { port_id: await cloud.idOf("networking_port_v2", { network_id }) } : { subnet_id };
      return { config: { router_id, ...to }, objects: `network/ports?device_id=${router_id}` };
    },
  })),
  {
    type: "networking_secgroup_v2",
    setUp: () => ({
      config: { name: "a", delete_default_rules: true },
      edits: [{ description: "b" }],
      objects: "network/security-groups?name=a",
    }),
  },
  {
    type: "networking_secgroup_rule_v2",
    setUp: async ({ idOf }) => ({
      config: {
        security_group_id: await idOf("networking_secgroup_v2", { name: "a" }),
        direction: "ingress",
        ethertype: "IPv4",
      },
      objects: "network/security-group-rules",
    }),
  },
  ...["networking_floatingip_v2", "compute_floatingip_v2"].map((type) => ({
    type,
    setUp: () => ({ config: { pool: "public" }, objects: "network/floatingips" }),
  })),
  {
    type: "networking_floatingip_associate_v2",
    async setUp(cloud) {
      const { network_id } = await routed(cloud);
      const port = async () => ({ port_id: await cloud.idOf("networking_port_v2", { network_id }) });
      const config = { floating_ip: await publicAddress(cloud), ...(await port()) };
      return { config, edits: [await port()], objects: associated(cloud.api) };
    },
  },
  {
    type: "compute_floatingip_associate_v2",
    setUp: async (cloud) => ({
      config: { floating_ip: await publicAddress(cloud), instance_id: (await server(cloud)).instance_id },
      objects: associated(cloud.api),
    }),
  },
  {
    type: "compute_secgroup_v2",
    setUp: () => ({
      config: { name: "a", description: "Web", rule: [inlineRule(22), inlineRule(80)] },
      edits: [{ rule: [inlineRule(22), inlineRule(443)] }],
      objects: "network/security-groups?name=a",
    }),
  },
  {
    type: "compute_instance_v2",
    variant: "resized and rebuilt",
    async setUp(cloud) {
      await cloud.make("images_image_v2", FROM_FILE);
      return {
        config: { ...serverOn((await subnet(cloud)).network_id), force_delete: true },
        edits: [{ flavor_name: "m1.small", image_name: "disk", admin_pass: "secret" }],
        objects: "compute/servers/detail",
      };
    },
  },
  {
    type: "compute_instance_v2",
    variant: "stopped, paused and shelved",
    setUp: async (cloud) => ({
      config: { ...serverOn((await subnet(cloud)).network_id), power_state: "shutoff" },
      edits: [{ power_state: "paused" }, { power_state: "shelved_offloaded" }, { power_state: "active" }],
      objects: "compute/servers/detail",
    }),
  },
  {
    type: "compute_instance_v2",
    variant: "relabelled and rewired",
    async setUp(cloud) {
      const [first, second] = [await subnet(cloud), await subnet(cloud)];
      await cloud.make("networking_secgroup_v2", { name: "web" });
      const network = [{ uuid: second.network_id, fixed_ip_v4: "10.0.0.77" }];
      return {
        config: { ...serverOn(first.network_id), security_groups: ["web"], metadata: { a: "1" } },
        edits: [{ name: "b", metadata: { b: "2" }, tags: ["b"], network }],
        objects: "compute/servers/detail",
      };
    },
  },
  ...[{ public_key: PUBLIC_KEY }, {}].map((key) => ({
    type: "compute_keypair_v2",
    variant: key.public_key ? "given" : "generated",
    setUp: () => ({ config: { name: "key", ...key }, objects: "compute/os-keypairs" }),
  })),
  {
    type: "compute_servergroup_v2",
    isProvable: false,
    setUp: () => ({ config: { name: "a", policies: ["affinity"] }, objects: "compute/os-server-groups" }),
  },
  {
    type: "compute_volume_attach_v2",
    async setUp(cloud) {
      const { instance_id } = await server(cloud);
      const config = { instance_id, volume_id: await cloud.idOf("blockstorage_volume_v3", { size: 1 }) };
      return { config, objects: `compute/servers/${instance_id}/os-volume_attachments` };
    },
  },
  interfaceAttachment("port_id", async (network_id, { idOf }) => ({
    port_id: await idOf("networking_port_v2", { network_id }),
  })),
  interfaceAttachment("fixed_ip", (network_id) => ({ network_id, fixed_ip: "10.0.0.77" })),
  interfaceAttachment("network_id", (network_id) => ({ network_id }), false),
  {
    type: "compute_instance_snapshot_v2",
    setUp: async (cloud) => ({
      config: { instance_id: (await server(cloud)).instance_id, name: "web:1" },
      edits: [{ name: "web:2" }],
      objects: "image/images",
    }),
  },
  ...["v1", "v2", "v3"].map((version) => volume(`blockstorage_volume_${version}`)),
  ...["v2", "v3"].map((version) => hostAttachment(`blockstorage_volume_attach_${version}`)),
  ...["v2", "v3"].map((version) => quotaSet(`blockstorage_quotaset_${version}`)),
  {
    type: "images_image_v2",
    variant: "uploaded",
    setUp: () => ({
      config: { ...FROM_FILE, properties: { a: "1" } },
      edits: [{ name: "b" }, { tags: ["y", "x"], properties: { "b/c": "2" } }],
      objects: "image/images",
    }),
  },
  {
    type: "images_image_v2",
    variant: "fetched by Glance",
    setUp: async ({ serve }) => ({
      config: { ...IMAGE, name: "disk", web_download: true, image_source_url: await serve("data") },
      objects: "image/images",
    }),
  },
  ...firewallParts("v2", "fwaas"),
  ...firewallParts("v1", "fw"),
  {
    type: "fw_group_v2",
    setUp: async (cloud) => ({
      config: {
        name: "edge",
        ports: [(await routed(cloud)).port_id],
        ingress_firewall_policy_id: await cloud.idOf("fw_policy_v2"),
      },
      edits: [{ description: "b" }],
      objects: "network/fwaas/firewall_groups?name=edge",
    }),
  },
  {
    type: "fw_firewall_v1",
    setUp: async ({ idOf }) => ({
      config: { policy_id: await idOf("fw_policy_v1"), associated_routers: [await idOf("networking_router_v2")] },
      edits: [{ name: "b" }],
      objects: "network/fw/firewalls",
    }),
  },
  {
    type: "lb_pool_v1",
    setUp: async (cloud) => ({
      config: {
        ...poolOn((await subnet(cloud)).subnet_id),
        monitor_ids: [await cloud.idOf("lb_monitor_v1", MONITOR)],
        member: [member(11)],
      },
      edits: [{ name: "b", member: [member(12)] }],
      objects: "network/lb/pools",
    }),
  },
  {
    type: "lb_member_v1",
    setUp: async (cloud) => ({
      config: { pool_id: await cloud.idOf("lb_pool_v1", poolOn((await subnet(cloud)).subnet_id)), ...member(11) },
      edits: [{ weight: 3 }],
      objects: "network/lb/members",
    }),
  },
  {
    type: "lb_monitor_v1",
    isProvable: false,
    setUp: () => ({ config: MONITOR, edits: [{ delay: 9 }], objects: "network/lb/health_monitors" }),
  },
  {
    type: "lb_vip_v1",
    async setUp(cloud) {
      const { subnet_id } = await routed(cloud);
      const [pool_id, floating_ip] = [await cloud.idOf("lb_pool_v1", poolOn(subnet_id)), await publicAddress(cloud)];
      const config = { name: "web", pool_id, subnet_id, protocol: "HTTP", port: 80, floating_ip };
      return { config, edits: [{ conn_limit: 9 }], objects: "network/lb/vips" };
    },
  },
  {
    type: "objectstorage_account_v1",
    setUp: () => ({ config: { metadata: { a: "1" } }, edits: [{ metadata: { b: "2" } }] }),
  },
  {
    type: "objectstorage_container_v1",
    setUp: ({ api }) => ({
      config: { name: "box", metadata: { a: "1" } },
      edits: [{ container_read: ".r:*" }],
      objects: () => listing(api, "swift"),
    }),
  },
  {
    type: "objectstorage_object_v1",
    setUp: async ({ api, idOf }) => ({
      config: { container_name: await idOf("objectstorage_container_v1", { name: "box" }), name: "a", content: "1" },
      edits: [{ content: "2" }, { metadata: { a: "1" } }],
      objects: () => listing(api, "swift/box"),
    }),
  },
];

async function listing(api, path: string) {
  return JSON.parse((await api.send("GET", `${path}?format=json`)).text || "[]");
}
