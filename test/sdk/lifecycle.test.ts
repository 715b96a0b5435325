// What the SDK makes true of every resource type, whatever its handlers do.
import { describe, expect, test } from "vitest";
import { blockList, Dynamic, dynamic, int, list, object, string, UNKNOWN } from "../../src/sdk/index.ts";
import { thing } from "./thing.ts";
import { untilAborted } from "./yard.ts";

const fail = async () => {
  throw new Error("The cloud says no.");
};
const createThen = (next) => async (cloud, creation) => {
  cloud.set("id-1", {});
  creation.save({ id: "id-1" });
  await next(creation);
};

describe("the id reaches state", () => {
  test.each([
    ["a later step fails", { create: createThen(fail) }, "The cloud says no."],
    ["the read after it fails", { read: fail }, "The cloud says no."],
    ["the read after it finds nothing", { read: async () => null }, "gone when it was read back"],
    ["the reply does not fit the schema", { read: async () => ({ size: "big" }) }, "size is not of type number"],
    [
      "the reply has a misspelt field",
      { read: async () => ({ seize: 1 }) },
      '"seize" was reported, but is not declared',
    ],
    ["a saved value does not fit the schema", { create: createThen(({ save }) => save({ size: "big" })) }, "size is"],
    ["JSON cannot hold the memory", { create: createThen(({ memory }) => (memory.n = 1n)) }, "memory"],
    ["the handler has a bug", { create: createThen(() => null.name) }, "a fault in the provider"],
    [
      "time runs out",
      { timeouts: { create: "5ms" }, create: createThen(({ signal }) => untilAborted(signal)) },
      "timed out after 5ms",
    ],
  ])("when %s, with no unknown left", async (_, overrides, message) => {
    const { it } = await thing({ ...overrides, schema: { status: string().computed() } });
    await expect(it.apply({ name: "a" })).rejects.toThrow(message);
    expect(it.state).toMatchObject({ id: "id-1", name: "a", size: null, status: null });
  });

  test("on Ctrl-C, after which nothing new is started", async () => {
    const { it, session, calls } = await thing({
      create: createThen(({ signal }) => Promise.all([untilAborted(signal), session.stop()])),
    });
    await expect(it.apply({})).rejects.toThrow("stopped");
    await expect(it.destroy()).rejects.toThrow("stopped");
    expect([it.state.id, calls]).toEqual(["id-1", []]);
  });

  test.each([
    [fail, "The cloud says no."],
    [async () => {}, "create returned without saving an id"],
  ])("and nothing does without one: %#", async (create, message) => {
    const { it } = await thing({ create });
    await expect(it.apply({})).rejects.toThrow(message);
    expect(it.state).toBeNull();
  });
});

describe("a half-done update records what was done", () => {
  test("by reading the object, even after Ctrl-C", async () => {
    const { it, session } = await thing({
      async update(cloud, { values, signal }) {
        cloud.get("id-1").name = values.name;
        session.stop();
        signal.throwIfAborted();
      },
    });
    await it.apply({ name: "a", size: 1 });
    await expect(it.apply({ name: "b", size: 2 })).rejects.toThrow("stopped");
    expect(it.state).toEqual({ id: "id-1", name: "b", size: 1 });
  });

  test("from what was saved, if the object cannot be read", async () => {
    const { it } = await thing({
      async update(cloud, { values, save }) {
        save({ name: values.name });
        cloud.get = fail;
        await fail();
      },
    });
    await it.apply({ name: "a", size: 1 });
    await expect(it.apply({ name: "b", size: 2 })).rejects.toThrow("The cloud says no.");
    expect(it.state).toEqual({ id: "id-1", name: "b", size: 1 });
  });
});

describe("gone", () => {
  test("on read means dropped from state, and planned again", async () => {
    const { it, cloud } = await thing();
    await it.apply({});
    cloud.clear();
    expect((await it.plan()).action).toBe("create");
  });

  test("on delete means success", async () => {
    const { it, cloud } = await thing();
    await it.apply({});
    cloud.clear();
    await it.destroy();
    expect(it.state).toBeNull();
  });

  test("is never concluded from a failure, or from a read that returns nothing at all", async () => {
    const { it, cloud } = await thing({ delete: fail, read: (cloud) => cloud.get("id-1") });
    await it.apply({ name: "a" });
    cloud.clear();
    expect(await it.refresh()).toMatchObject({ name: "a" });
    cloud.get = fail;
    await expect(it.refresh()).rejects.toThrow('Could not read thing "a" (id-1): The cloud says no.');
    await expect(it.destroy()).rejects.toThrow('Could not delete thing "a" (id-1)');
    expect(it.state.id).toBe("id-1");
  });
});

describe("private state records where an object lives", () => {
  test("so one that is missing elsewhere is an error on read and on delete", async () => {
    const { it, cloud, site, calls } = await thing();
    await it.apply({});
    site.region = "south";
    cloud.clear();
    const message = /last seen in a real cloud \(region north\).*pointed at a real cloud \(region south\)/;
    await expect(it.refresh()).rejects.toThrow(message);
    await expect(it.destroy()).rejects.toThrow(message);
    expect(calls).toEqual(["create"]);
    site.region = "north";
    expect(await it.refresh()).toBeNull();
  });

  test("so the simulator and a real cloud never drop each other's objects", async () => {
    for (const simulated of [false, true]) {
      const { it, cloud, site } = await thing({}, { region: "north", simulated });
      await it.apply({});
      site.simulated = !simulated;
      cloud.clear();
      await expect(it.refresh()).rejects.toThrow("the simulator");
      await expect(it.destroy()).rejects.toThrow("the simulator");
      expect(it.state.id).toBe("id-1");
    }
  });

  test("inherited state counts as a real cloud's, and gets its record at the first read", async () => {
    const { it, cloud, site } = await thing({}, { region: "north", simulated: true });
    cloud.set("id-1", {});
    await it.inherit({ id: "id-1" });
    await expect(it.refresh()).rejects.toThrow("This state describes a real cloud");
    site.simulated = false;
    await it.refresh();
    site.region = "south";
    cloud.clear();
    await expect(it.refresh()).rejects.toThrow("region north");
  });

  test("beside the resource's memory and what another provider stored", async () => {
    const seen = [];
    const { it } = await thing({
      async read(_, { memory }) {
        seen.push(memory.reads);
        memory.reads = seen.length;
        return {};
      },
    });
    await it.inherit({ id: "id-1" });
    it.private = Buffer.from('{"schema_version":"1"}');
    await it.refresh();
    await it.refresh();
    expect(seen).toEqual([undefined, 1]);
    expect(JSON.parse(it.private)).toMatchObject({ schema_version: "1", freehold: { place: { region: "north" } } });
  });
});

describe("values", () => {
  test("that a reply lacks keep their value", async () => {
    const { it, cloud } = await thing();
    await it.apply({ name: "a", size: 1 });
    cloud.set("id-1", { size: 2 });
    expect(await it.refresh()).toEqual({ id: "id-1", name: "a", size: 2 });
  });

  test("are compared by meaning, and keep the user's spelling", async () => {
    const name = string().comparedAs((text) => text.toLowerCase());
    const { it, cloud } = await thing({ schema: { name: name.optional().replaces() } });
    await it.apply({ name: "Web" });
    cloud.set("id-1", { name: "web" });
    expect(await it.plan({ name: "WEB" })).toMatchObject({ action: "none", planned: { name: "Web" } });
    expect(await it.plan({ name: "db" })).toMatchObject({ action: "replace", replacedBy: ["name"] });
  });

  test("that are blank stay as the user wrote them, whichever blank the cloud returns", async () => {
    const { it } = await thing({
      schema: { words: list(string()).optional() },
      read: async () => ({ name: "", words: null }),
    });
    expect(await it.apply({ words: [] })).toMatchObject({ name: null, words: [] });
  });

  test("that are computed survive an update, unless they derive from what changes", async () => {
    const { it } = await thing({
      schema: { cost: int().computed(), born: int().computed() },
      derived: { cost: ["size"] },
      read: async () => ({ cost: 5, born: 1999 }),
    });
    await it.apply({ size: 1 });
    expect((await it.plan({ size: 1, name: "b" })).planned).toMatchObject({ cost: 5, born: 1999 });
    expect((await it.plan({ size: 2 })).planned).toMatchObject({ cost: UNKNOWN, born: 1999 });
  });

  test("that are write-only are planned as null, reach the handler and are never stored", async () => {
    const { it } = await thing({
      schema: { key: string().optional().writeOnly() },
      create: createThen(({ config, save }) => {
        save({ key: config.key, size: config.key.length });
        return fail();
      }),
    });
    expect((await it.plan({ key: "hunter2" })).planned.key).toBeNull();
    await expect(it.apply({ key: "hunter2" })).rejects.toThrow("The cloud says no.");
    expect(it.state).toMatchObject({ key: null, size: 7 });
  });

  test("that a handler edits in place touch neither the prior state nor a default", async () => {
    const { it } = await thing({
      schema: { words: list(string()).default(["a"]), nic: blockList("", { mtu: int().optional() }) },
      create: createThen(({ values }) => values.words.push("b")),
      plan({ prior, planned, changes, replace }) {
        if (prior) planned.nic[0].mtu = 9000;
        else planned.words.push("c");
        if (changes("nic")) replace("nic");
      },
    });
    await it.apply({ nic: [{}] });
    expect(await it.plan()).toMatchObject({ replacedBy: ["nic"], planned: { words: ["a"] } });
  });
});

describe("an import", () => {
  test("plans nothing, and only its first read is told of it", async () => {
    const flags = [];
    const { it } = await thing({
      schema: { zone: string().default("a").replaces() },
      import: (id) => ({ id: id.split("/")[1] }),
      async read(_, { imported }) {
        flags.push(imported);
        return { name: "found" };
      },
    });
    expect(await it.import("parent/id-1")).toMatchObject({ id: "id-1", zone: "a" });
    expect((await it.plan({ name: "found" })).action).toBe("none");
    expect(flags).toEqual([true, false]);
    await expect(it.import(" ")).rejects.toThrow("The import id is empty.");
  });

  test("takes a blank for an optional field that is not set, and never replaces over one", async () => {
    const note = string().optional().replaces();
    const { it, cloud } = await thing({
      schema: { name: string().required(), note, nic: blockList("", { note }) },
    });
    cloud.set("id-1", { name: "", size: 0, note: "", nic: [{ note: "" }] });
    await it.import("id-1");
    const config = { name: "", size: 0, nic: [{}] };
    expect((await it.plan(config)).action).toBe("none");
    expect((await it.plan({ ...config, note: "" })).action).toBe("update");
  });

  test("records what the cloud cannot return by an update that calls nothing; only an edit replaces", async () => {
    const { it, cloud, calls } = await thing({ schema: { seed: string().optional().unreadable().replaces() } });
    cloud.set("id-1", {});
    await it.import("id-1");
    expect(await it.plan({ seed: "a" })).toMatchObject({ action: "update", warnings: [expect.stringMatching(/seed/)] });
    await it.apply({ seed: "a" });
    expect([it.state.seed, calls]).toEqual(["a", []]);
    expect((await it.plan({ seed: "b" })).action).toBe("replace");
  });
});

describe("timeouts", () => {
  test("that the user sets come before the defaults, and editing them calls nothing", async () => {
    const { it, calls } = await thing({ timeouts: { delete: "1h" }, delete: (_, { signal }) => untilAborted(signal) });
    await it.apply({});
    await it.apply({ timeouts: { delete: "5ms" } });
    await expect(it.destroy()).rejects.toThrow("timed out after 5ms");
    expect(calls).toEqual(["create"]);
  });

  test("longer than a timer can count do not fire at once", async () => {
    const pause = () => new Promise((resolve) => setTimeout(resolve, 5));
    const { it } = await thing({
      timeouts: { create: "9999h" },
      create: createThen(({ signal }) => Promise.race([pause(), untilAborted(signal)])),
    });
    expect((await it.apply({})).id).toBe("id-1");
  });

  test("that inherited state lacks are no change", async () => {
    const { it, cloud } = await thing({ legacy: true, timeouts: { create: "1m" } });
    cloud.set("id-1", {});
    await it.inherit({ id: "id-1" });
    expect((await it.plan({ timeouts: { create: "5m" } })).action).toBe("none");
  });
});

test("an error shows no secret, however it is held or quoted", async () => {
  const { it } = await thing({
    schema: {
      name: string().optional().sensitive(),
      login: object({ key: string().optional().writeOnly() }).optional(),
      extra: dynamic().optional().sensitive(),
    },
    async create(_, { config }) {
      throw new Error(JSON.stringify([config.name, config.login.key, config.extra.value[0]]));
    },
  });
  const config = { name: "open", login: { key: 'open "sesame"' }, extra: new Dynamic(["list", "string"], ["hidden"]) };
  const error = await it.apply(config).catch(({ message }) => message);
  expect(error).toBe('Could not create thing "(sensitive)": ["(sensitive)","(sensitive)","(sensitive)"]');
});
