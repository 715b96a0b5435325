import { describe, expect, test } from "vitest";
import { failureOf, never } from "../../../http/testing/servers.ts";
import { type FakeCloud, fakeCloud, images, networks, projects, servers, volumes } from "./testing/fake-cloud.ts";

/** The path at which a kind is listed. The fake's 404 is of no interest. */
async function pathOf(fake: FakeCloud, kind, settings = {}, region?: string) {
  await expect((await fake.connect(settings)).in(region, never).list(kind)).rejects.toMatchObject({ status: 404 });
  return fake.seen.at(-1)?.url;
}

describe("endpoints", () => {
  test.each([
    ["network", "/", "/v2.0/networks", networks],
    ["network", "/n/v2.0/", "/n/v2.0/networks", networks],
    ["network", "/v1/gateway", "/v1/gateway/v2.0/networks", networks],
    ["image", "/v1", "/v2/images", images],
    ["compute", "/c", "/c/v2.1/servers", servers],
    ["compute", "/v2/p1", "/v2/p1/servers", servers],
    ["compute", "/v1/v2.1", "/v1/v2.1/servers", servers],
    ["volumev3", "/v3/p9", "/v3/p9/volumes", volumes],
    ["block-storage", "/v3", "/v3/volumes", volumes],
    ["block-storage", "/volume", "/volume/v3/p1/volumes", volumes],
    ["volume", "/v1/p9", "/v3/p9/volumes", volumes],
    ["volumev2", "/v2/p9", "/v2/p9/volumes", volumes],
    ["identity", "/k/v2.0", "/k/v3/projects", projects],
    ["other", "/x", "/v3/projects", projects],
  ])("%s at %s is called at %s, without discovery", async (type, path, expected, kind) => {
    const fake = await fakeCloud();
    fake.catalog = [[type, path]];
    expect(await pathOf(fake, kind)).toBe(expected);
    expect(fake.calls()).toHaveLength(1);
  });

  test("go by region and interface, and errors list what there is", async () => {
    const fake = await fakeCloud();
    fake.catalog = [
      ["network", "/one", "One"],
      ["network", "/two", "Two"],
      ["network", "/inner", "Two", "internal"],
    ];
    expect(await pathOf(fake, networks, { region: "One" })).toBe("/one/v2.0/networks");
    expect(await pathOf(fake, networks, { region: "One" }, "Two")).toBe("/two/v2.0/networks");
    expect(await pathOf(fake, networks, { endpoint_type: "internal" })).toBe("/inner/v2.0/networks");

    const refusal = async (settings, kind = networks) =>
      (await failureOf((await fake.open(settings)).list(kind))).message;
    expect(await refusal({})).toContain("several regions: One, Two");
    expect(await refusal({ region: "one" })).toContain("Its regions are: One, Two");
    expect(await refusal({ endpoint_type: "admin" })).toContain("only: internal, public");
    expect(await refusal({}, servers)).toContain("no compute service, only: network");
  });

  test("can be overridden by URL or by type", async () => {
    const fake = await fakeCloud({ "GET /bare/": [300, { versions: [] }] });
    fake.catalog = [["sdn", "/sdn"]];
    const at = (network: string) => pathOf(fake, networks, { endpoint_overrides: { network, octavia: "x" } });
    expect(await at("sdn")).toBe("/sdn/v2.0/networks");
    expect(await at(`${fake.url}/a/v2.0/`)).toBe("/a/v2.0/networks");
    expect(await at(`${fake.url}/bare`)).toBe("/bare/v2.0/networks");
    expect(await at(`${fake.url}/gateway/`)).toBe("/gateway/networks");
    expect(await pathOf(fake, volumes, { endpoint_overrides: { volumev3: `${fake.url}/v3/x` } })).toBe("/v3/x/volumes");
    expect(fake.warnings).toEqual([]);

    await expect(at("cloud.test:9696")).rejects.toMatchObject({ argument: "endpoint_overrides" });
    await fake.connect({ endpoint_overrides: { neutron: "sdn" } });
    expect(fake.warnings).toEqual([expect.stringContaining("endpoint_overrides: neutron")]);
  });
});

describe("microversions", () => {
  const versions = "GET /nova/v2.1/";
  const upTo = (version: string) => ({
    [versions]: [200, { version: { id: "v2.1", version } }] as const,
    "GET /nova/v2.1/servers/s": [200, { server: { id: "s" } }] as const,
  });
  const rich = { ...servers, readWith: ["2.9", "2.100", "2.26"] };
  const needs = [{ microversion: "2.90", feature: "hostname" }];

  test.each([
    ["2.103", {}, "2.100"],
    ["2.99", {}, "2.26"],
    ["2.103", { OS_COMPUTE_API_VERSION: "2.25" }, "2.9"],
    ["2.103", { OS_COMPUTE_API_VERSION: "2" }, "2.100"],
    ["", {}, undefined],
  ])("a cloud at %j with %j is read at %s", async (newest, env, expected) => {
    const fake = await fakeCloud(upTo(newest));
    const cloud = await fake.open({}, env);
    await Promise.all([cloud.get(rich, "s"), cloud.get(rich, "s")]);
    const { headers } = fake.seen.at(-1);
    expect(headers["x-openstack-nova-api-version"]).toBe(expected);
    expect(headers["openstack-api-version"]).toBe(expected && `compute ${expected}`);
    expect(fake.calls().filter((call) => call === versions)).toHaveLength(1);
  });

  test.each([
    ["2.60", {}, "this cloud goes only up to 2.60"],
    ["", {}, "this cloud reports no microversions"],
    ["2.100", { OS_COMPUTE_API_VERSION: "2.70" }, "OS_COMPUTE_API_VERSION sets a ceiling of 2.70"],
  ])("a need beyond %j with %j fails before the call", async (newest, env, words) => {
    const fake = await fakeCloud(upTo(newest));
    const created = (await fake.open({}, env)).create(servers, {}, { needs });
    await expect(created).rejects.toThrow(`hostname needs compute microversion 2.90, but ${words}.`);
    expect(fake.calls().filter((call) => call.startsWith("POST"))).toEqual([]);
  });

  test("Cinder's are found above the project, and sent under its own word", async () => {
    const fake = await fakeCloud({
      "GET /cinder/": [300, { versions: [{ id: "v2.0" }, { id: "v3.0", version: "3.71" }] }],
      "DELETE /cinder/v3/p1/volumes/v": [202],
    });
    await (await fake.open()).remove(volumes, "v", { needs: [{ microversion: "3.42", feature: "x" }] });
    expect(fake.seen.at(-1)?.headers["openstack-api-version"]).toBe("volume 3.42");
  });

  test("are found although the version documents are blocked", async () => {
    const fake = await fakeCloud({
      [versions]: [302, "", { location: "/dashboard" }],
      "GET /nova/": [403],
      "GET /nova/v2.1/limits": [200, {}, { "openstack-api-version": "compute 2.79" }],
    });
    const cloud = await fake.open();
    expect([await cloud.supports("compute", "2.79"), await cloud.supports("compute", "2.80")]).toEqual([true, false]);
  });

  test("a failed read of versions or extensions is not remembered", async () => {
    const extensions = "GET /neutron/v2.0/extensions";
    const fake = await fakeCloud({ [versions]: [500], [extensions]: [200, {}] });
    const cloud = await fake.open();
    await failureOf(cloud.supports("compute", "2.2"));
    await failureOf(cloud.hasExtension("qos"));
    Object.assign(fake.routes, upTo("2.2"), { [extensions]: [200, { extensions: [{ alias: "qos" }] }] });
    expect(await cloud.supports("compute", "2.2")).toBe(true);
    expect([await cloud.hasExtension("qos"), await cloud.hasExtension("trunk")]).toEqual([true, false]);
    expect(fake.calls().filter((call) => call === extensions)).toHaveLength(2);
  });
});
