import { expect, test } from "vitest";
import { makeAuthority } from "../../../http/testing/certificates.ts";
import { failureOf } from "../../../http/testing/servers.ts";
import { passcodeOf } from "../auth/totp.ts";
import { fakeCloud, networks, own, password } from "./testing/fake-cloud.ts";

const federated = "POST /v3/OS-FEDERATION/identity_providers/a%2Fb/protocols/openid/auth";
const discovery = "GET /idp/.well-known/openid-configuration";
const client_secret = "s3 cr:et+";

async function federatedCloud(routes = {}, tls = undefined) {
  const fake = await fakeCloud(
    {
      [discovery]: () => [200, { token_endpoint: `${fake.url}/idp/token` }],
      "POST /idp/token": [200, { access_token: "access-1", id_token: "identity-1" }],
      [federated]: [201, { token: { user: { id: "u1" } } }, { "x-subject-token": "unscoped-1" }],
      ...routes,
    },
    tls,
  );
  const settings = {
    auth_type: "v3oidcpassword",
    identity_provider: "a/b",
    protocol: "openid",
    client_id: "tofu",
    client_secret,
    discovery_endpoint: `${fake.url}/idp/.well-known/openid-configuration`,
    enable_logging: true,
  };
  const sentTo = (ending: string) => fake.seen.filter(({ url }) => url.endsWith(ending));
  return { fake, sentTo, settings, open: (more = {}, env = {}) => fake.open({ ...settings, ...more }, env) };
}

const formOf = ({ body }) => Object.fromEntries(new URLSearchParams(body));

test("a password goes to the identity provider alone, and Keystone's token is then scoped", async () => {
  const { fake, sentTo, open } = await federatedCloud();
  expect(await (await open()).identity()).toMatchObject({ token: "token-1", project: { id: "p1" } });

  const [grant] = sentTo("/idp/token");
  expect(grant.headers["content-type"]).toBe("application/x-www-form-urlencoded");
  expect(atob(grant.headers.authorization.replace("Basic ", ""))).toBe("tofu:s3%20cr%3Aet%2B");
  expect(formOf(grant)).toEqual({
    grant_type: "password",
    username: "ann",
    password,
    scope: "openid profile",
    client_id: "tofu",
  });
  expect(sentTo("/openid/auth")[0].headers.authorization).toBe("Bearer access-1");
  expect(fake.logins().map(({ body }) => JSON.parse(body).auth)).toEqual([
    {
      identity: { methods: ["token"], token: { id: "unscoped-1" } },
      scope: { project: { name: "web", domain: { id: "default" } } },
    },
  ]);
  expect(fake.logs.join()).toContain("/idp/token");
  expect(fake.logs.join()).not.toMatch(/horse|s3.{1,3}cr|access-1|identity-1|unscoped-1/);
});

test("client credentials come from the variables, and are used again when the token expires", async () => {
  const { fake, sentTo } = await federatedCloud({
    "GET /neutron/v2.0/networks": ({ headers }) =>
      headers["x-auth-token"] === "token-1" ? [401] : [200, { networks: [] }],
  });
  const env = {
    OS_AUTH_TYPE: "v3oidcclientcredentials",
    OS_IDENTITY_PROVIDER: "a/b",
    OS_PROTOCOL: "openid",
    OS_CLIENT_ID: "tofu",
    OS_CLIENT_SECRET: client_secret,
    OS_ACCESS_TOKEN_ENDPOINT: `${fake.url}/idp/token`,
    OS_ACCESS_TOKEN_TYPE: "id_token",
    OS_OPENID_SCOPE: "openid",
    FREEHOLD_READ_ONLY: "1",
  };
  expect(await (await fake.open({ password: null }, env)).list(networks)).toEqual([]);
  const form = { grant_type: "client_credentials", scope: "openid", client_id: "tofu" };
  expect(sentTo("/idp/token").map(formOf)).toEqual([form, form]);
  expect(sentTo("/openid/auth")[1].headers.authorization).toBe("Bearer identity-1");
});

test.each(["v3oidcpassword", "v3kerberos"])("OS_AUTH_TYPE=%s does not divert a written password", async (type) => {
  const { fake, open } = await federatedCloud();
  await (await open({ auth_type: null }, { OS_AUTH_TYPE: type })).identity();
  expect(fake.calls()).toEqual([]);
  expect(fake.logins()[0].body).toContain(password);
});

test("a refused password is tried once, and the error has the provider's words without the secrets", async () => {
  const refusal = { error: "invalid_grant", error_description: `Not ${password} nor ${client_secret}` };
  const { sentTo, open } = await federatedCloud({ "POST /idp/token": [400, refusal] });
  const cloud = await open();
  await failureOf(cloud.identity());
  const { message } = await failureOf(cloud.identity());
  expect(message).toMatch(/log in through the identity provider "a\/b".*400: invalid_grant: Not \*\*\* nor \*\*\*/s);
  expect(sentTo("/idp/token")).toHaveLength(1);
});

test("an access token needs no identity provider, and an error does not repeat it", async () => {
  const { fake, open } = await federatedCloud({ [federated]: [401, { message: "expired: given-1" }, own] });
  const cloud = await open({ auth_type: "v3oidcaccesstoken", access_token: "given-1\n" });
  expect((await failureOf(cloud.identity())).message).toContain("expired: ***");
  expect(fake.seen.map(({ headers }) => headers.authorization)).toEqual(["Bearer given-1"]);
});

test.each([
  [{ client_id: null }, {}, "v3oidcpassword needs client_id, or OS_CLIENT_ID"],
  [{ user_name: null }, {}, "needs user_name, or OS_USERNAME"],
  [{ discovery_endpoint: null }, {}, "needs discovery_endpoint or access_token_endpoint"],
  [{ discovery_endpoint: "idp.test" }, {}, "discovery_endpoint is not an http"],
  [{}, { [discovery]: [200, "<html>"] }, "names no token endpoint"],
  [{}, { "POST /idp/token": [200, { access_token: "a\r\nb" }] }, "answered with no access_token"],
  [{ auth_type: "v3totp" }, {}, "v3totp needs passcode"],
  [{ auth_type: null, passcode: "12345" }, {}, "passcode must be six digits"],
  [{ auth_type: null, totp_secret: "not-base32!" }, {}, "totp_secret is not base32"],
])("%j with %j is refused: %s", async (settings, routes, words) => {
  const { fake, open } = await federatedCloud(routes);
  expect((await failureOf((await open(settings)).identity())).message).toContain(words);
  expect(fake.logins()).toEqual([]);
});

test("a discovery document cannot lead the password out of TLS", async () => {
  const plain = await fakeCloud();
  const authority = await makeAuthority("Test CA");
  const routes = { [discovery]: [200, { token_endpoint: `${plain.url}/token` }] };
  const { open } = await federatedCloud(routes, await authority.issue("127.0.0.1"));
  expect((await failureOf((await open({ insecure: true })).identity())).message).toContain("without TLS");
  expect(plain.seen).toEqual([]);
});

test("a passcode goes beside the password, and not into the log", async () => {
  const fake = await fakeCloud();
  await (await fake.open({ passcode: "012 345", enable_logging: true })).identity();
  expect(JSON.parse(fake.logins()[0].body).auth.identity).toMatchObject({
    methods: ["password", "totp"],
    totp: { user: { name: "ann", passcode: "012345" } },
  });
  expect(fake.logs.join()).not.toContain("012345");
});

// The last six digits of the SHA-1 vectors in RFC 6238.
test.each([
  [59, "287082"],
  [1_111_111_109, "081804"],
  [20_000_000_000, "353130"],
])("the passcode at %i s is %s", (seconds, passcode) => {
  const totp_secret = { value: "gezd gnbv gy3t qojq GEZDGNBVGY3TQOJQ==", source: "totp_secret", origin: "argument" };
  expect(passcodeOf({ totp_secret }, seconds * 1000)).toBe(passcode);
});
