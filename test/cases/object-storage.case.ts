import { createHash } from "node:crypto";
import { join } from "node:path";
import { expect } from "vitest";
import type { Case } from "../support/case.ts";
import { listing, swiftPath } from "../support/objects/object-storage.ts";

const ODD_NAME = "parts/1 ü?%41#.txt";
const md5 = (text: string) => createHash("md5").update(text).digest("hex");

const shared = `
resource "openstack_objectstorage_container_v1" "archive" {
  name          = "\${var.name}-archive"
  force_destroy = true
}
resource "openstack_objectstorage_object_v1" "copy" {
  container_name = openstack_objectstorage_container_v1.main.name
  name           = "copy"
  copy_from      = "\${openstack_objectstorage_container_v1.main.name}/\${openstack_objectstorage_object_v1.file.name}"
}
resource "openstack_objectstorage_tempurl_v1" "get" {
  container  = openstack_objectstorage_container_v1.main.name
  object     = openstack_objectstorage_object_v1.text.name
  ttl        = 3600
  depends_on = [openstack_objectstorage_account_v1.own]
}
resource "openstack_objectstorage_tempurl_v1" "post" {
  container  = openstack_objectstorage_container_v1.main.name
  object     = "copy"
  method     = "post"
  ttl        = 3600
  key        = "account-secret"
  digest     = "sha256"
  split      = "/v1/"
  regenerate = true
}
`;

const first = `${shared}
resource "openstack_objectstorage_account_v1" "own" {
  metadata = { Temp-Url-Key = "account-secret", Team = "web", Stage = "one" }
}
resource "openstack_objectstorage_container_v1" "main" {
  name               = "\${var.name} é"
  container_read     = ".r:*,.rlistings"
  container_write    = "project:user"
  container_sync_to  = "http://127.0.0.1:1/v1/AUTH_other/mirror"
  container_sync_key = "sync-secret"
  content_type       = "text/plain"
  storage_policy     = "Policy-0"
  metadata           = { Mixed-Case = "grün", dropped = "1" }
}
resource "openstack_objectstorage_container_v1" "versioned" {
  name          = "\${var.name}-versioned"
  versioning    = true
  force_destroy = true
}
resource "openstack_objectstorage_container_v1" "legacy" {
  name = "\${var.name}-legacy"
  versioning_legacy {
    type     = "history"
    location = openstack_objectstorage_container_v1.archive.name
  }
}
resource "openstack_objectstorage_object_v1" "text" {
  container_name      = openstack_objectstorage_container_v1.main.name
  name                = "${ODD_NAME}"
  content             = "first"
  content_type        = "text/x-note"
  content_disposition = "attachment"
  content_encoding    = "identity"
  delete_at           = "2090-01-01T02:00:00+02:00"
  metadata            = { Mixed-Case = "grün", dropped = "1" }
}
resource "openstack_objectstorage_object_v1" "file" {
  container_name      = openstack_objectstorage_container_v1.main.name
  name                = "file.json"
  source              = var.file
  etag                = filemd5(var.file)
  detect_content_type = true
}
resource "openstack_objectstorage_object_v1" "kept" {
  container_name = openstack_objectstorage_container_v1.versioned.name
  name           = "kept"
  content        = "one"
  delete_after   = 86400
}
resource "openstack_objectstorage_object_v1" "joined" {
  container_name  = openstack_objectstorage_container_v1.main.name
  name            = "joined"
  object_manifest = "\${var.name}-versioned/ke"
  depends_on      = [openstack_objectstorage_object_v1.kept]
}
`;

const second = `${shared}
resource "openstack_objectstorage_account_v1" "own" {
  project_id = var.project
  metadata   = { Temp-Url-Key = "account-secret", team = "data" }
}
resource "openstack_objectstorage_container_v1" "main" {
  name           = "\${var.name} é"
  container_read = "project:user, .referrer:*.example.com"
  metadata       = { mixed_case = "blau", added = "2" }
}
resource "openstack_objectstorage_container_v1" "versioned" {
  name          = "\${var.name}-versioned"
  versioning    = true
  force_destroy = true
}
resource "openstack_objectstorage_container_v1" "legacy" {
  name       = "\${var.name}-legacy"
  versioning = true
}
resource "openstack_objectstorage_object_v1" "text" {
  container_name      = openstack_objectstorage_container_v1.main.name
  name                = "${ODD_NAME}"
  content             = "first"
  content_type        = "text/plain"
  content_disposition = "inline"
  metadata            = { Mixed-Case = "blau" }
}
resource "openstack_objectstorage_object_v1" "file" {
  container_name      = openstack_objectstorage_container_v1.main.name
  name                = "file.json"
  source              = var.other_file
  etag                = filemd5(var.other_file)
  detect_content_type = true
}
resource "openstack_objectstorage_object_v1" "kept" {
  container_name = openstack_objectstorage_container_v1.versioned.name
  name           = "kept"
  content        = "two"
}
resource "openstack_objectstorage_object_v1" "joined" {
  container_name  = openstack_objectstorage_container_v1.main.name
  name            = "joined"
  object_manifest = "\${var.name}-versioned/ke"
  metadata        = { a = "1" }
  depends_on      = [openstack_objectstorage_object_v1.kept]
}
`;

/** What Swift has for a resource: its headers, and its data as `text`. */
function reader({ api, state }) {
  return async (name: string, query = "") => {
    const [type, label] = name.split(".");
    const path = type === "account" ? "swift" : swiftPath(state(`objectstorage_${type}_v1.${label}`).id);
    const { headers, text } = await api.send("GET", path + query);
    const decoded = [...headers].map(([key, value]) => [key, Buffer.from(value, "latin1").toString()]);
    return { ...Object.fromEntries(decoded), text };
  };
}

const addresses = (...names: string[]) => names.map((name) => `objectstorage_${name.replace(".", "_v1.")}`);
const updated = (...names: string[]) => Object.fromEntries(addresses(...names).map((address) => [address, "updated"]));
const objects = ["object.text", "object.file", "object.kept"];

export const objectStorage: Case = {
  name: "object storage",
  async setUp({ api, workspace }) {
    // The account outlives the test, and an interrupted run leaves these keys in it.
    const keys = ["temp-url-key", "team", "stage"].map((key) => [`x-remove-account-meta-${key}`, "x"]);
    await api.call("POST", "swift", undefined, Object.fromEntries(keys));
    workspace.write("one.json", "[1]");
    workspace.write("two.json", "[1, 2]");
    return {
      project: api.projectId,
      file: join(workspace.dir, "one.json"),
      other_file: join(workspace.dir, "two.json"),
    };
  },
  leavesOut: { "objectstorage_container_v1.storage_class": "Only Ceph's gateway has storage classes." },
  recordsOnImport: addresses("account.own", "container.archive", "container.versioned", "object.copy", ...objects),
  withoutImport: addresses("tempurl.get", "tempurl.post"),
  withoutDeletion: addresses("account.own", "tempurl.get", "tempurl.post"),
  steps: [
    {
      name: "creates",
      hcl: first,
      async check(scene) {
        const { api, state, vars } = scene;
        const swift = reader(scene);
        expect(await swift("account")).toMatchObject({ "x-account-meta-team": "web", "x-account-meta-stage": "one" });
        const account = state("objectstorage_account_v1.own");
        expect(account).toMatchObject({ project_id: api.projectId, headers: { "X-Account-Meta-Team": "web" } });
        expect(JSON.stringify(account.headers)).not.toContain("account-secret");

        expect(await swift("container.main")).toMatchObject({
          "x-container-read": ".r:*,.rlistings",
          "x-container-write": "project:user",
          "x-container-sync-to": "http://127.0.0.1:1/v1/AUTH_other/mirror",
          "x-container-sync-key": "sync-secret",
          "x-container-meta-mixed-case": "grün",
        });
        expect(await swift("container.versioned")).toMatchObject({ "x-versions-enabled": "True" });
        expect(await swift("container.legacy")).toMatchObject({ "x-history-location": `${vars.name}-archive` });
        const names = (await listing(api, `${vars.name} é`)).map(({ name }) => name);
        expect(names).toEqual(["copy", "file.json", "joined", ODD_NAME]);

        const text = await swift("object.text");
        expect(text).toMatchObject({
          text: "first",
          "content-type": "text/x-note",
          "content-disposition": "attachment",
          "content-encoding": "identity",
          "x-delete-at": "3786912000",
          "x-object-meta-mixed-case": "grün",
        });
        expect(text).not.toHaveProperty("cache-control");
        expect(state("objectstorage_object_v1.text")).toMatchObject({ etag: md5("first"), content_length: 5 });
        expect(await swift("object.file")).toMatchObject({ text: "[1]", "content-type": "application/json" });
        expect(await swift("object.copy")).toMatchObject({ text: "[1]", "content-type": "application/json" });
        expect((await swift("object.joined")).text).toBe("one");
        const kept = await swift("object.kept", "?symlink=get");
        expect(kept["x-delete-at"] - kept["x-timestamp"]).toBeCloseTo(86400, -2);
        expect(Date.parse(state("objectstorage_object_v1.kept").delete_at)).toBe(kept["x-delete-at"] * 1000);

        const [get, post] = ["get", "post"].map((name) => state(`objectstorage_tempurl_v1.${name}`).url);
        expect(await (await fetch(get)).text()).toBe("first");
        expect((await fetch(get, { method: "DELETE" })).status).toBe(401);
        expect((await fetch(post, { method: "POST" })).status).toBe(202);
      },
    },
    {
      name: "updates in place, and keeps what others have set",
      async behind({ api, state }) {
        const { id } = state("objectstorage_container_v1.main");
        await api.call("POST", swiftPath(id), undefined, { "x-container-meta-theirs": "1" });
        const theirs = { "x-object-meta-theirs": "1", "cache-control": "max-age=60" };
        await api.call("POST", swiftPath(`${id}/file.json`), undefined, theirs);
      },
      hcl: second,
      plans: updated("account.own", "container.main", "container.legacy", "object.joined", ...objects),
      async check(scene) {
        const { api, vars } = scene;
        const swift = reader(scene);
        const named = (headers: object, pattern: RegExp) =>
          Object.fromEntries(Object.entries(headers).filter(([name]) => pattern.test(name)));
        expect(named(await swift("account"), /-meta-(team|stage)/)).toEqual({ "x-account-meta-team": "data" });
        expect(named(await swift("container.main"), /-(meta|read|write|sync)/)).toEqual({
          "x-container-read": "project:user,.r:.example.com",
          "x-container-meta-mixed-case": "blau",
          "x-container-meta-added": "2",
          "x-container-meta-theirs": "1",
        });
        expect(named(await swift("container.legacy"), /versions|history/)).toEqual({ "x-versions-enabled": "True" });
        expect(named(await swift("object.text"), /text|-(type|disposition|encoding|meta|delete)/)).toEqual({
          text: "first",
          "content-type": "text/plain",
          "content-disposition": "inline",
          "content-encoding": "identity",
          "x-object-meta-mixed-case": "blau",
        });
        expect(await swift("object.file")).toMatchObject({
          text: "[1, 2]",
          "x-object-meta-theirs": "1",
          "cache-control": "max-age=60",
        });
        expect((await swift("object.kept")).text).toBe("two");
        expect(await swift("object.kept", "?symlink=get")).not.toHaveProperty("x-delete-at");
        expect(await listing(api, `${vars.name}-versioned`, "&versions")).toHaveLength(2);
        expect(await swift("object.joined")).toMatchObject({ text: "two", "x-object-meta-a": "1" });
      },
    },
    {
      name: "undoes drift",
      async behind({ api, state }) {
        const { id } = state("objectstorage_container_v1.main");
        const drift = { "x-remove-container-meta-theirs": "x", "x-container-read": ".r:*" };
        await api.call("POST", swiftPath(id), undefined, drift);
        await api.call("PUT", swiftPath(`${id}/file.json`), "other data");
      },
      plans: updated("container.main", "object.file"),
      async check(scene) {
        const swift = reader(scene);
        expect(await swift("container.main")).toMatchObject({ "x-container-read": "project:user,.r:.example.com" });
        expect((await swift("object.file")).text).toBe("[1, 2]");
      },
    },
  ],
};
