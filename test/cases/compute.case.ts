import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g case";

const network = (label: string, cidr: string, name = `\${var.name}-${label}`) => `
resource "openstack_networking_network_v2" "${label}" {
  name = "${name}"
}
resource "openstack_networking_subnet_v2" "${label}" {
  network_id = openstack_networking_network_v2.${label}.id
  cidr       = "${cidr}"
}
`;

const shared = `
${network("front", "10.1.0.0/24")}
${network("side", "10.3.0.0/24")}
data "openstack_images_image_v2" "tiny" {
  name        = "tiny"
  most_recent = true
}
data "openstack_compute_flavor_v2" "tiny" {
  name    = "m1.tiny"
  min_ram = 256
}
data "openstack_compute_availability_zones_v2" "all" {}
resource "openstack_networking_secgroup_v2" "web" {
  name = "\${var.name}-web"
}
resource "openstack_networking_secgroup_v2" "admin" {
  name = "\${var.name}-admin"
}
resource "openstack_compute_keypair_v2" "given" {
  name       = var.name
  public_key = "${PUBLIC_KEY}"
}
resource "openstack_compute_keypair_v2" "generated" {
  name = "\${var.name} generated"
}
resource "openstack_compute_servergroup_v2" "apart" {
  name     = var.name
  policies = ["anti-affinity"]
  rules {
    max_server_per_host = 2
  }
}
resource "openstack_compute_servergroup_v2" "soft" {
  name     = "\${var.name}-soft"
  policies = ["soft-affinity"]
}
resource "openstack_networking_port_v2" "db" {
  network_id         = openstack_networking_subnet_v2.front.network_id
  security_group_ids = [openstack_networking_secgroup_v2.admin.id]
}
resource "openstack_compute_volume_attach_v2" "data" {
  instance_id = openstack_compute_instance_v2.web.id
  volume_id   = openstack_blockstorage_volume_v3.data.id
}
resource "openstack_compute_interface_attach_v2" "side" {
  instance_id = openstack_compute_instance_v2.db.id
  network_id  = openstack_networking_subnet_v2.side.network_id
  fixed_ip    = "10.3.0.30"
}
`;

const frontBlock = `network {
    uuid        = openstack_networking_subnet_v2.front.network_id
    fixed_ip_v4 = "10.1.0.10"
  }`;

const backBlock = `network {
    name           = openstack_networking_network_v2.back.name
    access_network = true
  }`;

const start = {
  backName: undefined,
  dataSize: 1,
  bootSize: 1,
  name: "var.name",
  flavor: "m1.tiny",
  image: 'image_name = "tiny"',
  groups: "openstack_networking_secgroup_v2.web.name",
  metadata: '{ role = "web", old = "1" }',
  tags: '["a", "b"]',
  power: "active",
  password: "first-password",
  networks: `${frontBlock}\n  ${backBlock}`,
  more: "",
};

function hcl(settings: Partial<typeof start>) {
  const web = { ...start, ...settings };
  return `${shared}${network("back", "10.2.0.0/24", web.backName)}${web.more}
resource "openstack_blockstorage_volume_v3" "data" {
  size                 = ${web.dataSize}
  enable_online_resize = true
}
resource "openstack_compute_instance_v2" "web" {
  name                = ${web.name}
  ${web.image}
  flavor_name         = "${web.flavor}"
  key_pair            = openstack_compute_keypair_v2.given.name
  security_groups     = [${web.groups}]
  availability_zone   = data.openstack_compute_availability_zones_v2.all.names[0]
  metadata            = ${web.metadata}
  tags                = ${web.tags}
  power_state         = "${web.power}"
  admin_pass          = "${web.password}"
  user_data           = "#cloud-config\\nhostname: web\\n"
  config_drive        = true
  stop_before_destroy = true
  depends_on          = [openstack_networking_subnet_v2.back]
  ${web.networks}
  scheduler_hints {
    group = openstack_compute_servergroup_v2.apart.id
  }
  timeouts {
    create = "15m"
  }
}
resource "openstack_compute_instance_v2" "db" {
  name         = "\${var.name}-db"
  flavor_id    = data.openstack_compute_flavor_v2.tiny.id
  force_delete = true
  network {
    port = openstack_networking_port_v2.db.id
  }
  block_device {
    source_type           = "image"
    uuid                  = data.openstack_images_image_v2.tiny.id
    destination_type      = "volume"
    volume_size           = ${web.bootSize}
    boot_index            = 0
    delete_on_termination = true
  }
  vendor_options {
    detach_ports_before_destroy = true
  }
}
`;
}

const lookups = `
data "openstack_compute_instance_v2" "web" {
  id = openstack_compute_instance_v2.web.id
}
data "openstack_compute_keypair_v2" "given" {
  name = openstack_compute_keypair_v2.given.id
}
data "openstack_compute_servergroup_v2" "apart" {
  name       = openstack_compute_servergroup_v2.apart.name
  depends_on = [openstack_compute_instance_v2.web]
}
data "openstack_identity_auth_scope_v3" "me" {
  name = "me"
}
`;

const WEB = "compute_instance_v2.web";
const DB = "compute_instance_v2.db";
const portsOf = (api, server) => api.get(`network/ports?device_id=${server.id}`);
const bootVolumeOf = async ({ api, cloud }) =>
  api.get(`volume/volumes/${(await cloud(DB))["os-extended-volumes:volumes_attached"][0].id}`);

const relabelled = {
  name: '"${var.name}-2"',
  metadata: '{ role = "proxy" }',
  tags: '["b", "c"]',
  password: "second-password",
};
const grown = {
  ...relabelled,
  flavor: "m1.small",
  dataSize: 2,
  bootSize: 2,
  groups: "openstack_networking_secgroup_v2.admin.id",
};
const renamed = { ...grown, backName: "${var.name}-renamed" };
const rewired = {
  ...renamed,
  networks: `${backBlock}
  network {
    uuid = openstack_networking_subnet_v2.side.network_id
  }`,
};
const rebuilt = { ...rewired, image: "image_id = var.other_image", power: "shutoff" };

export const compute: Case = {
  name: "compute",
  recordsOnImport: [WEB, DB, "blockstorage_volume_v3.data"],

  async setUp({ api, name, undo }) {
    const { id } = await api.post("image/images", { name, disk_format: "raw", container_format: "bare" });
    undo(() => api.remove(`image/images/${id}`));
    await api.call("PUT", `image/images/${id}/file`, "data", { "content-type": "application/octet-stream" });
    return { other_image: id };
  },

  steps: [
    {
      name: "creates, sending every argument, and finds it all again",
      hcl: hcl({ more: lookups }),
      async check({ api, admin, cloud, state, vars }) {
        const web = await admin.get(`compute/servers/${state(WEB).id}`);
        expect(web).toMatchObject({
          status: "ACTIVE",
          name: vars.name,
          key_name: vars.name,
          config_drive: "True",
          metadata: { role: "web", old: "1" },
          flavor: { original_name: "m1.tiny" },
          image: { id: state("data.images_image_v2.tiny").id },
          server_groups: [state("compute_servergroup_v2.apart").id],
          "OS-EXT-SRV-ATTR:user_data": btoa("#cloud-config\nhostname: web\n"),
        });
        expect(web.tags.sort()).toEqual(["a", "b"]);

        const [front, back] = state(WEB).network;
        expect(front).toMatchObject({ name: `${vars.name}-front`, fixed_ip_v4: "10.1.0.10", fixed_ip_v6: "" });
        expect(await api.get(`network/ports/${back.port}`)).toMatchObject({
          device_id: web.id,
          mac_address: back.mac,
          fixed_ips: [{ ip_address: back.fixed_ip_v4 }],
          security_groups: [state("networking_secgroup_v2.web").id],
        });
        expect(state(WEB)).toMatchObject({ access_ip_v4: back.fixed_ip_v4, access_ip_v6: "", flavor_id: "1" });
        expect(state(WEB).addresses).toEqual({
          [`${vars.name}-front`]: ["10.1.0.10"],
          [`${vars.name}-back`]: [back.fixed_ip_v4],
        });

        expect((await cloud(DB)).image).toBe("");
        expect(await bootVolumeOf({ api, cloud })).toMatchObject({ size: 1, bootable: "true" });
        expect(state(DB)).toMatchObject({
          flavor_name: "m1.tiny",
          access_ip_v4: state("networking_port_v2.db").all_fixed_ips[0],
        });
        expect(state(DB).network).toHaveLength(1);
        expect((await cloud("compute_interface_attach_v2.side")).fixed_ips).toMatchObject([
          { ip_address: "10.3.0.30" },
        ]);
        expect((await cloud("blockstorage_volume_v3.data")).attachments).toMatchObject([
          { server_id: web.id, device: state("compute_volume_attach_v2.data").device },
        ]);

        expect((await cloud("compute_keypair_v2.given")).public_key).toBe(PUBLIC_KEY);
        expect(state("compute_keypair_v2.generated").private_key).toContain("PRIVATE KEY");
        expect(await cloud("compute_servergroup_v2.apart")).toMatchObject({
          policy: "anti-affinity",
          rules: { max_server_per_host: 2 },
        });

        expect(state("data.compute_instance_v2.web")).toMatchObject({
          name: vars.name,
          flavor_id: "1",
          image_name: "tiny",
          access_ip_v4: "10.1.0.10",
          power_state: "active",
        });
        expect(state("data.compute_keypair_v2.given").fingerprint).toBe(state("compute_keypair_v2.given").fingerprint);
        expect(state("data.compute_servergroup_v2.apart")).toMatchObject({
          members: [web.id],
          project_id: api.projectId,
        });
        expect(state("data.compute_flavor_v2.tiny")).toMatchObject({
          id: "1",
          ram: 512,
          vcpus: 1,
          swap: 0,
          is_public: true,
        });
        expect(state("data.identity_auth_scope_v3.me")).toMatchObject({
          project_id: api.projectId,
          user_name: "demo",
          token_id: "",
        });
      },
    },
    {
      name: "changing metadata never touches security groups, nor the keys and tags of others",
      async behind({ api, state }) {
        await api.post(`compute/servers/${state(WEB).id}/metadata`, { metadata: { theirs: "1" } });
        await api.put(`compute/servers/${state(WEB).id}/tags`, { tags: ["a", "b", "theirs"] });
      },
      hcl: hcl(relabelled),
      plans: { [WEB]: "updated" },
      async check({ api, cloud, state, was, vars }) {
        const web = await cloud(WEB);
        expect(web.name).toBe(`${vars.name}-2`);
        expect(web.metadata).toEqual({ role: "proxy", theirs: "1" });
        expect(web.tags.sort()).toEqual(["b", "c", "theirs"]);
        expect(state(WEB).network).toEqual(was(WEB).network);
        for (const port of await portsOf(api, web))
          expect(port.security_groups).toEqual([state("networking_secgroup_v2.web").id]);
      },
    },
    {
      name: "resizes, grows volumes in place, and takes a group by id",
      hcl: hcl(grown),
      plans: { [WEB]: "updated", [DB]: "updated", "blockstorage_volume_v3.data": "updated" },
      async check({ api, cloud, state, was }) {
        const web = await cloud(WEB);
        expect(web).toMatchObject({ status: "ACTIVE", flavor: { original_name: "m1.small" } });
        expect(state(WEB)).toMatchObject({ flavor_id: "2", access_ip_v4: was(WEB).access_ip_v4 });
        for (const port of await portsOf(api, web))
          expect(port.security_groups).toEqual([state("networking_secgroup_v2.admin").id]);
        expect((await cloud("blockstorage_volume_v3.data")).size).toBe(2);
        expect((await bootVolumeOf({ api, cloud })).size).toBe(2);
      },
    },
    {
      name: "a renamed network never replaces a server, nor its interface",
      hcl: hcl(renamed),
      plans: { [WEB]: "updated", "networking_network_v2.back": "updated" },
      async check({ state, was, vars }) {
        const [front, back] = was(WEB).network;
        expect(state(WEB).network).toEqual([front, { ...back, name: `${vars.name}-renamed` }]);
      },
    },
    {
      name: "attaches and detaches interfaces in place, following blocks that move",
      hcl: hcl(rewired),
      plans: { [WEB]: "updated" },
      async check({ api, state, was }) {
        const [back, side] = state(WEB).network;
        expect(back).toEqual(was(WEB).network[1]);
        const ports = await portsOf(api, state(WEB));
        expect(ports.map(({ id }) => id).sort()).toEqual([back.port, side.port].sort());
        for (const port of ports) expect(port.security_groups).toEqual([state("networking_secgroup_v2.admin").id]);
      },
    },
    {
      name: "a removed port never replaces a server",
      behind: ({ api, state }) => api.remove(`network/ports/${state(WEB).network[1].port}`),
      plans: { [WEB]: "updated" },
      async check({ api, state, was }) {
        expect(state(WEB).network[0]).toEqual(was(WEB).network[0]);
        expect((await api.get(`network/ports/${state(WEB).network[1].port}`)).device_id).toBe(was(WEB).id);
      },
    },
    {
      name: "warns that a rebuild erases the disk, rebuilds, and powers off",
      hcl: hcl(rebuilt),
      plans: { [WEB]: "updated" },
      warns: /Warning: The server will be rebuilt, and its root disk erased/,
      async check({ cloud, state, vars }) {
        expect(await cloud(WEB)).toMatchObject({ status: "SHUTOFF", image: { id: vars.other_image } });
        expect(state(WEB).image_name).toBe(vars.name);
      },
    },
    {
      name: "powers on",
      // An import manages all the keys and tags that it finds.
      async behind({ api, state }) {
        await api.call("DELETE", `compute/servers/${state(WEB).id}/metadata/theirs`);
        await api.call("DELETE", `compute/servers/${state(WEB).id}/tags/theirs`);
      },
      hcl: hcl({ ...rebuilt, power: "active" }),
      plans: { [WEB]: "updated" },
      check: async ({ cloud }) => expect((await cloud(WEB)).status).toBe("ACTIVE"),
    },
  ],
};
