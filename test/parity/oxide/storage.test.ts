import { expect, test } from "vitest";
import { diskOf, GIB, invalid, named, names, ok, refused, useRack } from "./client.ts";

const rack = useRack();

test("a disk is whole GiB, and is ready once its create has been answered", async () => {
  await refused(rack.create("diskCreate", diskOf("d", undefined, 1.5 * GIB)), 400, "InvalidValue", "multiple of 1 GiB");
  const { id, state } = await ok(rack.create("diskCreate", diskOf("d")));
  expect(state).toEqual({ state: "creating" });
  expect((await ok(rack.api.diskView({ path: { disk: id } }))).state).toEqual({ state: "detached" });
});

test("a file becomes an image through a disk and a snapshot", async () => {
  const { api, query } = rack;
  const { id } = await ok(
    rack.create("diskCreate", diskOf("upload", { type: "importing_blocks", blockSize: 2048 }, 2 * GIB)),
  );
  const path = { disk: id };
  const write = (offset: number, bytes: number) =>
    api.diskBulkWriteImport({ path, body: { offset, base64EncodedData: Buffer.alloc(bytes, 1).toString("base64") } });
  const finalize = () => api.diskFinalizeImport({ path, body: { snapshotName: "done" } });
  await invalid(write(0, 2048), "import_ready");
  await ok(api.diskBulkWriteImportStart({ path }));
  await ok(write(2048, 512 * 1024));
  await invalid(write(512, 2048), "block size");
  await invalid(write(2 * GIB, 2048), "past the end");
  await invalid(write(0, 514 * 1024), "at most");
  await invalid(finalize(), "importing_from_bulk_writes");
  await invalid(api.diskDelete({ path }), "importing_from_bulk_writes");
  await ok(api.diskBulkWriteImportStop({ path }));
  await ok(finalize());

  const snapshot = await ok(api.snapshotView({ path: { snapshot: "done" }, query }));
  const source = { type: "snapshot", id: snapshot.id };
  const image = await ok(rack.create("imageCreate", named("os", { os: "os", version: "1", source })));
  await ok(api.snapshotDelete({ path: { snapshot: snapshot.id } }));
  await ok(api.diskDelete({ path }));
  const fromImage = (size: number, project = query) =>
    rack.create("diskCreate", diskOf("boot", { type: "image", imageId: image.id }, size), project);
  await invalid(fromImage(GIB), "image size");
  await invalid(fromImage(2 * GIB, { project: "demo" }), "does not belong");

  expect((await ok(api.imagePromote({ path: { image: image.id } }))).projectId).toBeNull();
  expect(names(await ok(api.imageList({})))).toEqual(["os", "tiny"]);
  expect(await ok(fromImage(2 * GIB, { project: "demo" }))).toMatchObject({ blockSize: 2048, imageId: image.id });
  await ok(api.imageDemote({ path: { image: "os" }, query }));
  expect(names(await ok(api.imageList({ query })))).toEqual(["os"]);
});

test("only a distributed disk has snapshots", async () => {
  const disk = await ok(rack.create("diskCreate", diskOf("shared")));
  await ok(rack.create("diskCreate", named("local", { size: GIB, diskBackend: { type: "local" } })));
  await invalid(rack.create("snapshotCreate", named("s", { disk: "local" })), "local storage");
  expect(await ok(rack.create("snapshotCreate", named("s", { disk: "shared" })))).toMatchObject({ diskId: disk.id });
});
