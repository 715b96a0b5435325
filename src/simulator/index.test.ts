import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { logIn } from "../../test/parity/session.ts";
import { refused, settles, succeeds, tinyImageId } from "../../test/parity/target.ts";
import { type SimulatorOptions, startSimulator } from "./index.ts";

async function start(openstack?: SimulatorOptions["openstack"]) {
  const simulator = await startSimulator({ openstack });
  onTestFinished(() => simulator.close());
  return { simulator, demo: await logIn(simulator.env), admin: await logIn(simulator.adminEnv) };
}

test("seeded objects have the same ids in every run", async () => {
  async function seededIds() {
    const { demo } = await start();
    const [network] = await succeeds(demo.network.get("/networks"));
    const [group] = await succeeds(demo.network.get("/security-groups"));
    return [demo.userId, demo.projectId, await tinyImageId(demo), network.id, network.subnets, group.id];
  }
  expect(await seededIds()).toEqual(await seededIds());
});

test("an unsupported call is a 501 that names it", async () => {
  const { simulator, demo } = await start();
  await refused(demo.network.post("/log/logs", {}), 501, "HTTPNotImplemented", "POST /network/v2.0/log/logs");
  await refused(demo.compute.get("/os-migrations"), 501, "notImplemented", "GET /compute/v2.1/os-migrations");
  const elsewhere = await fetch(`${simulator.url}/baremetal/v1/nodes`);
  expect([elsewhere.status, await elsewhere.text()]).toEqual([501, expect.stringContaining("GET /baremetal/v1/nodes")]);
});

test("one set of variables reaches every cloud and the control API", async () => {
  const { simulator } = await start();
  const { OXIDE_HOST, OXIDE_TOKEN, FREEHOLD_SIM_URL } = simulator.env;
  await fetch(`${OXIDE_HOST}/v1/me`, { headers: { authorization: `Bearer ${OXIDE_TOKEN}` } });
  await fetch(`${FREEHOLD_SIM_URL}/freehold/oxide/instances/none/slots`);
  await fetch(`${FREEHOLD_SIM_URL}/freehold/oxide/disks`);
  expect(simulator.requests.slice(-3).map(({ service, status }) => [service, status])).toEqual([
    ["oxide", 200],
    ["freehold", 404],
    ["freehold", 501],
  ]);
});

test("a body that is too large, too deep or not JSON is refused", async () => {
  const { demo } = await start();
  const send = (text: string) => demo.network.post("/networks", Buffer.from(text));
  await refused(send(`${"[".repeat(100_000)}${"]".repeat(100_000)}`), 400, "HTTPBadRequest", "more than 32 levels");
  await refused(send("{"), 400, "HTTPBadRequest", "Body contains invalid data");
  await refused(send(`"${"x".repeat(2 ** 20)}"`), 413, "HTTPRequestEntityTooLarge", "larger than 1048576 bytes");
});

test("an interceptor answers until it is removed, and the log has both requests", async () => {
  const { simulator, demo } = await start();
  const remove = simulator.intercept(() => new Response(null, { status: 503 }));
  await demo.compute.at("2.60").get("/limits");
  remove();
  await demo.network.get("/ports?name=a");
  expect(simulator.requests.slice(-2)).toEqual([
    { service: "compute", method: "GET", path: "/compute/v2.1/limits", status: 503, microversion: "2.60" },
    { service: "network", method: "GET", path: "/network/v2.0/ports?name=a", status: 200 },
  ]);
});

describe("options", () => {
  test("an older cloud refuses newer microversions", async () => {
    const { demo } = await start({ maxMicroversion: { compute: "2.9", volume: "3.10" } });
    expect((await succeeds(demo.compute.get(""))).version).toBe("2.9");
    await refused(demo.compute.at("2.10").get("/limits"), 406, "computeFault", "maximum is 2.9");
    await refused(demo.volume.at("3.42").get("/limits"), 406, "computeFault", "maximum is 3.10");
  });

  test("a missing extension takes its attributes and paths with it", async () => {
    const { demo } = await start({ withoutExtensions: ["qos", "standard-attr-tag"] });
    const network = await succeeds(demo.network.post("/networks", { network: {} }), 201);
    expect(network).not.toHaveProperty("qos_policy_id");
    expect(network).not.toHaveProperty("tags");
    await refused(
      demo.network.post("/networks", { network: { qos_policy_id: null } }),
      400,
      "HTTPBadRequest",
      "Unrecognized",
    );
    await refused(demo.network.get("/qos/policies"), 404, "HTTPNotFound");
    await refused(demo.network.put(`/networks/${network.id}/tags`, { tags: [] }), 404, "HTTPNotFound");
  });

  test("the page size caps every list", async () => {
    const { demo } = await start({ pageSize: 1 });
    await demo.network.post("/networks", { network: {} });
    expect((await demo.network.get("/networks")).body).toMatchObject({
      networks: [{}],
      networks_links: [{ rel: "next" }, {}],
    });
    expect((await demo.compute.get("/flavors?limit=3")).body).toMatchObject({
      flavors: [{}],
      flavors_links: [{ rel: "next" }],
    });
  });

  test("each region holds its own objects", async () => {
    const { simulator, demo } = await start({ regions: ["North", "South"] });
    const south = await logIn({ ...simulator.env, OS_REGION_NAME: "South" });
    const { id } = await succeeds(south.network.post("/networks", { network: {} }), 201);
    await succeeds(south.network.get(`/networks/${id}`));
    await refused(demo.network.get(`/networks/${id}`), 404, "NetworkNotFound");
  });

  test.for([
    [{ pageSize: 0 }, "page size"],
    [{ regions: [] }, "at least one region"],
    [{ withoutExtensions: ["nonesuch"] }, 'no Neutron extension "nonesuch"'],
    [{ maxMicroversion: { compute: "3.0" } }, "between 2.1 and 2.100"],
  ] as const)("%j is refused", ([openstack, message]) =>
    expect(startSimulator({ openstack })).rejects.toThrow(message),
  );
});

test("an admin's quotas bind the project", async () => {
  const { demo, admin } = await start();
  const limit = { quota_set: { instances: 0 } };
  await refused(demo.compute.put(`/os-quota-sets/${demo.projectId}`, limit), 403, "forbidden");
  await succeeds(admin.compute.put(`/os-quota-sets/${demo.projectId}`, limit));
  await succeeds(admin.volume.put(`/os-quota-sets/${demo.projectId}`, { quota_set: { volumes: 0 } }));
  await succeeds(admin.network.put(`/quotas/${demo.projectId}`, { quota: { network: 1 } }));
  const server = { name: "a", flavorRef: "1", imageRef: await tinyImageId(demo) };
  await refused(demo.compute.post("/servers", { server }), 403, "forbidden", "Quota exceeded for instances");
  await refused(demo.volume.post("/volumes", { volume: { size: 1 } }), 413, "overLimit", "VolumeLimitExceeded");
  await refused(demo.network.post("/networks", { networks: [{}, {}] }), 409, "OverQuota", "['network']");
  await succeeds(demo.network.post("/networks", { network: {} }), 201);
});

test("an import follows a redirect on loopback, and reports a failed download", async () => {
  const { demo } = await start();
  const web = createServer(({ url }, response) => {
    if (url === "/moved") response.writeHead(302, { Location: "/disk" }).end();
    else response.writeHead(url === "/disk" ? 200 : 404).end("disk");
  });
  await new Promise<void>((resolve) => web.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void web.close());
  async function importFrom(path: string, outcome: object) {
    const { id } = await succeeds(demo.image.post("/images", { disk_format: "raw", container_format: "bare" }), 201);
    const uri = `http://127.0.0.1:${(web.address() as AddressInfo).port}${path}`;
    await succeeds(demo.image.post(`/images/${id}/import`, { method: { name: "web-download", uri } }), 202);
    await settles(demo.image, `/images/${id}`, outcome);
  }
  await importFrom("/moved", { status: "active", size: 4 });
  await importFrom("/missing", { status: "queued", os_glance_failed_import: "file" });
});
