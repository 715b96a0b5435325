import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const unchanging = `
resource "openstack_sharedfilesystem_share_v2" "restored" {
  name        = "\${var.name}-restored"
  share_proto = "CIFS"
  size        = 1
  snapshot_id = data.openstack_sharedfilesystem_snapshot_v2.original.id
}
resource "openstack_sharedfilesystem_share_access_v2" "user" {
  share_id     = openstack_sharedfilesystem_share_v2.restored.id
  access_type  = "user"
  access_to    = "alice"
  access_level = "ro"
}
resource "openstack_sharedfilesystem_securityservice_v2" "kerberos" {
  type = "kerberos"
}
data "openstack_sharedfilesystem_availability_zones_v2" "all" {}
data "openstack_sharedfilesystem_snapshot_v2" "original" {
  name        = var.name
  description = "Nightly"
  status      = "available"
  share_id    = var.original
}
`;

const first = `${unchanging}
resource "openstack_sharedfilesystem_securityservice_v2" "directory" {
  type        = "active_directory"
  name        = var.name
  description = "first"
  server      = "192.0.2.10"
  dns_ip      = "192.0.2.53"
  domain      = "example.test"
  ou          = "CN=Computers,DC=example,DC=test"
  user        = "joiner"
  password    = "join-secret"
}
resource "openstack_sharedfilesystem_sharenetwork_v2" "main" {
  name                 = var.name
  description          = "first"
  neutron_net_id       = var.network
  neutron_subnet_id    = var.subnet
  security_service_ids = [openstack_sharedfilesystem_securityservice_v2.directory.id]
}
resource "openstack_sharedfilesystem_share_v2" "data" {
  name              = var.name
  description       = "first"
  share_proto       = "NFS"
  size              = 2
  share_type        = "networked"
  share_network_id  = openstack_sharedfilesystem_sharenetwork_v2.main.id
  availability_zone = data.openstack_sharedfilesystem_availability_zones_v2.all.names[0]
  is_public         = false
  metadata          = { a = "1", b = "2" }
}
resource "openstack_sharedfilesystem_share_access_v2" "office" {
  share_id     = openstack_sharedfilesystem_share_v2.data.id
  access_type  = "ip"
  access_to    = "192.0.2.0/24"
  access_level = "rw"
}
data "openstack_sharedfilesystem_share_v2" "data" {
  name                 = var.name
  description          = "first"
  status               = "available"
  metadata             = { a = "1" }
  share_network_id     = openstack_sharedfilesystem_sharenetwork_v2.main.id
  export_location_path = openstack_sharedfilesystem_share_v2.data.export_locations[0].path
}
data "openstack_sharedfilesystem_share_v2" "restored" {
  snapshot_id = openstack_sharedfilesystem_share_v2.restored.snapshot_id
  is_public   = false
  depends_on  = [openstack_sharedfilesystem_share_v2.restored]
}
data "openstack_sharedfilesystem_sharenetwork_v2" "main" {
  name                = var.name
  description         = "first"
  neutron_net_id      = var.network
  neutron_subnet_id   = var.subnet
  ip_version          = 4
  security_service_id = openstack_sharedfilesystem_securityservice_v2.directory.id
  depends_on          = [openstack_sharedfilesystem_share_v2.data]
}
`;

const second = `${unchanging}
resource "openstack_sharedfilesystem_securityservice_v2" "directory" {
  type                = "active_directory"
  name                = "\${var.name}-renamed"
  server              = "192.0.2.10"
  dns_ip              = "192.0.2.53"
  domain              = "example.test"
  ou                  = "CN=Computers,DC=example,DC=test"
  user                = "joiner"
  password_wo         = "join-secret"
  password_wo_version = 1
}
resource "openstack_sharedfilesystem_sharenetwork_v2" "main" {
  name              = "\${var.name}-renamed"
  neutron_net_id    = var.network
  neutron_subnet_id = var.subnet
  security_service_ids = [
    openstack_sharedfilesystem_securityservice_v2.directory.id,
    openstack_sharedfilesystem_securityservice_v2.kerberos.id,
  ]
}
resource "openstack_sharedfilesystem_share_v2" "data" {
  name             = "\${var.name}-renamed"
  share_proto      = "nfs"
  size             = 3
  share_type       = var.type_id
  share_network_id = openstack_sharedfilesystem_sharenetwork_v2.main.id
  metadata         = { a = "one", c = "3" }
}
resource "openstack_sharedfilesystem_share_access_v2" "office" {
  share_id     = openstack_sharedfilesystem_share_v2.data.id
  access_type  = "ip"
  access_to    = "192.0.2.0/24"
  access_level = "ro"
}
`;

const servicesOf = async (api, { id }) =>
  (await api.get(`share/security-services?share_network_id=${id}`)).map(({ type }) => type).sort();

export const share: Case = {
  name: "shared file systems",
  labParts: ["manila"],
  recordsOnImport: ["sharedfilesystem_securityservice_v2.directory"],

  async setUp({ api, name, undo }) {
    async function make(path: string, body: object, status?: string) {
      const { id } = await api.post(path, body);
      undo(() => api.remove(`${path}/${id}`));
      if (status) await api.until(`${path}/${id}`, async () => (await api.get(`${path}/${id}`)).status === status);
      return id;
    }
    const network = await make("network/networks", { network: { name } });
    const subnet = await api.post("network/subnets", {
      subnet: { network_id: network, ip_version: 4, cidr: "10.7.0.0/24" },
    });
    // A share server gives its ports back some time after its last share has gone.
    undo(() =>
      api.until("the share server to go", async () => {
        const ports = await api.get(`network/ports?network_id=${network}&device_owner=manila:share`);
        return ports.length === 0;
      }),
    );
    const original = await make("share/shares", { share: { share_proto: "CIFS", size: 1 } }, "available");
    await make("share/snapshots", { snapshot: { share_id: original, name, description: "Nightly" } }, "available");
    const { share_types } = JSON.parse((await api.send("GET", "share/types")).text);
    return { network, subnet: subnet.id, original, type_id: share_types.find((type) => type.name === "networked").id };
  },

  steps: [
    {
      name: "creates shares, their network and their rules",
      hcl: first,
      async check({ api, cloud, state, vars }) {
        const network = state("sharedfilesystem_sharenetwork_v2.main");
        const data = state("sharedfilesystem_share_v2.data");
        const snapshot = state("data.sharedfilesystem_snapshot_v2.original");
        expect(await cloud("sharedfilesystem_securityservice_v2.directory")).toMatchObject({
          type: "active_directory",
          name: vars.name,
          description: "first",
          server: "192.0.2.10",
          dns_ip: "192.0.2.53",
          domain: "example.test",
          ou: "CN=Computers,DC=example,DC=test",
          user: "joiner",
          password: "join-secret",
        });
        expect(await cloud("sharedfilesystem_sharenetwork_v2.main")).toMatchObject({
          name: vars.name,
          description: "first",
          share_network_subnets: [{ neutron_net_id: vars.network, neutron_subnet_id: vars.subnet }],
        });
        expect(await servicesOf(api, network)).toEqual(["active_directory"]);
        expect(await cloud("sharedfilesystem_share_v2.data")).toMatchObject({
          status: "available",
          name: vars.name,
          description: "first",
          share_proto: "NFS",
          size: 2,
          share_type_name: "networked",
          share_network_id: network.id,
          availability_zone: "nova",
          is_public: false,
          metadata: { a: "1", b: "2" },
        });
        const locations = await api.get(`share/shares/${data.id}/export_locations`);
        expect(data.export_locations).toEqual(
          locations.map(({ path, preferred }) => ({ path, preferred: `${preferred}` })),
        );
        expect(await cloud("sharedfilesystem_share_v2.restored")).toMatchObject({
          snapshot_id: snapshot.id,
          description: null,
        });
        expect(await cloud("sharedfilesystem_share_access_v2.office")).toMatchObject({
          share_id: data.id,
          state: "active",
          access_type: "ip",
          access_to: "192.0.2.0/24",
          access_level: "rw",
        });

        expect(snapshot).toMatchObject({ size: 1, share_size: 1, share_proto: "CIFS", project_id: api.projectId });
        expect(state("data.sharedfilesystem_share_v2.restored").name).toBe(`${vars.name}-restored`);
        expect(state("data.sharedfilesystem_share_v2.data")).toMatchObject({
          id: data.id,
          size: 2,
          export_locations: data.export_locations,
        });
        const [{ network_type, segmentation_id }] = (await cloud("sharedfilesystem_sharenetwork_v2.main"))
          .share_network_subnets;
        expect(state("data.sharedfilesystem_sharenetwork_v2.main")).toMatchObject({
          id: network.id,
          cidr: "10.7.0.0/24",
          network_type,
          segmentation_id,
          security_service_ids: network.security_service_ids,
        });
      },
    },
    {
      name: "changes all of them in place, while the network is in use",
      hcl: second,
      plans: {
        "sharedfilesystem_securityservice_v2.directory": "updated",
        "sharedfilesystem_sharenetwork_v2.main": "updated",
        "sharedfilesystem_share_v2.data": "updated",
        "sharedfilesystem_share_access_v2.office": "updated",
      },
      async check({ api, cloud, state, vars }) {
        const name = `${vars.name}-renamed`;
        const data = await cloud("sharedfilesystem_share_v2.data");
        expect(data).toMatchObject({ name, description: "", size: 3 });
        expect(data.metadata).toEqual({ a: "one", c: "3" });
        expect(await cloud("sharedfilesystem_share_access_v2.office")).toMatchObject({
          access_level: "ro",
          state: "active",
        });
        expect(await cloud("sharedfilesystem_sharenetwork_v2.main")).toMatchObject({ name, description: "" });
        expect(await servicesOf(api, state("sharedfilesystem_sharenetwork_v2.main"))).toEqual([
          "active_directory",
          "kerberos",
        ]);
        expect(await cloud("sharedfilesystem_securityservice_v2.directory")).toMatchObject({
          name,
          password: "join-secret",
        });
        expect(JSON.stringify(state("sharedfilesystem_securityservice_v2.directory"))).not.toContain("join-secret");
      },
    },
  ],
};
