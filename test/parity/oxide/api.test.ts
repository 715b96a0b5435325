import { expect, test } from "vitest";
import { startSimulator } from "../../../src/simulator/index.ts";
import { connect, NEWEST_VERSION, OLDEST_VERSION } from "../../support/oxide-simulator.ts";
import { diskOf, invalid, named, names, ok, refused, useRack } from "./client.ts";

const rack = useRack({ pageSize: 3 });
const { target } = rack;

test("it starts with a user, a project, an image and default pools", async () => {
  expect(await ok(rack.api.currentUserView({}))).toMatchObject({ siloName: "demo", fleetViewer: true });
  expect(names(await ok(rack.api.vpcList({ query: { project: "demo" } })))).toEqual(["default"]);
  expect(names(await ok(rack.api.imageList({})))).toEqual(["tiny"]);
  expect((await ok(rack.api.ipPoolList({}))).items).toMatchObject([
    { ipVersion: "v4", isDefault: true },
    { ipVersion: "v6", isDefault: true },
  ]);
  expect((await ok(rack.api.subnetPoolList({}))).items).toMatchObject([{ name: "default", isDefault: true }]);
});

test("lists are sorted by name or id, and paged until the token is null", async () => {
  const ids = [];
  for (const name of ["d", "b", "e", "a", "c"]) ids.push((await ok(rack.create("diskCreate", diskOf(name)))).id);
  async function pages(query: object, field = "name") {
    const page = await ok(rack.api.diskList({ query }));
    const values = page.items.map((item) => item[field]);
    return page.nextPage === null ? [values] : [values, ...(await pages({ pageToken: page.nextPage }, field))];
  }
  expect(await pages(rack.query)).toEqual([["a", "b", "c"], ["d", "e"], []]);
  expect((await pages({ ...rack.query, sortBy: "name_descending", limit: 2 }))[0]).toEqual(["e", "d"]);
  expect((await pages({ ...rack.query, sortBy: "id_ascending" }, "id")).flat()).toEqual(ids.toSorted());
  await refused(rack.api.diskList({ query: { pageToken: "nonsense" } }), 400, undefined, "pagination token");
});

test("a path takes an id alone, or a name with its parents", async () => {
  const { api, query } = rack;
  const { id } = await ok(api.vpcSubnetView({ path: { subnet: "default" }, query: { ...query, vpc: "default" } }));
  await ok(api.vpcSubnetView({ path: { subnet: id } }));
  await invalid(api.vpcSubnetView({ path: { subnet: id }, query }), "project should not be specified");
  await invalid(api.vpcSubnetView({ path: { subnet: "default" }, query }), "vpc should be specified");
  await refused(api.diskView({ path: { disk: id } }), 404, "ObjectNotFound", `disk with id "${id}"`);
  await refused(api.diskView({ path: { disk: "x" }, query }), 404, "ObjectNotFound", 'disk with name "x"');
});

test.for([
  ["", "at least one"],
  ["a".repeat(64), "at most 63"],
  ["Web", "begin with"],
  ["1a", "begin with"],
  ["a_b", "invalid character"],
  ["a-", "cannot end"],
  ["abcdef01-2345-4678-8abc-def012345678", "UUID"],
])("the name %j is refused", ([name, reason]) =>
  target.badInput(() => refused(rack.create("diskCreate", diskOf(name)), 400, undefined, reason)),
);

test("a name is unique within its parent, and a duplicate is a 400", async () => {
  const name = `aB-${"9".repeat(60)}`;
  await ok(rack.create("diskCreate", diskOf(name)));
  await refused(rack.create("diskCreate", diskOf(name)), 400, "ObjectAlreadyExists", name);
  await ok(rack.create("diskCreate", diskOf(name), { project: "demo" }));
  await refused(rack.api.projectUpdate({ path: rack.query, body: { name: "demo" } }), 400, "ObjectAlreadyExists");
});

test("a wrong token, an unknown version and an unsupported call are refused", async () => {
  const { send } = target.api;
  expect((await send("GET", "me", undefined, { authorization: "Bearer other" })).status).toBe(401);
  const future = await target.badInput(() => send("GET", "me", undefined, { "api-version": "2999010100.0.0" }));
  expect(future.status).toBe(400);
  await refused(rack.api.sledList({}), 501, "NotImplemented", "GET /v1/system/hardware/sleds");
});

test("only the newer API version knows an IP pool's assignment", async () => {
  const view = (version) => target.api.call("GET", "system/ip-pools/default", undefined, { "api-version": version });
  expect(await view(OLDEST_VERSION)).not.toHaveProperty("assignment");
  expect(await view(NEWEST_VERSION)).toHaveProperty("assignment", "silos");
  await ok(rack.api.systemIpPoolCreate({ body: named("services", { assignment: "system_services" }) }));
  expect(names(await ok(rack.api.systemIpPoolList({ query: { assignment: "system_services" } })))).toEqual([
    "services",
  ]);
  expect(names({ items: await target.api.get("system/ip-pools") })).toEqual(["default", "default-v6"]);
});

test("ids follow from the seed", async () => {
  async function idsOf(seed: number) {
    const simulator = await startSimulator({ oxide: { seed } });
    const api = await connect(simulator.env);
    const { id } = await api.post("projects", named("a")).finally(() => simulator.close());
    return [api.projectId, id];
  }
  expect(await idsOf(7)).toEqual(await idsOf(7));
  expect(await idsOf(7)).not.toEqual(await idsOf(8));
  await expect(startSimulator({ oxide: { pageSize: 0 } })).rejects.toThrow("page size");
});
