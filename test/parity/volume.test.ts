import { expect, test } from "vitest";
import { make, NO_SUCH_ID, refused, settles, succeeds, tinyImageId, uniqueName, useTarget } from "./target.ts";

const { demo, admin } = useTarget();

async function makeVolume(fields: object) {
  const created = await make(demo.volume, "/volumes", "volume", { name: uniqueName(), ...fields }, 202);
  return settles(demo.volume, `/volumes/${created.id}`, { status: "available" });
}

test.for([
  [{ size: 0 }, 400, "badRequest", "0 is less than the minimum of 1"],
  [{ size: 1, availability_zone: "x" }, 400, "badRequest", "Availability zone 'x' is invalid."],
  [{ size: 1, imageRef: NO_SUCH_ID }, 400, "badRequest", "Invalid image identifier"],
  [{ size: 1, multiattach: true }, 400, "badRequest", "multiattach parameter has been removed"],
  [{ size: 1, volume_type: "x" }, 404, "itemNotFound", "Volume type with name x could not be found."],
  [{ snapshot_id: NO_SUCH_ID }, 404, "itemNotFound", "Snapshot"],
  [{ size: 1, consistencygroup_id: NO_SUCH_ID }, 404, "itemNotFound", "could not be found"],
  [{ size: 99_999_999 }, 413, "overLimit", "exceeds allowed gigabytes quota"],
] as const)("a new volume with %j is refused", ([volume, status, type, message]) =>
  refused(demo.volume.post("/volumes", { volume }), status, type, message),
);

test("copies take over size and image, and a snapshot holds its volume", async () => {
  const imageRef = await tinyImageId(demo);
  const inherited = {
    size: 2,
    bootable: "true",
    volume_type: "__DEFAULT__",
    volume_image_metadata: { image_id: imageRef },
  };
  const source = await makeVolume({ size: 2, imageRef });
  expect(source).toMatchObject(inherited);
  expect(await makeVolume({ source_volid: source.id })).toMatchObject({ ...inherited, source_volid: source.id });
  await refused(
    demo.volume.post("/volumes", { volume: { source_volid: source.id, size: 1 } }),
    400,
    "badRequest",
    "cannot be smaller",
  );

  const snapshot = await make(demo.volume, "/snapshots", "snapshot", { volume_id: source.id }, 202);
  await settles(demo.volume, `/snapshots/${snapshot.id}`, { status: "available" });
  expect(await makeVolume({ snapshot_id: snapshot.id })).toMatchObject({ ...inherited, snapshot_id: snapshot.id });
  await refused(demo.volume.delete(`/volumes/${source.id}`), 400, "badRequest", "have snapshots");
});

test("an update replaces metadata, and lists filter by it", async () => {
  const mark = uniqueName();
  const { id } = await makeVolume({ size: 1, metadata: { old: "1" } });
  expect((await succeeds(demo.volume.put(`/volumes/${id}`, { volume: { metadata: { mark } } }))).metadata).toEqual({
    mark,
  });
  const query = new URLSearchParams({ metadata: `{'mark': '${mark}'}` });
  expect(await succeeds(demo.volume.get(`/volumes/detail?${query}`))).toMatchObject([{ id }]);
  expect(await succeeds(admin.volume.get(`/volumes/detail?${query}`))).toEqual([]);
  expect(await succeeds(admin.volume.get(`/volumes/detail?${query}&all_tenants=1`))).toMatchObject([{ id }]);
});

test("a volume only grows, and takes multiattach from its type", async () => {
  const fields = { name: uniqueName(), extra_specs: { multiattach: "<is> True" } };
  await refused(demo.volume.post("/types", { volume_type: fields }), 403, "forbidden");
  const type = await make(admin.volume, "/types", "volume_type", fields, 200);
  const path = `/volumes/${(await makeVolume({ size: 1 })).id}`;
  const act = (action: object) => demo.volume.post(`${path}/action`, action);
  await refused(act({ "os-extend": { new_size: 1 } }), 400, "badRequest", "must be greater than current size");
  await succeeds(act({ "os-retype": { new_type: type.name } }), 202);
  await settles(demo.volume, path, { status: "available", volume_type: type.name, multiattach: true });
  await refused(admin.volume.delete(`/types/${type.id}`), 400, "badRequest", "still in use");
});
