import { once } from "node:events";
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { inflateRawSync } from "node:zlib";
import { expect } from "vitest";
import type { Case } from "../support/case.ts";
import { swiftPath } from "../support/objects/object-storage.ts";

const SERVER = "compute_instance_v2.this";
const CONTAINER = "objectstorage_container_v1.this";
const TEMP_URL = "objectstorage_tempurl_v1.this";

/** A saved plan holds the configuration's text, so the secrets come from a file, as they would from a vault. */
const configuration = (version: number) => `
locals {
  secret = file(var.secret_file)
}
resource "openstack_images_image_v2" "this" {
  name                     = var.name
  container_format         = "bare"
  disk_format              = "raw"
  image_source_url         = var.url
  image_source_username    = "user"
  image_source_password_wo = "\${local.secret}-image"
}
resource "openstack_compute_instance_v2" "this" {
  name                  = var.name
  flavor_name           = "m1.tiny"
  image_name            = "tiny"
  network_mode          = "none"
  admin_pass_wo         = "\${local.secret}-server"
  admin_pass_wo_version = ${version}
}
resource "openstack_objectstorage_container_v1" "this" {
  name                          = var.name
  container_sync_key_wo         = "\${local.secret}-sync"
  container_sync_key_wo_version = ${version}
  temp_url_key_wo               = "\${local.secret}-url"
  temp_url_key_wo_version       = ${version}
}
resource "openstack_objectstorage_tempurl_v1" "this" {
  container      = openstack_objectstorage_container_v1.this.name
  object         = "missing"
  ttl            = 3600
  key_wo         = "\${local.secret}-url"
  key_wo_version = ${version}
}
output "container" {
  value = openstack_objectstorage_container_v1.this
}
`;

/** The files of a zip archive as one text, by way of its central directory. */
function unzipped(zip: Buffer) {
  const texts: string[] = [];
  const ENTRY = "PK\x01\x02";
  let at = zip.readUInt32LE(zip.lastIndexOf("PK\x05\x06") + 16);
  for (; at >= 0; at = zip.indexOf(ENTRY, at + 46)) {
    const local = zip.readUInt32LE(at + 42);
    const start = local + 30 + zip.readUInt16LE(local + 26) + zip.readUInt16LE(local + 28);
    texts.push(inflateRawSync(zip.subarray(start, start + zip.readUInt32LE(at + 20))).toString());
  }
  return texts.join();
}

async function expectInCloudOnly({ api, vars, state }, secret: string) {
  const { headers } = await api.send("HEAD", swiftPath(vars.name));
  expect(headers.get("x-container-sync-key")).toBe(`${secret}-sync`);
  expect(headers.get("x-container-meta-temp-url-key")).toBe(`${secret}-url`);
  // A wrong signature would get 401.
  expect((await fetch(state(TEMP_URL).url)).status).toBe(404);

  const folder = dirname(vars.secret_file);
  const stored = [
    readFileSync(join(folder, "terraform.tfstate"), "utf8"),
    unzipped(readFileSync(join(folder, "plan"))),
  ];
  for (const text of stored) {
    expect(text).toContain("admin_pass_wo_version");
    expect(text).not.toContain("-hush");
  }
}

async function passwordChanges({ api, state }) {
  const actions = await api.get(`compute/servers/${state(SERVER).id}/os-instance-actions`);
  return actions.filter(({ action }) => action === "changePassword").length;
}

export const writeOnly: Case = {
  name: "write-only secrets",
  async setUp({ workspace, undo }) {
    workspace.write("secret", "first-hush");
    const site = createServer(({ headers }, response) => {
      const login = atob(headers.authorization?.replace("Basic ", "") ?? "");
      response.writeHead(/^user:\w+-hush-image$/.test(login) ? 200 : 401).end("data");
    });
    await once(site.listen(0, "127.0.0.1"), "listening");
    undo(() => site.close().closeAllConnections());
    return { secret_file: join(workspace.dir, "secret"), url: `http://127.0.0.1:${site.address().port}/disk` };
  },
  recordsOnImport: [SERVER, CONTAINER, "images_image_v2.this"],
  withoutImport: [TEMP_URL],
  withoutDeletion: [TEMP_URL],
  steps: [
    {
      name: "sends them, and stores none",
      hcl: configuration(1),
      async check(scene) {
        await expectInCloudOnly(scene, "first-hush");
        expect(await scene.cloud("images_image_v2.this")).toMatchObject({ status: "active", size: 4 });
        expect(await passwordChanges(scene)).toBe(0);
      },
    },
    {
      name: "sends new ones with a new version",
      behind: ({ vars }) => writeFile(vars.secret_file, "second-hush"),
      hcl: configuration(2),
      plans: { [SERVER]: "updated", [CONTAINER]: "updated", [TEMP_URL]: "replaced" },
      async check(scene) {
        await expectInCloudOnly(scene, "second-hush");
        expect(await passwordChanges(scene)).toBe(1);
      },
    },
  ],
};
