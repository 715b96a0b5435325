import { decode, ExtData, encode } from "@msgpack/msgpack";
import { expect, test } from "vitest";
import { dataSource, ephemeralResource, provider, resource, string } from "../index.ts";
import { Session } from "../runtime/session.ts";
import { createService } from "./service.ts";
import { Provider } from "./tfplugin6_pb.ts";

const value = (raw) => ({ msgpack: encode(raw) });
const json = (raw) => ({ json: Buffer.from(JSON.stringify(raw)) });
const details = (reply) => reply.diagnostics.map(({ detail }) => detail).join("\n");
const NO_BYTES = new Uint8Array();

async function serviceOf(thing = {}, parts = {}, config = {}) {
  const resources = [resource({ type: "thing", schema: { name: string().default("n") }, ...thing })];
  const configure = async () => ({ client: () => ({}) });
  const definition = provider({ name: "test", schema: { url: string().optional() }, resources, configure, ...parts });
  const service = createService(new Session(definition, { env: {}, log: () => {} }));
  expect(details(await service.configureProvider({ config: value(config) }))).toBe("");
  return service;
}

const planNew = (service) =>
  service.planResourceChange({ typeName: "thing", config: value({}), priorPrivate: NO_BYTES });
const read = (service) =>
  service.readResource({ typeName: "thing", currentState: value({ id: "1" }), private: NO_BYTES });

test("the schema is described only when asked for, and no other call needs that to come first", async () => {
  let described = 0;
  const thing = resource({
    type: "thing",
    schema: {},
    get description() {
      return `Asked ${++described} times.`;
    },
  });
  const service = await serviceOf({}, { resources: [thing] });
  expect([details(await planNew(service)), described]).toEqual(["", 0]);
  const schema = await service.getProviderSchema({});
  expect([schema.serverCapabilities.getProviderSchemaOptional, described]).toEqual([true, 1]);
});

test.each([true, false])(
  "legacy: %s decides the flag, and whether a default makes a field computed",
  async (legacy) => {
    const service = await serviceOf({
      legacy,
      create: async (_, { save }) => save({ id: "1" }),
      read: async () => ({}),
    });
    const plan = await planNew(service);
    const apply = await service.applyResourceChange({ typeName: "thing", plannedState: plan.plannedState });
    expect([plan.legacyTypeSystem, apply.legacyTypeSystem]).toEqual([legacy, legacy]);
    const { attributes } = (await service.getProviderSchema({})).resourceSchemas.thing.block;
    expect(attributes.find(({ name }) => name === "name").computed).toBe(!legacy);
  },
);

test("nothing is deferred: with an unknown setting, a new object is planned and a read is refused", async () => {
  const service = await serviceOf({}, {}, { url: new ExtData(0, Uint8Array.of(0)) });
  expect(decode((await planNew(service)).plannedState.msgpack).name).toBe("n");
  expect(details(await read(service))).toContain("url will only be known after apply");
  const replyFields = Provider.methods.flatMap(({ output }) => output.fields.map(({ name }) => name));
  expect(replyFields).not.toContain("deferred");
});

test.each([
  [new Error("Quota exceeded."), /^Quota exceeded\.$/],
  [new TypeError("x is undefined"), /x is undefined\n\nThis is a fault in the provider/],
  ["a string", /a string\n\nThis is a fault in the provider/],
])("whatever a handler throws becomes a diagnostic: %s", async (thrown, detail) => {
  const fail = () => {
    throw thrown;
  };
  const dataSources = [dataSource({ type: "thing", schema: {}, read: fail })];
  const thing = { plan: fail, validate: fail, read: fail, import: fail, upgrades: [fail] };
  const service = await serviceOf(thing, { dataSources });
  const request = { typeName: "thing", config: value({}), id: "1", version: 0n, rawState: json({}) };
  const calls = ["validateResourceConfig", "importResourceState", "upgradeResourceState", "readDataSource"];
  for (const reply of [planNew(service), read(service), ...calls.map((call) => service[call](request))]) {
    expect(details(await reply)).toMatch(detail);
  }
});

test("an unknown type is named", async () => {
  const reply = await (await serviceOf()).readDataSource({ typeName: "nothing" });
  expect(details(reply)).toBe("This provider has no data source nothing.");
});

test("upgrades run from the stored version on, and a newer version is refused", async () => {
  const append = (step) => (state) => ({ ...state, name: state.name + step });
  const service = await serviceOf({ upgrades: [append("0"), append("1")] });
  const from = (version) => service.upgradeResourceState({ typeName: "thing", version, rawState: json({ name: "v" }) });
  const replies = await Promise.all([0n, 1n, 2n].map(from));
  expect(replies.map(({ state }) => decode(state.msgpack).name)).toEqual(["v01", "v1", "v"]);
  expect(details(await from(3n))).toContain("Use the newer provider");
});

test("a move goes by the source's type alone, since OpenTofu gives its provider as a bare name", async () => {
  const service = await serviceOf({ movedFrom: { older: ({ title }) => ({ name: title }) } });
  const move = (sourceTypeName, sourceProviderAddress) =>
    service.moveResourceState({
      sourceProviderAddress,
      sourceTypeName,
      sourceSchemaVersion: 0n,
      sourceState: json({ title: "converted", name: "kept" }),
      targetTypeName: "thing",
    });
  for (const address of ["other", "example.com/someone/other"]) {
    expect(decode((await move("older", address)).state.msgpack).name).toBe("converted");
    expect(decode((await move("thing", address)).state.msgpack).name).toBe("kept");
  }
  expect(details(await move("constructor"))).toContain("It can be moved from older.");
});

test("a lease is renewed, and closed even after Ctrl-C, without its secret showing", async () => {
  const lease = {
    values: { secret: "hunter2" },
    renewAt: new Date(1000),
    renew: async () => new Date(2000),
    close: () => Promise.reject(new Error("hunter2 is in use.")),
  };
  const schema = { secret: string().computed().sensitive() };
  const ephemeralResources = [ephemeralResource({ type: "token", schema, open: async () => lease })];
  const service = await serviceOf({}, { ephemeralResources });
  const opened = await service.openEphemeralResource({ typeName: "token", config: value({}) });
  const renewed = await service.renewEphemeralResource(opened);
  expect([opened.renewAt.seconds, renewed.renewAt.seconds]).toEqual([1n, 2n]);
  expect(String(opened.private)).not.toContain("hunter2");
  await service.stopProvider({});
  expect(details(await service.closeEphemeralResource(renewed))).toBe("(sensitive) is in use.");
});

test("a data source stops at the timeout that the user sets", async () => {
  const slow = (_, { signal }) => new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)));
  const dataSources = [dataSource({ type: "slow", schema: {}, timeouts: { read: "1h" }, read: slow })];
  const service = await serviceOf({}, { dataSources });
  const reply = await service.readDataSource({ typeName: "slow", config: value({ timeouts: { read: "5ms" } }) });
  expect(details(reply)).toBe("timed out after 5ms");
});
