import { text } from "node:stream/consumers";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { urlOf } from "../../../http/paths.ts";
import { failureOf, serve } from "../../../http/testing/servers.ts";
import { fakeCloud, images, networks, own } from "./testing/fake-cloud.ts";

const collection = "/neutron/v2.0/networks";
const one = `${collection}/n`;
const neutron = (type: string, message: string) => ({ NeutronError: { type, message } });
const stock = "The resource could not be found.";

describe("a 404", () => {
  const answering = async (body, headers) =>
    (await fakeCloud({ [`GET ${one}`]: [404, body, headers], [`DELETE ${one}`]: [404, body, headers] })).open();

  test.each([
    [neutron("NetworkNotFound", "Network n could not be found."), {}],
    [{ itemNotFound: { code: 404, message: "Instance n could not be found." } }, {}],
    [{ error: { code: 404, title: "Not Found", message: "Could not find project: n." } }, {}],
    [{ message: "No image found with ID n<br /><br />\n", code: "404 Not Found" }, own],
    [`404 Not Found\n\n${stock}\n\n No image found with ID n`, own],
  ])("with %j means gone", async (body, headers) => {
    const cloud = await answering(body, headers);
    expect(await cloud.find(networks, "n")).toBeUndefined();
    await cloud.remove(networks, "n");
    await expect(cloud.get(networks, "n")).rejects.toMatchObject({ status: 404, isNotFound: true });
  });

  test.each([
    ["<html><h1>404 Not Found</h1>nginx</html>", {}],
    ["", { "x-request-id": "1" }],
    [{ message: "no Route matched with those values" }, {}],
    [{ error: { code: 404, message: "Not found" } }, {}],
    [neutron("HTTPNotFound", stock), own],
    [{ message: `${stock}<br /><br />\n\n\n`, code: "404 Not Found" }, own],
    ["<!doctype html><title>404 Not Found</title><p>The requested URL was not found on the server.</p>", own],
    [{ itemNotFound: { message: "API version 2.1 is not supported on this method." } }, own],
  ])("with %j is an error", async (body, headers) => {
    const cloud = await answering(body, headers);
    await expect(cloud.find(networks, "n")).rejects.toMatchObject({ status: 404, isNotFound: false });
    await expect(cloud.remove(networks, "n")).rejects.toMatchObject({ status: 404, isNotFound: false });
  });
});

test.each([[""], ["<html>Maintenance</html>"], ['{"networks": ['], [{}], [null], [{ networks: null, network: [] }]])(
  "a 200 with %j is neither an object nor an empty list",
  async (body) => {
    const paths = [collection, one, "/glance/v2/images/i"];
    const cloud = await (await fakeCloud(Object.fromEntries(paths.map((path) => [`GET ${path}`, [200, body]])))).open();
    await expect(cloud.list(networks)).rejects.toThrow("answered 200, but the reply");
    await expect(cloud.find(networks, "n")).rejects.toThrow("answered 200, but the reply");
    await expect(cloud.find(images, "i")).rejects.toThrow("answered 200, but the reply");
  },
);

describe("ids and filters", () => {
  test.each(["", " ", ".", "..", "/", "a/..", "../ports", "\ud800"])("the id %j is never sent", async (id) => {
    const fake = await fakeCloud();
    const cloud = await fake.open();
    expect((await failureOf(cloud.find(networks, id))).message).toContain("not a valid id");
    expect((await failureOf(cloud.remove(networks, id))).message).toContain("not a valid id");
    expect(fake.calls()).toEqual([]);
  });

  test("any other text arrives as it is", () => {
    const texts = fc.string({ unit: fc.constantFrom(..."a%2e?#&=+\\ é😀;."), maxLength: 8 });
    fc.assert(
      fc.property(texts, (id) => {
        fc.pre(!["", ".", ".."].includes(id.trim()));
        const url = urlOf("http://cloud.test/v2", ["things", id], { id: [id, "b"], none: null, off: false });
        expect(url.pathname.split("/").map(decodeURIComponent)).toEqual(["", "v2", "things", id]);
        expect([...url.searchParams].flat()).toEqual(["id", id, "id", "b", "off", "false"]);
      }),
      { seed: 1, numRuns: 500, examples: [["%2e%2e"]] },
    );
  });
});

describe("paging", () => {
  const next = "http://inside.test:9696/elsewhere?marker=a%2Bb&limit=1";

  test.each([
    [{ networks_links: [{ rel: "previous" }, { rel: "next", href: next }] }],
    [{ next }],
    [{ links: { next } }],
  ])("follows %j with our own base URL", async (links) => {
    const fake = await fakeCloud({
      [`GET ${collection}`]: ({ url }) => [
        200,
        url.includes("marker") ? { networks: [{ network: { id: "b" } }] } : { networks: [{ id: "a" }], ...links },
      ],
    });
    expect(await (await fake.open()).list(networks, { query: { limit: 1 } })).toEqual([{ id: "a" }, { id: "b" }]);
    expect(fake.calls()).toEqual([`GET ${collection}?limit=1`, `GET ${collection}?marker=a%2Bb&limit=1`]);
  });

  test.each([
    [{ next }, "already read"],
    [{ truncated: true }, "cut the list"],
  ])("fails on a lasting %j", async (more, words) => {
    const fake = await fakeCloud({ [`GET ${collection}`]: [200, { networks: [{ id: "a" }], ...more }] });
    await expect((await fake.open()).list(networks)).rejects.toThrow(words);
  });
});

describe("writes", () => {
  test("wrap their fields, and an empty update is not sent", async () => {
    const fake = await fakeCloud({
      [`POST ${collection}`]: [201, { network: { id: "n" } }],
      [`PUT ${one}`]: [200, {}],
    });
    const cloud = await fake.open();
    expect(await cloud.create(networks, { name: "a" })).toEqual({ id: "n" });
    await cloud.update(networks, "n", { name: undefined });
    await cloud.update(networks, "n", { name: null });
    expect(fake.seen.slice(1).map(({ body }) => body)).toEqual([
      '{"network":{"name":"a"}}',
      '{"network":{"name":null}}',
    ]);
  });

  test.each([
    [409, neutron("SecurityGroupRuleExists", "Rule id is r1."), "Import the existing object"],
    [409, neutron("OverQuota", "Quota exceeded for resources: ['network']."), "at a quota"],
    [403, { forbidden: { message: "Quota exceeded for cores" } }, "at a quota"],
    [403, neutron("PolicyNotAuthorized", "disallowed by policy"), "the user's roles"],
    [413, "<h1>Too large</h1>", "size limit"],
    [504, "<h1>Gateway Time-out</h1>", "that object may exist"],
    [201, "<html></html>", "that object may exist"],
  ])("a create answered %i %j is sent once, and says what to try", async (status, body, advice) => {
    const fake = await fakeCloud({ [`POST ${collection}`]: [status, body, own] });
    const { message } = await failureOf((await fake.open()).create(networks, {}));
    expect(message).toMatch(new RegExp(`^POST ${fake.url}${collection} .*req-1[\\s\\S]*${advice}`));
    expect(fake.calls().filter((call) => call.startsWith("POST"))).toHaveLength(1);
  });

  test("a PUT is repeated, unless it is one of Neutron's actions", async () => {
    const fake = await fakeCloud({ [`PUT ${one}`]: [502], [`PUT ${one}/add_router_interface`]: [502] });
    const cloud = await fake.open({ max_retries: 1 });
    await failureOf(cloud.update(networks, "n", { name: "a" }));
    await failureOf(cloud.call("network", { method: "PUT", path: ["networks", "n", "add_router_interface"] }));
    expect(fake.calls()).toEqual([`PUT ${one}`, `PUT ${one}`, `PUT ${one}/add_router_interface`]);
  });
});

describe("waiting", () => {
  const inUse = [409, neutron("NetworkInUse", "It has ports.")] as const;
  const isBusy = (error) => error.type === "NetworkInUse";

  test("waitFor ends with any value but undefined", async () => {
    const cloud = await (await fakeCloud()).open();
    const probe = vi.fn().mockResolvedValueOnce(undefined).mockResolvedValueOnce(false);
    expect(await cloud.waitFor("it", probe)).toBe(false);
  });

  test("a timeout names what was waited for, and whileBusy reports the last refusal", async () => {
    const stop = new AbortController();
    const get = vi.fn().mockReturnValueOnce(inUse);
    get.mockImplementation(() => {
      stop.abort(new Error("timed out after 1m"));
      return inUse;
    });
    const cloud = (await (await fakeCloud({ [`GET ${one}`]: get })).connect()).in(null, stop.signal);
    await expect(cloud.whileBusy(() => cloud.get(networks, "n"), isBusy)).rejects.toMatchObject({
      reason: "It has ports.",
    });
    await expect(cloud.waitFor("the network", () => cloud.find(networks, "n"))).rejects.toThrow(
      "timed out after 1m while waiting for the network",
    );
  });

  test("whileBusy repeats only what is busy, and only within its patience", async () => {
    const remove = vi.fn().mockReturnValueOnce(inUse).mockReturnValueOnce([400]).mockReturnValue(inUse);
    const cloud = await (await fakeCloud({ [`DELETE ${one}`]: remove })).open();
    const action = () => cloud.remove(networks, "n");
    await expect(cloud.whileBusy(action, isBusy)).rejects.toMatchObject({ status: 400 });
    await expect(cloud.whileBusy(action, isBusy, 0)).rejects.toMatchObject({ status: 409 });
    expect(remove).toHaveBeenCalledTimes(3);
  });
});

test("a download carries no token", async () => {
  const files = await serve((response) => response.end("disk"));
  const cloud = await (await fakeCloud()).open();
  await cloud.identity();
  expect(await text((await cloud.download(files.url)).body)).toBe("disk");
  expect(files.seen[0].headers["x-auth-token"]).toBeUndefined();
});
