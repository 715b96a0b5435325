import { join } from "node:path";
import { expect, test } from "vitest";
import { makeAuthority } from "../../../http/testing/certificates.ts";
import { failureOf, folderWith, never, serveProxy } from "../../../http/testing/servers.ts";
import { ApiError } from "./index.ts";
import { fakeCloud, networks, own, password, servers } from "./testing/fake-cloud.ts";

const login = "POST /v3/auth/tokens";
const list = "GET /neutron/v2.0/networks";
const empty = [200, { networks: [] }] as const;
const expiring = ({ headers }) => (headers["x-auth-token"] === "token-1" ? ([401] as const) : empty);

test("the login waits for the first call, and is shared", async () => {
  const fake = await fakeCloud({ [list]: empty });
  const cloud = await fake.open();
  expect(fake.seen).toEqual([]);
  await Promise.all([cloud.list(networks), cloud.list(networks), cloud.identity()]);
  expect(fake.logins()).toHaveLength(1);
  expect(fake.seen[1].headers).toMatchObject({
    "x-auth-token": "token-1",
    "user-agent": "freehold-test",
    "cache-control": "no-cache",
  });
});

test.each(["", "/", "/v3/"])("delayed_auth = false logs in at once, at an auth_url ending in %j", async (ending) => {
  const fake = await fakeCloud();
  const auth_url = `http://ann:hush@127.0.0.1:${fake.port}${ending}`;
  const { authUrl } = await fake.connect({ auth_url, delayed_auth: false, disable_no_cache_header: true });
  expect(fake.logins().map(({ url, headers }) => [url, headers["cache-control"]])).toEqual([
    ["/v3/auth/tokens", undefined],
  ]);
  expect(authUrl).not.toContain("hush");
});

test("an expired token is replaced once for everyone", async () => {
  const fake = await fakeCloud({ [list]: expiring });
  const cloud = await fake.open();
  expect((await Promise.all(Array.from({ length: 20 }, () => cloud.list(networks)))).flat()).toEqual([]);
  expect(fake.logins()).toHaveLength(2);
});

test.each([
  [true, 4],
  [false, 1],
])("with allow_reauth = %s, a lasting 401 is final after %i calls", async (allow_reauth, calls) => {
  const fake = await fakeCloud({ [list]: [401] });
  await expect((await fake.open({ allow_reauth })).list(networks)).rejects.toMatchObject({ status: 401 });
  expect(fake.calls()).toHaveLength(calls);
});

test("a token without a scope is used as given", async () => {
  const fake = await fakeCloud({ [list]: empty, "GET /v3/auth/tokens": (request) => fake.issueToken(request) });
  await (await fake.open({ token: "given", tenant_name: null })).list(networks);
  expect(fake.seen.map(({ method, headers }) => [method, headers["x-auth-token"]])).toEqual([
    ["GET", "given"],
    ["GET", "given"],
  ]);
});

test.each([401, 404])("a login refused with %i is tried once, and is never taken for a not-found", async (code) => {
  const fake = await fakeCloud({ [login]: [code, { error: { code, title: "No", message: `Bad ${password}` } }, own] });
  const cloud = await fake.open();
  const error = await failureOf(cloud.find(networks, "n"));
  await failureOf(cloud.remove(networks, "n"));
  expect(error).not.toBeInstanceOf(ApiError);
  expect(error.message).toMatch(/as the user "ann" .* project "web".*\n.*Bad \*\*\* \(request req-1\)\nCheck the pass/);
  expect(fake.logins()).toHaveLength(1);
});

test.each([
  [[200, "<html><title>Log in</title></html>"], 'is an HTML page ("Log in"), not JSON'],
  [[201, { token: {} }], "holds no Keystone token"],
  [[404, "<h1>nginx</h1>"], "Check that auth_url"],
  [[500, "oops"], "status 500: oops"],
])("a login answered with %j fails clearly, and is tried again later", async (canned, words) => {
  const fake = await fakeCloud({ [login]: canned });
  const cloud = await fake.open();
  expect((await failureOf(cloud.identity())).message).toContain(words);
  fake.routes[login] = fake.issueToken;
  expect((await cloud.identity()).user.name).toBe("ann");
});

test("one operation's stop does not fail another's login", async () => {
  const stop = new AbortController();
  const fake = await fakeCloud({ [list]: empty });
  fake.routes[login] = (request) => {
    stop.abort(new Error("stopped"));
    return fake.issueToken(request);
  };
  const openstack = await fake.connect();
  const both = [stop.signal, never].map((signal) => openstack.in(null, signal).list(networks));
  expect((await Promise.allSettled(both)).map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
  expect(fake.logins()).toHaveLength(1);
});

test("FREEHOLD_READ_ONLY allows the login and reads", async () => {
  const fake = await fakeCloud({ [list]: empty });
  const cloud = await fake.open({}, { FREEHOLD_READ_ONLY: "1" });
  await cloud.list(networks);
  await expect(cloud.create(networks, {})).rejects.toThrow("FREEHOLD_READ_ONLY");
  await expect(cloud.update(networks, "n", { name: "a" })).rejects.toThrow("FREEHOLD_READ_ONLY");
  await expect(cloud.remove(networks, "n")).rejects.toThrow("FREEHOLD_READ_ONLY");
  expect(fake.calls()).toEqual([list]);
});

test("FREEHOLD_SIM refuses a catalogue or an override that leads off loopback", async () => {
  const fake = await fakeCloud();
  const away = `http://cloud.test:${fake.port}`;
  fake.catalog = [["network", away]];
  const cloud = await fake.open({ endpoint_overrides: { compute: away } }, { FREEHOLD_SIM: "1" });
  await expect(cloud.list(networks)).rejects.toThrow("FREEHOLD_SIM");
  await expect(cloud.list(servers)).rejects.toThrow("FREEHOLD_SIM");
  expect(fake.calls()).toEqual([]);
});

test("logs are off by default, and hold no secrets", async () => {
  const fake = await fakeCloud({ "POST /nova/v2.1/servers": [202, { server: { id: "s1", adminPass: "HUSH" } }] });
  await (await fake.open()).create(servers, {});
  expect(fake.logs).toEqual([]);
  await (await fake.open({}, { OS_DEBUG: "1" })).create(servers, { name: "web", user_data: "HUSH" });
  expect(fake.logs.join("\n")).toMatch(/"name":"web".*\n.*answered 202.*"id":"s1"/);
  expect(fake.logs.join("\n")).not.toMatch(new RegExp(`HUSH|token-2|${password}`));
});

test("a private CA, a client certificate, a proxy with a login and NO_PROXY work together", async () => {
  const authority = await makeAuthority("ours");
  const site = await authority.issue("keystone.test", "neutron.inside.test");
  const fake = await fakeCloud({ [list]: empty }, { ...site, ca: authority.cert, requestCert: true });
  fake.catalog = [["network", `https://neutron.inside.test:${fake.port}/neutron`]];
  const proxy = await serveProxy(fake, "ann:pw");
  const cacert_file = join(folderWith({ "ca.pem": authority.cert }), "ca.pem");
  const cloud = await fake.open(
    { auth_url: `https://keystone.test:${fake.port}`, cacert_file, ...(await authority.issue("ann")) },
    { HTTPS_PROXY: `http://ann:pw@proxy.test:${proxy.port}`, NO_PROXY: "192.0.2.0/24,inside.test" },
  );
  expect(await cloud.list(networks)).toEqual([]);
  expect(proxy.tunnels).toEqual([`keystone.test:${fake.port}`]);

  const untrusting = await fake.open({ cacert_file: (await makeAuthority("theirs")).cert });
  await expect(untrusting.identity()).rejects.toThrow(/not trusted[\s\S]*cacert_file/);
});
