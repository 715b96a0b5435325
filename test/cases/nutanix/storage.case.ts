import { createHash } from "node:crypto";
import { expect } from "vitest";
import type { Case } from "../../support/case.ts";

const GIB = 1024 ** 3;
const CONTENTS = "the bytes of a disk";
const SHA1 = createHash("sha1").update(CONTENTS).digest("hex");

const disk = (index: number, gib: number) => `
    index           = ${index}
    disk_size_bytes = ${gib * GIB}
    disk_data_source_reference {
      ext_id      = local.container
      entity_type = "STORAGE_CONTAINER"
    }`;

function configuration({ word, category, disks, gib, flash }) {
  return `
data "nutanix_storage_containers_v2" "all" {
  filter = "clusterExtId eq '\${var.cluster}'"
}
data "nutanix_storage_container_v2" "default" {
  ext_id = data.nutanix_storage_containers_v2.all.storage_containers[0].ext_id
}
locals {
  container = data.nutanix_storage_container_v2.default.container_ext_id
}

resource "nutanix_image" "url" {
  name        = "\${var.name}-${word}"
  description = "${word}"
  source_uri  = "https://images.example/installer.iso"
  version     = { product_name = "Linux", product_version = "${word}" }
  categories {
    name  = "Tier"
    value = "${category}"
  }
  cluster_references {
    uuid = var.cluster
  }
}
resource "nutanix_image" "file" {
  name        = "\${var.name}-file"
  source_path = "\${var.folder}/disk.qcow2"
  checksum    = { checksum_algorithm = "SHA_1", checksum_value = "${SHA1}" }
}
resource "nutanix_images_v2" "url" {
  name                     = "\${var.name}-v2"
  description              = "${word}"
  type                     = "DISK_IMAGE"
  category_ext_ids         = [var.${category}]
  cluster_location_ext_ids = [var.cluster]
  checksum {
    object_type = "sha1"
    hex_digest  = "${SHA1}"
  }
  source {
    url_source {
      url = "https://images.example/disk.qcow2"
    }
  }
}
resource "nutanix_images_v2" "file" {
  name             = "\${var.name}-v2-file"
  type             = "DISK_IMAGE"
  category_ext_ids = [var.gold]
  source_path      = "\${var.folder}/disk.qcow2"
}

resource "nutanix_volume_group_v2" "blocks" {
  name              = "\${var.name}-blocks"
  description       = "${word}"
  cluster_reference = var.cluster
  sharing_status    = "SHARED"
  usage_type        = "USER"
  storage_features {
    flash_mode {
      is_enabled = ${flash}
    }
  }
  ${disks.map(([index, size]) => `disks {${disk(index, size)}\n  }`).join("\n  ")}
}
resource "nutanix_volume_group_v2" "parts" {
  name              = "\${var.name}-parts"
  cluster_reference = var.cluster
}
resource "nutanix_volume_group_disk_v2" "data" {
  volume_group_ext_id = nutanix_volume_group_v2.parts.id
  description         = "${word}"
  ${disk(3, gib)}
}
resource "nutanix_volume_group_vm_v2" "vm" {
  volume_group_ext_id = nutanix_volume_group_v2.parts.id
  vm_ext_id           = var.vm
}
resource "nutanix_volume_group_iscsi_client_v2" "name" {
  vg_ext_id            = nutanix_volume_group_v2.blocks.id
  iscsi_initiator_name = "iqn.2024-01.example:db"
}
resource "nutanix_volume_group_iscsi_client_v2" "address" {
  vg_ext_id = nutanix_volume_group_v2.blocks.id
  iscsi_initiator_network_id {
    ipv4 {
      value = "192.0.2.77"
    }
  }
}
resource "nutanix_associate_category_to_volume_group_v2" "tier" {
  ext_id = nutanix_volume_group_v2.parts.id
  categories {
    ext_id = var.${category}
  }
}

data "nutanix_image" "tiny" {
  image_name = "tiny"
}
data "nutanix_image_v2" "file" {
  ext_id = nutanix_image.file.id
}
data "nutanix_images_v2" "tiny" {
  filter = "name eq 'tiny'"
}
data "nutanix_volume_group_v2" "parts" {
  ext_id = nutanix_volume_group_v2.parts.id
}
data "nutanix_volume_groups_v2" "parts" {
  filter  = "name eq '\${data.nutanix_volume_group_v2.parts.name}'"
  orderby = "name"
}
data "nutanix_volume_group_disk_v2" "data" {
  volume_group_ext_id = nutanix_volume_group_v2.parts.id
  ext_id              = nutanix_volume_group_disk_v2.data.id
}
data "nutanix_volume_group_disks_v2" "blocks" {
  volume_group_ext_id = nutanix_volume_group_v2.blocks.id
}
`;
}

const disksOf = (api, { id }) => api.get(`volumes/config/volume-groups/${id}/disks`);

export const storageCase: Case = {
  name: "images and volume groups",

  async setUp({ api, name, workspace }) {
    workspace.write("disk.qcow2", CONTENTS);
    const [{ clusterExtId: cluster }] = await api.get("clustermgmt/config/storage-containers");
    const category = async (value) => (await api.post("prism/config/categories", { key: "Tier", value })).extId;
    const vm = await api.post("vmm/ahv/config/vms", { name, cluster: { extId: cluster } });
    return { cluster, vm: vm.extId, folder: workspace.dir, gold: await category("gold"), tin: await category("tin") };
  },

  steps: [
    {
      name: "creates",
      hcl: configuration({
        word: "one",
        category: "gold",
        disks: [
          [0, 1],
          [1, 2],
          [2, 3],
        ],
        gib: 1,
        flash: false,
      }),
      async check({ api, cloud, state, vars }) {
        expect(await cloud("image.url")).toMatchObject({
          metadata: { categories: { Tier: "gold" } },
          status: { resources: { image_type: "ISO_IMAGE", current_cluster_reference_list: [{ uuid: vars.cluster }] } },
        });
        expect(await cloud("images_v2.url")).toMatchObject({
          checksum: { hexDigest: SHA1 },
          source: { url: "https://images.example/disk.qcow2" },
          clusterLocationExtIds: [vars.cluster],
        });
        expect(await cloud("images_v2.file")).toMatchObject({
          sizeBytes: CONTENTS.length,
          categoryExtIds: [vars.gold],
        });
        expect(await cloud("volume_group_vm_v2.vm")).toMatchObject([{ extId: vars.vm }]);
        expect(await cloud("volume_group_iscsi_client_v2.address")).toMatchObject({
          iscsiInitiatorNetworkId: { ipv4: { value: "192.0.2.77" } },
        });
        expect(await disksOf(api, state("volume_group_v2.parts"))).toMatchObject([{ index: 3, diskSizeBytes: GIB }]);

        expect(state("data.image.tiny").id).toBe(state("data.images_v2.tiny").images[0].ext_id);
        expect(state("data.image_v2.file")).toMatchObject({
          size_bytes: CONTENTS.length,
          checksum: [{ hex_digest: SHA1 }],
        });
        expect(state("data.volume_groups_v2.parts").volumes).toMatchObject([{ cluster_reference: vars.cluster }]);
        expect(state("data.volume_group_disks_v2.blocks").disks.map(({ index }) => index)).toEqual([0, 1, 2]);
        expect(state("data.volume_group_disk_v2.data").storage_container_id).toBe(
          state("data.storage_container_v2.default").id,
        );
      },
    },
    {
      name: "changes everything in place, and removes the middle disk",
      hcl: configuration({
        word: "two",
        category: "tin",
        disks: [
          [0, 1],
          [2, 4],
          [5, 1],
        ],
        gib: 2,
        flash: true,
      }),
      plans: {
        "image.url": "updated",
        "images_v2.url": "updated",
        "volume_group_v2.blocks": "updated",
        "volume_group_disk_v2.data": "updated",
        "associate_category_to_volume_group_v2.tier": "updated",
      },
      warns: /The disk at index 1/,
      async check({ api, cloud, was, vars }) {
        const before = was("volume_group_v2.blocks");
        expect(await disksOf(api, before)).toMatchObject([
          { index: 0, extId: before.disks[0].ext_id, diskSizeBytes: GIB },
          { index: 2, extId: before.disks[2].ext_id, diskSizeBytes: 4 * GIB },
          { index: 5 },
        ]);
        expect(await cloud("volume_group_v2.blocks")).toMatchObject({
          description: "two",
          storageFeatures: { flashMode: { isEnabled: true } },
        });
        expect(await cloud("volume_group_disk_v2.data")).toMatchObject({ description: "two", diskSizeBytes: 2 * GIB });
        expect(await cloud("image.url")).toMatchObject({
          metadata: { categories: { Tier: "tin" } },
          spec: { name: `${vars.name}-two`, resources: { version: { product_version: "two" } } },
        });
        expect(await cloud("images_v2.url")).toMatchObject({ description: "two", categoryExtIds: [vars.tin] });
        expect(await cloud("associate_category_to_volume_group_v2.tier")).toMatchObject([{ extId: vars.tin }]);
      },
    },
  ],
  recordsOnImport: ["image.file", "images_v2.file"],
};
