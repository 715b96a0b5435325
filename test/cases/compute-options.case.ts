// The arguments of servers, volumes and images that an everyday stack does not use.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g case";
const STRANGER = "00000000-0000-4000-8000-000000000000";

const imageFilters = `
  container_format = "bare"
  disk_format      = "raw"
  hidden           = false
  member_status    = "all"
  owner            = openstack_images_image_v2.own.owner
  size_min         = 4
  size_max         = 4
  tag              = var.name
  properties       = { role = "case" }
`;

const hcl = (more = "") => `
resource "openstack_networking_network_v2" "six" {}
resource "openstack_networking_subnet_v2" "six" {
  network_id = openstack_networking_network_v2.six.id
  cidr       = "fd00:4::/64"
  ip_version = 6
}
resource "openstack_networking_port_v2" "late" {
  network_id = openstack_networking_subnet_v2.six.network_id
}
resource "openstack_images_image_v2" "own" {
  name             = var.name
  image_id         = var.image
  container_format = "bare"
  disk_format      = "raw"
  local_file_path  = var.file
  protected        = false
  tags             = [var.name]
  properties       = { role = "case" }
}
resource "openstack_compute_keypair_v2" "theirs" {
  name        = var.name
  user_id     = var.user
  value_specs = { public_key = "${PUBLIC_KEY}" }
}
resource "openstack_compute_servergroup_v2" "named" {
  name        = var.name
  policies    = ["affinity"]
  value_specs = { name = var.name }
}
resource "openstack_compute_instance_v2" "pinned" {
  name                = "\${var.name}-pinned"
  image_id            = openstack_images_image_v2.own.id
  flavor_name         = "m1.tiny"
  hypervisor_hostname = "compute2"
  network_mode        = "none"
  ${more}
  vendor_options {
    ignore_resize_confirmation = true
  }
}
resource "openstack_compute_instance_v2" "hinted" {
  name                    = "\${var.name}-hinted"
  flavor_id               = var.flavor
  availability_zone_hints = "nova"
  network {
    uuid        = openstack_networking_subnet_v2.six.network_id
    fixed_ip_v6 = "fd00:4::40"
  }
  block_device {
    source_type           = "image"
    uuid                  = openstack_images_image_v2.own.id
    destination_type      = "volume"
    volume_size           = 1
    volume_type           = var.name
    device_type           = "disk"
    disk_bus              = "virtio"
    boot_index            = 0
    delete_on_termination = true
  }
  block_device {
    source_type      = "volume"
    uuid             = openstack_blockstorage_volume_v3.shared.id
    destination_type = "volume"
    boot_index       = -1
    multiattach      = true
  }
  block_device {
    source_type           = "blank"
    destination_type      = "local"
    volume_size           = 1
    guest_format          = "ext4"
    boot_index            = -1
    delete_on_termination = true
  }
  scheduler_hints {
    same_host             = [openstack_compute_instance_v2.pinned.id]
    different_host        = ["${STRANGER}"]
    target_cell           = "cell1"
    different_cell        = ["cell2"]
    query                 = [">=", "$free_ram_mb", "1"]
    build_near_host_ip    = "10.0.0.1/8"
    additional_properties = { rack = "7" }
  }
}
resource "openstack_compute_instance_v2" "old" {
  name        = "\${var.name}-old"
  image_name  = "tiny"
  flavor_name = "m1.tiny"
  network {
    uuid = openstack_networking_subnet_v2.six.network_id
  }
  personality {
    file    = "/etc/motd"
    content = "hello"
  }
}
resource "openstack_compute_interface_attach_v2" "late" {
  instance_id = openstack_compute_instance_v2.pinned.id
  port_id     = openstack_networking_port_v2.late.id
}
resource "openstack_blockstorage_volume_v3" "shared" {
  name        = var.name
  size        = 1
  volume_type = "\${var.name}-shared"
}
resource "openstack_blockstorage_volume_v3" "hinted" {
  size = 1
  scheduler_hints {
    different_host        = ["${STRANGER}"]
    local_to_instance     = openstack_compute_instance_v2.pinned.id
    query                 = jsonencode([">=", "$free_capacity_gb", 1])
    additional_properties = { rack = "7" }
  }
}
resource "openstack_compute_volume_attach_v2" "shared" {
  instance_id = openstack_compute_instance_v2.pinned.id
  volume_id   = openstack_blockstorage_volume_v3.shared.id
  device      = "/dev/sdb"
  multiattach = true
  depends_on  = [openstack_compute_instance_v2.hinted]
  vendor_options {
    ignore_volume_confirmation = false
  }
}
data "openstack_blockstorage_volume_v3" "shared" {
  name        = var.name
  bootable    = "false"
  volume_type = openstack_blockstorage_volume_v3.shared.volume_type
}
data "openstack_blockstorage_availability_zones_v3" "down" {
  state = "unavailable"
}
data "openstack_compute_availability_zones_v2" "down" {
  state = "unavailable"
}
data "openstack_compute_flavor_v2" "own" {
  name         = var.name
  disk         = 3
  min_disk     = 2
  rx_tx_factor = 1
  description  = "With scratch space"
}
data "openstack_compute_keypair_v2" "theirs" {
  name    = openstack_compute_keypair_v2.theirs.id
  user_id = var.user
}
data "openstack_identity_auth_scope_v3" "me" {
  name         = "me"
  set_token_id = true
}
data "openstack_images_image_v2" "own" {
  name_regex = "^\${var.name}$"
  sort       = "created_at:desc"
  ${imageFilters}
}
data "openstack_images_image_ids_v2" "own" {
  ${imageFilters}
}
`;

const PINNED = "compute_instance_v2.pinned";
const HINTED = "compute_instance_v2.hinted";

export const computeOptions: Case = {
  name: "the rarer arguments of servers, volumes and images",
  asAdmin: true,
  recordsOnImport: [
    PINNED,
    HINTED,
    "compute_instance_v2.old",
    "images_image_v2.own",
    "blockstorage_volume_v3.hinted",
    "compute_servergroup_v2.named",
    "compute_volume_attach_v2.shared",
    "compute_keypair_v2.theirs",
  ],
  // Glance never gives an id out twice, so the image could not be made again.
  withoutDeletion: ["images_image_v2.own"],
  leavesOut: {
    "blockstorage_volume_v3.backup_id": "The lab has no backup service. A behaviour test sees it sent.",
    "blockstorage_volume_v3.consistency_group_id": "Cinder's default policy forbids such groups.",
    "blockstorage_volume_v3.source_replica": "Current versions of Cinder refuse it.",
    "images_image_v2.web_download":
      "The lab's Glance can reach no web server. A behaviour test has the simulator fetch.",
    "compute_volume_attach_v2.tag":
      "The lab's hypervisor cannot detach a tagged volume. A behaviour test sees it sent.",
  },

  async setUp({ api, name, workspace, undo }) {
    async function make(path: string, body: object, headers?: object) {
      const { id } = await api.call("POST", path, body, headers);
      undo(() => api.remove(`${path}/${id}`));
      return id;
    }
    await make("volume/types", { volume_type: { name } });
    await make("volume/types", { volume_type: { name: `${name}-shared`, extra_specs: { multiattach: "<is> True" } } });
    const sizes = { vcpus: 1, ram: 512, disk: 3, "OS-FLV-EXT-DATA:ephemeral": 1 };
    workspace.write("disk.raw", "data");
    return {
      flavor: await make("compute/flavors", { flavor: { name, description: "With scratch space", ...sizes } }),
      user: (await api.get("identity/users?name=demo"))[0].id,
      image: randomUUID(),
      file: join(workspace.dir, "disk.raw"),
    };
  },

  steps: [
    {
      name: "creates, and finds it all again",
      hcl: hcl(),
      async check({ api, cloud, state, vars }) {
        const pinned = await cloud(PINNED);
        expect(pinned).toMatchObject({ "OS-EXT-SRV-ATTR:hypervisor_hostname": "compute2", image: { id: vars.image } });
        expect(await api.get(`network/ports?device_id=${pinned.id}`)).toMatchObject([
          { id: state("networking_port_v2.late").id },
        ]);

        const newest = { "openstack-api-version": "compute 2.100" };
        const hinted = await api.call("GET", `compute/servers/${state(HINTED).id}`, undefined, newest);
        expect(hinted.pinned_availability_zone).toBe("nova");
        expect(Object.values(hinted.addresses).flat()).toMatchObject([{ addr: "fd00:4::40" }]);
        expect(hinted.scheduler_hints).toEqual({
          same_host: [pinned.id],
          different_host: [STRANGER],
          target_cell: ["cell1"],
          different_cell: ["cell2"],
          query: ['[">=","$free_ram_mb","1"]'],
          build_near_host_ip: ["10.0.0.1"],
          cidr: ["/8"],
          rack: ["7"],
        });

        const shared = await cloud("blockstorage_volume_v3.shared");
        expect(shared.attachments.map(({ server_id }) => server_id).sort()).toEqual([pinned.id, hinted.id].sort());
        const root = hinted["os-extended-volumes:volumes_attached"].find(({ id }) => id !== shared.id);
        expect((await api.get(`volume/volumes/${root.id}`)).volume_type).toBe(vars.name);
        expect((await cloud("compute_keypair_v2.theirs")).public_key).toBe(PUBLIC_KEY);

        expect(state("data.blockstorage_volume_v3.shared")).toMatchObject({
          id: shared.id,
          host: shared["os-vol-host-attr:host"],
        });
        expect(state("data.blockstorage_availability_zones_v3.down").names).toEqual([]);
        expect(state("data.compute_availability_zones_v2.down").names).toEqual([]);
        expect(state("data.compute_flavor_v2.own").id).toBe(vars.flavor);
        expect(state("data.compute_keypair_v2.theirs").public_key).toBe(PUBLIC_KEY);
        expect(state("data.images_image_v2.own").id).toBe(vars.image);
        expect(state("data.images_image_ids_v2.own").ids).toEqual([vars.image]);
        const asToken = { "x-auth-token": state("data.identity_auth_scope_v3.me").token_id };
        expect((await api.send("GET", "compute/flavors", undefined, asToken)).status).toBe(200);
      },
    },
    {
      name: "sets the host name in place",
      hcl: hcl('hostname = "pinned"'),
      plans: { [PINNED]: "updated" },
      check: async ({ cloud }) => expect((await cloud(PINNED))["OS-EXT-SRV-ATTR:hostname"]).toBe("pinned"),
    },
  ],
};
