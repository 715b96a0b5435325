import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const shared = `
resource "openstack_images_image_v2" "url" {
  name                  = "\${var.name}-url"
  container_format      = "bare"
  disk_format           = "raw"
  image_source_url      = var.url
  image_source_username = "user"
  image_source_password = "download-secret"
  image_cache_path      = var.cache
  decompress            = true
  verify_checksum       = true
}
resource "openstack_blockstorage_volume_v3" "filled" {
  size     = 1
  image_id = openstack_images_image_v2.url.id
}
resource "openstack_blockstorage_volume_v3" "clone" {
  size          = 1
  source_vol_id = var.original
  scheduler_hints {
    same_host = [var.original]
  }
}
resource "openstack_blockstorage_volume_v3" "restored" {
  size        = 1
  snapshot_id = var.snapshot
}
`;

const first = `${shared}
resource "openstack_images_image_v2" "file" {
  name             = var.name
  container_format = "bare"
  disk_format      = "raw"
  local_file_path  = var.file
  min_disk_gb      = 1
  min_ram_mb       = 64
  visibility       = "shared"
  tags             = ["a", "b"]
  properties       = { os_distro = "debian", "odd/key~" = "1", stays = "yes" }
}
resource "openstack_blockstorage_volume_v3" "data" {
  name              = var.name
  description       = "first"
  size              = 1
  availability_zone = data.openstack_blockstorage_availability_zones_v3.all.names[0]
  volume_type       = "__DEFAULT__"
  metadata          = { a = "1", b = "2" }
}
data "openstack_blockstorage_availability_zones_v3" "all" {}
data "openstack_blockstorage_volume_v3" "data" {
  name     = openstack_blockstorage_volume_v3.data.name
  metadata = { a = "1" }
}
data "openstack_images_image_v2" "file" {
  name       = openstack_images_image_v2.file.name
  tags       = ["a"]
  properties = { os_distro = "debian" }
}
data "openstack_images_image_ids_v2" "both" {
  name_regex = "^\${var.name}"
  sort       = "name:desc"
  depends_on = [openstack_images_image_v2.file, openstack_images_image_v2.url]
}
`;

const second = `${shared}
resource "openstack_images_image_v2" "file" {
  name             = "\${var.name}-2"
  container_format = "bare"
  disk_format      = "raw"
  local_file_path  = var.file
  hidden           = true
  tags             = ["c"]
  properties       = { os_version = "13", stays = "changed" }
}
resource "openstack_blockstorage_volume_v3" "data" {
  name                 = "\${var.name}-2"
  size                 = 2
  volume_type          = var.type
  volume_retype_policy = "on-demand"
  metadata             = { b = "3", c = "4" }
}
`;

const data = randomBytes(300_000);
const md5 = createHash("md5").update(data).digest("hex");

export const storage: Case = {
  name: "volumes and images",
  recordsOnImport: [
    "images_image_v2.url",
    "images_image_v2.file",
    "blockstorage_volume_v3.filled",
    "blockstorage_volume_v3.clone",
    "blockstorage_volume_v3.data",
  ],

  async setUp({ api, admin, name, workspace, undo }) {
    const credentials = `Basic ${Buffer.from("user:download-secret").toString("base64")}`;
    const server = createServer((request, response) => {
      if (request.headers.authorization !== credentials) response.writeHead(401).end();
      else response.writeHead(200, { "content-type": "application/gzip" }).end(gzipSync(data));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    undo(() => server.close());
    workspace.write("disk.raw", data);

    const type = await admin.post("volume/types", { volume_type: { name } });
    undo(() => admin.remove(`volume/types/${type.id}`));
    async function make(collection: string, body: object) {
      const path = `volume/${collection}/${(await api.post(`volume/${collection}`, body)).id}`;
      undo(() => api.remove(path));
      await api.until(path, async () => (await api.get(path)).status === "available");
      return path.split("/").at(-1);
    }
    const original = await make("volumes", { volume: { size: 1 } });
    return {
      original,
      snapshot: await make("snapshots", { snapshot: { volume_id: original } }),
      type: type.id,
      url: `http://127.0.0.1:${server.address().port}/disk.raw.gz`,
      file: join(workspace.dir, "disk.raw"),
      cache: join(workspace.dir, "cache"),
    };
  },

  steps: [
    {
      name: "creates, sending every argument, and finds it all again",
      hcl: first,
      async check({ cloud, state, vars }) {
        const file = await cloud("images_image_v2.file");
        expect(file).toMatchObject({ status: "active", checksum: md5, min_disk: 1, min_ram: 64, visibility: "shared" });
        expect(file).toMatchObject({ os_distro: "debian", "odd/key~": "1" });
        expect(state("images_image_v2.file")).toMatchObject({
          checksum: md5,
          size_bytes: data.length,
          image_id: file.id,
        });
        const url = await cloud("images_image_v2.url");
        expect(url).toMatchObject({ checksum: md5, visibility: "private" });

        const volume = await cloud("blockstorage_volume_v3.data");
        expect(volume).toMatchObject({
          status: "available",
          name: vars.name,
          description: "first",
          metadata: { a: "1", b: "2" },
        });
        expect((await cloud("blockstorage_volume_v3.filled")).volume_image_metadata.image_id).toBe(url.id);
        expect((await cloud("blockstorage_volume_v3.clone")).source_volid).toBe(vars.original);
        expect((await cloud("blockstorage_volume_v3.restored")).snapshot_id).toBe(vars.snapshot);

        expect(state("data.blockstorage_volume_v3.data")).toMatchObject({ id: volume.id, size: 1, bootable: "false" });
        expect(state("data.images_image_v2.file")).toMatchObject({ id: file.id, checksum: md5, min_ram_mb: 64 });
        expect(state("data.images_image_ids_v2.both").ids).toEqual([url.id, file.id]);
      },
    },
    {
      name: "updates in place, os_ properties too",
      hcl: second,
      plans: { "images_image_v2.file": "updated", "blockstorage_volume_v3.data": "updated" },
      async check({ cloud, vars }) {
        const file = await cloud("images_image_v2.file");
        expect(file).toMatchObject({
          name: `${vars.name}-2`,
          os_hidden: true,
          visibility: "private",
          min_disk: 0,
          tags: ["c"],
        });
        expect(file).toMatchObject({ os_version: "13", stays: "changed" });
        expect(Object.keys(file)).not.toContain("os_distro");
        expect(Object.keys(file)).not.toContain("odd/key~");

        const volume = await cloud("blockstorage_volume_v3.data");
        expect(volume).toMatchObject({ name: `${vars.name}-2`, description: "", size: 2, volume_type: vars.name });
        expect(volume.metadata).toEqual({ b: "3", c: "4" });
      },
    },
  ],
};
