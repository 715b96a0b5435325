import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeAuthority } from "../../../http/testing/certificates.ts";
import { failureOf, folderWith } from "../../../http/testing/servers.ts";
import { configFolders } from "./clouds-yaml.ts";
import { configure } from "./configuration.ts";
import { loginFor } from "./login.ts";
import { SettingError, type Settings } from "./settings.ts";

const auth_url = "https://cloud.test/v3";

async function resolve(settings: Settings, env = {}, files: Record<string, string | Buffer> = {}) {
  const warnings: string[] = [];
  const host = { env, userAgent: "", log() {}, warn: (_, detail) => warnings.push(detail) };
  const configuration = await configure(settings, host, [folderWith(files)]);
  return {
    ...configuration,
    warnings,
    auth: () => JSON.parse(JSON.stringify(loginFor(configuration.credentials).auth)),
  };
}

async function refusal(...input: Parameters<typeof resolve>) {
  const error = await failureOf(resolve(...input).then((resolved) => resolved.auth()));
  expect(error).toBeInstanceOf(SettingError);
  return error as SettingError;
}

describe("logins", () => {
  const ann = { auth_url, user_name: "ann", password: "pw" };
  const fallback = { id: "default" };

  test.each([
    [{ tenant_name: "web" }, fallback, { project: { name: "web", domain: fallback } }],
    [{ tenant_name: "web", tenant_id: "7" }, fallback, { project: { id: "7" } }],
    [{ tenant_name: "web", domain_name: "d" }, { name: "d" }, { project: { name: "web", domain: { name: "d" } } }],
    [
      { tenant_name: "web", user_domain_name: "u", default_domain: "x" },
      { name: "u" },
      { project: { name: "web", domain: { id: "x" } } },
    ],
    [{ tenant_name: "web", project_domain_id: "p" }, fallback, { project: { name: "web", domain: { id: "p" } } }],
    [{ domain_id: "d", user_domain_id: "u" }, { id: "u" }, { domain: { id: "d" } }],
    [{ system_scope: true }, fallback, { system: { all: true } }],
    [{ system_scope: false, tenant_name: "", tenant_id: null }, fallback, undefined],
  ])("a password with %j", async (settings, domain, scope) => {
    expect((await resolve({ ...ann, ...settings })).auth()).toEqual({
      identity: { methods: ["password"], password: { user: { name: "ann", password: "pw", domain } } },
      scope,
    });
  });

  test("variables fill what arguments leave unset", async () => {
    const env = { OS_AUTH_URL: auth_url, OS_USER_ID: "u1", OS_PASSWORD: "no", OS_SYSTEM_SCOPE: "all" };
    expect((await resolve({ password: "pw", auth_url: "" }, env)).auth()).toEqual({
      identity: { methods: ["password"], password: { user: { id: "u1", password: "pw" } } },
      scope: { system: { all: true } },
    });
  });

  test("an application credential sends no scope, and a user only with its name", async () => {
    const common = { auth_url, application_credential_secret: "s", tenant_name: "web", user_id: "u1" };
    const expected = (application_credential) => ({
      identity: { methods: ["application_credential"], application_credential },
    });
    const byId = await resolve({ ...common, application_credential_id: "i" });
    expect(byId.auth()).toEqual(expected({ id: "i", secret: "s" }));
    const byName = await resolve({ ...common, application_credential_name: "n" });
    expect(byName.auth()).toEqual(expected({ name: "n", secret: "s", user: { id: "u1" } }));
  });

  test("a variable that overrules an argument wins, with a warning", async () => {
    const resolved = await resolve({ ...ann, tenant_name: "web" }, { OS_AUTH_TOKEN: "t\r", OS_PROJECT_ID: "7" });
    expect(resolved.auth()).toEqual({
      identity: { methods: ["token"], token: { id: "t" } },
      scope: { project: { id: "7" } },
    });
    expect(resolved.warnings).toEqual([
      "password has no effect, because OS_AUTH_TOKEN is set.",
      "tenant_name has no effect, because OS_PROJECT_ID is set.",
    ]);
  });

  test.each([
    [{ auth_url: null }, {}, "auth_url", "No cloud is configured"],
    [{ auth_url: "cloud.test:5000" }, {}, "auth_url", "not an http"],
    [{ auth_url: "https://cloud.test/v2.0/" }, {}, "auth_url", "Identity v2.0"],
    [{ swauth: true }, {}, "swauth", "not supported"],
    [{ endpoint_type: "private" }, {}, "endpoint_type", "public, internal or admin"],
    [{ max_retries: -1 }, {}, "max_retries", "whole number"],
    [{ max_retries: 1.5 }, {}, "max_retries", "whole number"],
    [{ password: "" }, {}, undefined, "nothing to log in with"],
    [{ user_name: "" }, {}, "user_name", "needs a user"],
    [{ token: "a\nb" }, {}, "token", "not a token"],
    [{ application_credential_id: "i" }, {}, "application_credential_secret", "OS_APPLICATION_CREDENTIAL_SECRET"],
    [{}, { OS_INSECURE: "maybe" }, undefined, "OS_INSECURE must be true or false"],
    [{}, { OS_COMPUTE_API_VERSION: "two" }, undefined, "OS_COMPUTE_API_VERSION must be"],
  ])("%j with %j is refused", async (settings, env, argument, words) => {
    expect(await refusal({ ...ann, ...settings }, env)).toMatchObject({
      argument,
      message: expect.stringContaining(words),
    });
  });
});

describe("clouds.yaml", () => {
  const clean = `clouds:\n  prod:\n    auth:\n      auth_url: ${auth_url}\n      user_id: 007\n      password: 0123\n      project_id: 1e5\n`;
  const prod = { cloud: "prod" };
  const withText = (text: string | Buffer) => [prod, {}, { "clouds.yaml": text }] as const;

  test.each([
    ["as it is", clean],
    ["with CRLF", clean.replaceAll("\n", "\r\n")],
    ["with CR", clean.replaceAll("\n", "\r")],
    ["with a BOM", `\uFEFF${clean}`],
    ["in UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le")],
    ["with a YAML 1.1 directive", `%YAML 1.1\n---\n${clean}`],
    ["with nulls", `${clean}      token: null\n      username: ~\n      domain_id:\n`],
    ["with a merge", `base: &base\n  password: 0123\n${clean.replace("password: 0123", "<<: *base")}`],
  ])("reads %s, and digits stay text", async (_, text) => {
    expect((await resolve(...withText(text))).auth()).toEqual({
      identity: { methods: ["password"], password: { user: { id: "007", password: "0123" } } },
      scope: { project: { id: "1e5" } },
    });
  });

  test.each(["true", "1.50", "0x1F", "1_000", "12:30", "2020-01-01", "12345678901234567890123456789012", ".inf"])(
    "the password %s stays as written",
    async (password) => {
      expect((await resolve(...withText(clean.replace("0123", password)))).credentials.password?.value).toBe(password);
    },
  );

  test.each([
    [clean.replace("0123", "*HUSH"), "line 6"],
    [clean.replace("0123", "!HUSH"), "line 6"],
    [clean.replace("0123", "!!HUSH"), "line 6"],
    [clean.replace("0123", "@HUSH"), "line 6"],
    [clean.replace("0123", "HUSH: x"), "line 6"],
    [clean.replace("0123", '"HUSH'), "closing quote"],
    [clean.replace("0123", "[HUSH]"), "must be a single value"],
    [`${clean}      password: HUSH\n`, "line 8: this key appears twice"],
    [`${clean}    auth_type: v3samlpassword\n`, "v3samlpassword, which is not supported"],
    [`${clean}    profile: acme\n`, "no clouds-public.yaml"],
    ["clouds:\n\tprod: HUSH", "tabs"],
    [clean.replace("      project_id", "\u00a0\u00a0project_id"), "line 7: replace the non-breaking spaces"],
    [`\`\`\`yaml\n${clean}\`\`\`\n`, "Markdown fence"],
    ["clouds: [HUSH]", "must be a mapping"],
    ["", "lists no clouds"],
    [Buffer.from(clean.replace("0123", "HUSHé"), "latin1"), "not UTF-8"],
    ["[".repeat(100), "line 1"],
    [`${"[".repeat(20_000)}${"]".repeat(20_000)}`, "nested more than 32 deep"],
    ["#".repeat(1_100_000), "limit of 1 MiB"],
  ])("bad file %# is refused by name, without quoting it", async (text, words) => {
    const { message } = await refusal(...withText(text));
    expect(message).toContain("clouds.yaml");
    expect(message).toContain(words);
    expect(message).not.toContain("HUSH");
  });

  test("an unknown cloud lists the known ones", async () => {
    const error = await refusal({ cloud: "constructor" }, {}, { "clouds.yml": `${clean}  2024:\n` });
    expect(error).toMatchObject({ argument: "cloud", message: expect.stringContaining("has only: prod, 2024") });
    expect((await refusal({}, { OS_CLOUD: "prod" })).message).toMatch(/^OS_CLOUD .* there is no clouds.yaml in/);
  });

  test("is looked for in OS_CLIENT_CONFIG_FILE, then in the usual folders", async () => {
    const folder = folderWith({ "my.yaml": clean.replace("0123", "mine") });
    const from = (name: string) =>
      resolve(prod, { OS_CLIENT_CONFIG_FILE: join(folder, name) }, { "clouds.yaml": clean });
    expect((await from("my.yaml")).credentials.password?.value).toBe("mine");
    expect((await from("typo.yaml")).warnings).toEqual([expect.stringContaining("typo.yaml does not exist")]);
    expect(configFolders({ HOME: folder })).toEqual([
      process.cwd(),
      join(folder, ".config/openstack"),
      "/etc/openstack",
    ]);
  });

  test("rises from variables through the profile, the entry and secure.yaml to the region's values", async () => {
    const keys = ["domain_id", "user_id", "username", "password", "project_id"];
    const auth = (from: number, value: string) => Object.fromEntries(keys.slice(from).map((key) => [key, value]));
    const regions = ["One", { name: "Two", values: { auth: auth(4, "region") } }];
    const files = {
      "clouds-public.yaml": JSON.stringify({
        "public-clouds": { acme: { auth: { auth_url, ...auth(1, "profile") } } },
      }),
      "clouds.yaml": JSON.stringify({ clouds: { prod: { profile: "acme", regions, auth: auth(2, "entry") } } }),
      "secure.yaml": JSON.stringify({ clouds: { prod: { auth: auth(3, "secure") } } }),
    };
    const env = { OS_DOMAIN_ID: "variable", OS_USER_ID: "variable", OS_REGION_NAME: "Two" };
    const { domain_id, user_id, user_name, password, tenant_id } = (await resolve(prod, env, files)).credentials;
    expect([domain_id, user_id, user_name, password, tenant_id].map((setting) => setting?.value)).toEqual([
      "variable",
      "profile",
      "entry",
      "secure",
      "region",
    ]);
  });

  test("yields to the provider block for region and TLS, but not for the login", async () => {
    const files = { "clouds.yaml": `${clean}    region_name: One\n    verify: no\n    interface: internal\n` };
    expect(await resolve(prod, {}, files)).toMatchObject({
      region: "One",
      tls: { insecure: true },
      interface: "public",
      warnings: [expect.stringContaining("asks for the internal endpoints")],
    });
    const block = { region: "Two", insecure: false, endpoint_type: "adminURL", tenant_id: "other", auth_url };
    expect(await resolve(block, { OS_CLOUD: "prod" }, files)).toMatchObject({
      region: "Two",
      tls: { insecure: false },
      interface: "admin",
      credentials: { tenant_id: { value: "1e5" } },
      warnings: [expect.stringMatching(/OS_CLOUD is set.*no effect: tenant_id\./)],
    });
  });

  test("cannot lead away from the simulator", async () => {
    const env = { FREEHOLD_SIM: "1", OS_AUTH_URL: "http://127.0.0.1:1/v3" };
    expect((await refusal(prod, env, { "clouds.yaml": clean })).message).toMatch(/clouds.yaml points to.*FREEHOLD_SIM/);
    expect((await refusal({ auth_url: "http://127.0.0.1:2/v3" }, env)).message).toContain("FREEHOLD_SIM");
    expect((await refusal({ auth_url }, { FREEHOLD_SIM: "1" })).message).toContain("FREEHOLD_SIM");
    expect((await resolve({ auth_url: "http://127.0.0.1:1" }, env)).authUrl).toBe("http://127.0.0.1:1");
  });
});

describe("certificates", async () => {
  const authority = await makeAuthority("ours");
  const { cert, key } = await authority.issue("ann");

  test("are paths or PEM text", async () => {
    const HOME = folderWith({ "ca.pem": `\uFEFF${authority.cert.replaceAll("\n", "\r\n")}`, "key.pem": key });
    const env = { HOME, OS_KEY: join(HOME, "key.pem") };
    const { tls } = await resolve({ auth_url, cacert_file: "~/ca.pem", cert: cert.replace(/^/gm, "  ") }, env);
    expect(tls).toEqual({ ca: authority.cert.trim(), cert: cert.trim(), key, insecure: false });
  });

  test.each([
    ["cacert_file", "no-such.pem does not exist", { cacert_file: "no-such.pem" }],
    ["cacert_file", "holds no PEM certificate", { cacert_file: key }],
    ["cert", "needs its private key", { cert }],
    ["key", "holds no PEM private key", { cert, key: cert }],
    ["key", "is not the key of", { cert, key: authority.key }],
    ["key", "the file that it names", { cert, key: key.split("\n").slice(1).join("\n") }],
  ])("%s: %s", async (argument, words, settings) => {
    const error = await refusal({ auth_url, ...settings });
    expect(error).toMatchObject({ argument, message: expect.stringContaining(words) });
    expect(error.message).not.toContain(key.split("\n")[2]);
  });
});
