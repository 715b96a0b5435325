import { randomBytes } from "node:crypto";
import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const DEPRECATED = /Its successor is openstack_/;

/** A server behind a router, made through the cloud's own API. */
export async function routedServer({ api, name, undo }, cidrs = ["10.7.0.0/24"]) {
  async function make(path: string, key: string, fields: object) {
    const { id } = await api.post(path, { [key]: { name, ...fields } });
    undo(() => api.remove(`${path}/${id}`));
    return id;
  }
  const [outside] = await api.get("network/networks?name=public");
  const router = await make("network/routers", "router", { external_gateway_info: { network_id: outside.id } });
  const networks = [];
  for (const [index, cidr] of cidrs.entries()) {
    const network_id = await make("network/networks", "network", { name: `${name}-${index}` });
    const { id: subnet_id } = await api.post("network/subnets", { subnet: { network_id, cidr, ip_version: 4 } });
    await api.put(`network/routers/${router}/add_router_interface`, { subnet_id });
    undo(() => api.put(`network/routers/${router}/remove_router_interface`, { subnet_id }));
    networks.push({ uuid: network_id });
  }
  const [image] = await api.get("image/images?name=tiny&visibility=public");
  const flavor = (await api.get("compute/flavors")).find((one) => one.name === "m1.tiny");
  const server = await make("compute/servers", "server", { imageRef: image.id, flavorRef: flavor.id, networks });
  await api.until("the server", async () => (await api.get(`compute/servers/${server}`)).status === "ACTIVE");
  const [port] = await api.get(`network/ports?device_id=${server}&network_id=${networks[0].uuid}`);
  return { server, port: port.id };
}

/** Cinder keeps quotas for any id, so a made-up project is one that no other test shares. */
export function spareProject({ admin, undo }) {
  const project = randomBytes(16).toString("hex");
  undo(() => admin.call("DELETE", `volume/os-quota-sets/${project}`));
  return project;
}

const groups = (port: number) => `
resource "openstack_compute_secgroup_v2" "peers" {
  name        = "\${var.name}-peers"
  description = "no rules"
}
resource "openstack_compute_secgroup_v2" "web" {
  name        = "\${var.name}-${port}"
  description = "port ${port}"
  rule {
    ip_protocol = "tcp"
    from_port   = ${port}
    to_port     = ${port}
    cidr        = "0.0.0.0/0"
  }
  rule {
    ip_protocol = "icmp"
    from_port   = -1
    to_port     = -1
    cidr        = "192.0.2.0/24"
  }
  rule {
    ip_protocol = "tcp"
    from_port   = 22
    to_port     = 22
    cidr        = "2001:DB8::/32"
  }
  rule {
    ip_protocol = "udp"
    from_port   = 1
    to_port     = 65535
    self        = true
  }
  rule {
    ip_protocol   = "tcp"
    from_port     = 5432
    to_port       = 5433
    from_group_id = openstack_compute_secgroup_v2.peers.id
  }
}
`;

const addresses = (server: string, more = "") => `
resource "openstack_compute_floatingip_v2" "web" {
  pool = "public"
}
resource "openstack_compute_floatingip_associate_v2" "web" {
  floating_ip = openstack_compute_floatingip_v2.web.address
  instance_id = ${server}
  ${more}
}
`;

const host = `
  host_name   = "backup-1"
  device      = "/dev/sdb"
  ip_address  = "192.0.2.10"
  initiator   = "iqn.2026-01.example:backup-1"
  multipath   = true
  os_type     = "linux2"
  platform    = "x86_64"
  wwnn        = "20000025b5000001"
  wwpn        = ["20000025b5000002"]
  attach_mode = "ro"
`;

const volumes = (size: number) => `
resource "openstack_blockstorage_volume_v1" "oldest" {
  size     = ${size}
  metadata = { size = "${size}" }
}
resource "openstack_blockstorage_volume_v2" "old" {
  name        = var.name
  description = "exported"
  size        = 1
}
resource "openstack_blockstorage_volume_attach_v2" "old" {
  volume_id = openstack_blockstorage_volume_v2.old.id
  ${host}
}
`;

const lookup = `
data "openstack_blockstorage_volume_v2" "old" {
  name       = openstack_blockstorage_volume_v2.old.name
  depends_on = [openstack_blockstorage_volume_attach_v2.old]
}
`;

const around = `
data "openstack_networking_network_v2" "public" {
  name = "public"
}
resource "openstack_networking_network_v2" "inside" {
  name = var.name
}
resource "openstack_networking_subnet_v2" "inside" {
  network_id = openstack_networking_network_v2.inside.id
  cidr       = "10.7.0.0/24"
}
resource "openstack_networking_router_v2" "out" {
  external_network_id = data.openstack_networking_network_v2.public.id
}
resource "openstack_networking_router_interface_v2" "out" {
  router_id = openstack_networking_router_v2.out.id
  subnet_id = openstack_networking_subnet_v2.inside.id
}
resource "openstack_compute_instance_v2" "web" {
  name        = var.name
  image_name  = "tiny"
  flavor_name = "m1.tiny"
  network {
    uuid        = openstack_networking_network_v2.inside.id
    fixed_ip_v4 = "10.7.0.50"
  }
  depends_on = [openstack_networking_router_interface_v2.out]
}
resource "openstack_blockstorage_volume_v3" "new" {
  size = 1
}
resource "openstack_blockstorage_volume_attach_v3" "new" {
  volume_id = openstack_blockstorage_volume_v3.new.id
  host_name = "backup-2"
}
`;

const SERVER = "openstack_compute_instance_v2.web.id";

const ingressOf = (group) => group.security_group_rules.filter(({ direction }) => direction === "ingress");
const ruleIds = ({ rule }) => rule.map(({ id }) => id);

export const revived: Case = {
  name: "retired types",
  steps: [
    {
      name: "creates",
      hcl: around + groups(80) + addresses(SERVER, "wait_until_associated = true") + volumes(1) + lookup,
      warns: DEPRECATED,
      async check({ state, cloud }) {
        const group = await cloud("compute_secgroup_v2.web");
        const rules = ingressOf(group).map((rule) => [
          rule.ethertype,
          rule.protocol,
          rule.port_range_min,
          rule.port_range_max,
          rule.remote_group_id ?? rule.remote_ip_prefix,
        ]);
        expect(rules.sort()).toEqual([
          ["IPv4", "icmp", null, null, "192.0.2.0/24"],
          ["IPv4", "tcp", 5432, 5433, state("compute_secgroup_v2.peers").id],
          ["IPv4", "tcp", 80, 80, "0.0.0.0/0"],
          ["IPv4", "udp", null, null, group.id],
          ["IPv6", "tcp", 22, 22, "2001:db8::/32"],
        ]);
        expect(group.security_group_rules).toHaveLength(7);

        const { floating_ip_address: address, fixed_ip_address } = await cloud("compute_floatingip_v2.web");
        expect(fixed_ip_address).toBe("10.7.0.50");
        const server = await cloud("compute_instance_v2.web");
        expect(Object.values(server.addresses).flat()).toContainEqual(expect.objectContaining({ addr: address }));
        expect(state("compute_floatingip_associate_v2.web").id).toBe(`${address}/${server.id}/`);

        const old = await cloud("blockstorage_volume_v2.old");
        expect(old).toMatchObject({
          status: "in-use",
          metadata: { attached_mode: "ro" },
          attachments: [{ device: "/dev/sdb", server_id: null }],
        });
        expect(state("blockstorage_volume_attach_v2.old")).toMatchObject({
          id: `${old.id}/${old.attachments[0].attachment_id}`,
          driver_volume_type: "fake",
          data: { encrypted: "false" },
        });
        expect(state("data.blockstorage_volume_v2.old").id).toBe(old.id);
        expect((await cloud("blockstorage_volume_v3.new")).metadata.attached_mode).toBe("rw");
      },
    },
    {
      name: "changes only the rule that differs, grows a volume, and names the fixed address",
      hcl: around + groups(443) + addresses(SERVER, 'fixed_ip = "10.7.0.50"') + volumes(2),
      warns: DEPRECATED,
      plans: {
        "compute_secgroup_v2.web": "updated",
        "compute_floatingip_associate_v2.web": "replaced",
        "blockstorage_volume_v1.oldest": "updated",
      },
      async check({ state, was, cloud }) {
        const group = await cloud("compute_secgroup_v2.web");
        expect(group.description).toBe("port 443");
        const added = ingressOf(group).filter(({ id }) => !ruleIds(was("compute_secgroup_v2.web")).includes(id));
        expect(added).toMatchObject([{ port_range_min: 443 }]);
        expect(ingressOf(group)).toHaveLength(5);
        expect(await cloud("blockstorage_volume_v1.oldest")).toMatchObject({ size: 2, metadata: { size: "2" } });
        expect(state("compute_floatingip_v2.web")).toMatchObject({
          fixed_ip: "10.7.0.50",
          instance_id: state("compute_instance_v2.web").id,
        });
      },
    },
  ],
  leavesOut: { "blockstorage_volume_attach_v2.instance_id": "It is refused, as by the incumbent." },
  recordsOnImport: ["blockstorage_volume_attach_v2.old", "blockstorage_volume_attach_v3.new"],
};

export const BY_TYPE = "volume_type_quota    = { volumes___DEFAULT__ = 3 }";

const quotas = (type: string, more: string) => `
resource "${type}" "team" {
  project_id           = var.project
  volumes              = 4
  snapshots            = 5
  gigabytes            = 60
  per_volume_gigabytes = 20
  backups              = 0
  backup_gigabytes     = 7
  groups               = -1
  ${more}
}
`;

/** All seven, as the incumbent 1.31.0 takes them. Quotas outlive a destroy, so `revived-moves.test.ts` runs this. */
export const allSeven: Case = {
  name: "the seven retired types",
  asAdmin: true,
  setUp: async (tools) => ({ ...(await routedServer(tools)), project: spareProject(tools) }),
  steps: [
    {
      name: "creates",
      hcl:
        groups(80) +
        addresses("var.server") +
        volumes(1) +
        lookup +
        quotas("openstack_blockstorage_quotaset_v2", BY_TYPE),
    },
  ],
};

/** Run by `revived-moves.test.ts` too. */
export const successors: Case = {
  name: "quotas and attachments to hosts",
  asAdmin: true,
  setUp: async (tools) => ({ project: spareProject(tools) }),
  steps: [
    {
      name: "creates",
      hcl: `
${quotas("openstack_blockstorage_quotaset_v3", BY_TYPE)}
data "openstack_blockstorage_quotaset_v3" "team" {
  project_id = openstack_blockstorage_quotaset_v3.team.project_id
}
resource "openstack_blockstorage_volume_v3" "new" {
  size = 1
}
resource "openstack_blockstorage_volume_attach_v3" "new" {
  volume_id = openstack_blockstorage_volume_v3.new.id
  ${host}
}`,
      async check({ admin, vars, state }) {
        const limits = { volumes: 4, snapshots: 5, gigabytes: 60, per_volume_gigabytes: 20, backups: 0, groups: -1 };
        expect(await admin.get(`volume/os-quota-sets/${vars.project}`)).toMatchObject(limits);
        expect(state("data.blockstorage_quotaset_v3.team")).toMatchObject({
          ...limits,
          volume_type_quota: { volumes___DEFAULT__: "3" },
        });
      },
    },
  ],
};

/** `allSeven` after the move, with the successors' versioned names or their plain ones. */
export function afterMove(isVersioned: boolean) {
  const moves = [
    ["compute_secgroup_v2", "networking_secgroup_v2", "peers"],
    ["compute_secgroup_v2", "networking_secgroup_v2", "web"],
    ["compute_floatingip_v2", "networking_floatingip_v2", "web"],
    ["compute_floatingip_associate_v2", "networking_floatingip_associate_v2", "web"],
    ["blockstorage_volume_v1", "blockstorage_volume_v3", "oldest"],
    ["blockstorage_volume_v2", "blockstorage_volume_v3", "old"],
    ["blockstorage_volume_attach_v2", "blockstorage_volume_attach_v3", "old"],
    ["blockstorage_quotaset_v2", "blockstorage_quotaset_v3", "team"],
  ].map(([from, to, name]) => ({ from, to: isVersioned ? to : to.replace(/_v\d$/, ""), name }));
  const edited = allSeven.steps[0].hcl
    .replace(/^ {2}rule \{[^}]*\}\n/gm, "")
    .replace("instance_id = var.server", "port_id = var.port");
  const blocks = moves.map(
    ({ from, to, name }) => `moved {\n  from = openstack_${from}.${name}\n  to   = openstack_${to}.${name}\n}\n`,
  );
  return { moves, hcl: moves.reduce((hcl, { from, to }) => hcl.replaceAll(from, to), edited) + blocks.join("") };
}
