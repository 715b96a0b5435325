import { expect, onTestFinished, test } from "vitest";
import { onLab, uniqueName } from "../../support/target.ts";
import { NOTHING, planEdit, useBench } from "./compute-bench.ts";

const bench = useBench();
const { target } = bench;
const onSimulator = test.runIf(!onLab);
const SNAPSHOT = "openstack_compute_instance_snapshot_v2";

async function prepare(serverArguments = {}, provider = bench.provider) {
  const server = await bench.boot(serverArguments);
  const config = { instance_id: server.state.id, name: uniqueName() };
  return { server, config, snapshot: bench.resource(SNAPSHOT, provider) };
}

const imagesOf = ({ name }) => target.api.get(`image/images?name=${name}`);

test("the image outlives its server and an edit of its properties, and only another server replaces it", async () => {
  const { server, config, snapshot } = await prepare();
  const { id } = await snapshot.apply(config);
  await server.destroy();
  await target.api.call("PATCH", `image/images/${id}`, [{ op: "replace", path: "/instance_uuid", value: "other" }], {
    "content-type": "application/openstack-images-v2.1-json-patch",
  });
  expect(await snapshot.plan()).toMatchObject(NOTHING);
  expect(await planEdit(snapshot, { instance_id: "other" })).toMatchObject({ replacedBy: ["instance_id"] });
  await snapshot.destroy();
  expect(await imagesOf(config)).toEqual([]);
});

test("two snapshots of one server take turns", async () => {
  const { config, snapshot } = await prepare();
  await Promise.all([snapshot.apply(config), bench.resource(SNAPSHOT).apply(config)]);
  expect(await imagesOf(config)).toMatchObject([{ status: "active" }, { status: "active" }]);
});

test("a server that boots from a volume is refused, and nothing is made", async () => {
  const { config, snapshot } = await prepare({ image_name: null, block_device: [bench.bootDisk()] });
  await expect(snapshot.apply(config)).rejects.toThrow(/boots from a volume.*\[at instance_id\]/);
  if (!onLab) {
    bench.rewrite(/^GET servers\/ID$/, ({ server }) => Object.assign(server, { image: { id: bench.tiny.id } }));
    await expect(snapshot.apply(config)).rejects.toThrow(/boots from a volume.*\[at instance_id\]/);
  }
  expect(snapshot.state).toBeNull();
  expect(await imagesOf(config)).toEqual([]);
});

test("only a snapshot of a local disk is imported", async () => {
  const snapshot = bench.provider.resource(SNAPSHOT);
  await expect(snapshot.import(bench.tiny.id)).rejects.toThrow("is not a snapshot of a server");
  const { id } = await target.api.post("image/images", { name: uniqueName(), block_device_mapping: "[]" });
  onTestFinished(() => target.api.remove(`image/images/${id}`));
  await expect(snapshot.import(id)).rejects.toThrow("does not manage the volume snapshots");
});

onSimulator("wait_for_shutoff writes nothing until the server is off", async () => {
  const { config, snapshot } = await prepare();
  let looks = 0;
  bench.rewrite(/^GET servers\/ID$/, ({ server }) => {
    if (++looks === 4) server.status = "SHUTOFF";
  });
  const looksAtWrite = [];
  bench.intercept(({ url }) => void (url.endsWith("/action") && looksAtWrite.push(looks)));
  await snapshot.apply({ ...config, wait_for_shutoff: true });
  expect(looksAtWrite).toEqual([4]);
});

onSimulator("wait_for_shutoff gives up on a server in error", async () => {
  const { config, snapshot } = await prepare();
  await target.admin.act(config.instance_id, { "os-resetState": { state: "error" } }, "ERROR");
  await expect(snapshot.apply({ ...config, wait_for_shutoff: true })).rejects.toThrow("did not shut itself off");
});

onSimulator("an interrupted snapshot is in state", async () => {
  const provider = await bench.connect();
  const { config, snapshot } = await prepare({}, provider);
  const stop = bench.intercept(({ url }) => void (url.endsWith("/action") && provider.session.stop()));
  await expect(snapshot.apply(config)).rejects.toThrow();
  stop();
  expect(await imagesOf(config)).toMatchObject([{ id: snapshot.state.id }]);
  await target.api.remove(`image/images/${snapshot.state.id}`);
  snapshot.state = null;
});

onSimulator.each(["killed", "deleted"])("an image that ends as %s fails the snapshot", async (status) => {
  const { config, snapshot } = await prepare();
  bench.rewrite(/^GET images\/ID$/, (image) => Object.assign(image, { status }));
  await expect(snapshot.apply(config)).rejects.toThrow("did not complete image");
});

onSimulator("a Nova that would not return the image's id is refused", async () => {
  const { config, snapshot } = await prepare({}, await bench.connect({ OS_COMPUTE_API_VERSION: "2.44" }));
  await expect(snapshot.apply(config)).rejects.toThrow("needs compute microversion 2.45");
  expect(await imagesOf(config)).toEqual([]);
});
