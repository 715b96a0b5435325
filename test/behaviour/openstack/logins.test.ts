// Logins with a passcode, and through an identity provider.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { serve } from "../../../src/http/testing/servers.ts";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { drive } from "../../support/driver.ts";
import { uniqueName, useTarget } from "../../support/target.ts";

const target = useTarget();
const SECRET = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

async function make(method: string, path: string, body: object) {
  const { id } = await target.admin.call(method, `identity/${path}`, body);
  onTestFinished(() => target.admin.remove(`identity/${path}${method === "POST" ? `/${id}` : ""}`));
  return id;
}

async function reader(fields = {}) {
  const name = uniqueName();
  const id = await make("POST", "users", { user: { name, password: name, domain_id: "default", ...fields } });
  const [role] = await target.admin.get("identity/roles?name=reader");
  await target.admin.put(`identity/projects/${target.api.projectId}/users/${id}/roles/${role.id}`);
  return { id, name };
}

async function whoIs(env: object) {
  const provider = await drive(openstack, {
    OS_AUTH_URL: target.env.OS_AUTH_URL,
    OS_PROJECT_ID: target.api.projectId,
    ...env,
  });
  return provider.data("openstack_identity_auth_scope_v3", { name: "me" });
}

/** Plays the identity provider, and the web server's module that turns its tokens into claims for Keystone. */
async function standIn(userName: string) {
  const keystone = target.env.OS_AUTH_URL.replace(/\/v3$/, "");
  const server = await serve(async (response, { method, url, headers, body }) => {
    const json = (status: number, value: object) => response.writeHead(status).end(JSON.stringify(value));
    if (url === "/discovery") return json(200, { token_endpoint: `${server.url}/token` });
    if (url === "/token") {
      const form = new URLSearchParams(body);
      const isUser = form.get("username") === userName && form.get("password") === "idp password";
      const isGranted = form.get("grant_type") === "client_credentials" || isUser;
      const isClient = headers.authorization === `Basic ${btoa("tofu:client-secret")}`;
      return isClient && isGranted ? json(200, { access_token: "access" }) : json(400, { error: "invalid_grant" });
    }
    const claims = headers.authorization === "Bearer access" ? { "oidc-user": userName } : {};
    const forwarded = { "content-type": "application/json", ...claims };
    const reply = await fetch(keystone + url, { method, headers: forwarded, body: body || undefined });
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  });
  return server.url;
}

describe("Keystone", () => {
  test("takes a password with a passcode, and says so if the passcode is missing", async () => {
    const options = { multi_factor_auth_enabled: true, multi_factor_auth_rules: [["password", "totp"]] };
    const { id, name } = await reader({ options });
    await make("POST", "credentials", { credential: { type: "totp", user_id: id, blob: SECRET } });
    const env = { OS_USERNAME: name, OS_PASSWORD: name };

    expect(await whoIs({ ...env, OS_TOTP_SECRET: SECRET })).toMatchObject({ user_id: id });
    await expect(whoIs(env)).rejects.toThrow("must log in with password and totp");
    await expect(whoIs({ ...env, OS_TOTP_SECRET: "AAAAAAAAAAAAAAAA" })).rejects.toThrow("from OS_TOTP_SECRET");
  });

  test("takes each kind of OpenID Connect login, from the variables that the openstack client takes", async () => {
    const { id, name } = await reader();
    const local = [{ user: { name: "{0}", type: "local", domain: { id: "default" } } }];
    const rules = [{ local, remote: [{ type: "HTTP_OIDC_USER" }] }];
    await make("PUT", `OS-FEDERATION/mappings/${name}`, { mapping: { rules } });
    const provider = `OS-FEDERATION/identity_providers/${name}`;
    await make("PUT", provider, { identity_provider: { enabled: true, domain_id: "default" } });
    await make("PUT", `${provider}/protocols/openid`, { protocol: { mapping_id: name } });

    const url = await standIn(name);
    const common = { OS_AUTH_URL: `${url}/v3`, OS_IDENTITY_PROVIDER: name, OS_PROTOCOL: "openid" };
    const client = {
      OS_CLIENT_ID: "tofu",
      OS_CLIENT_SECRET: "client-secret",
      OS_DISCOVERY_ENDPOINT: `${url}/discovery`,
    };
    const user = { OS_AUTH_TYPE: "v3oidcpassword", OS_USERNAME: name, OS_PASSWORD: "idp password" };
    const program = process.env.FREEHOLD_OPENSTACK_CLIENT;
    for (const own of [
      { ...client, ...user },
      { ...client, OS_AUTH_TYPE: "v3oidcclientcredentials" },
      { OS_AUTH_TYPE: "v3oidcaccesstoken", OS_ACCESS_TOKEN: "access" },
    ]) {
      const env = { ...common, ...own, OS_PROJECT_ID: target.api.projectId };
      expect(await whoIs(env)).toMatchObject({ user_id: id, project_id: target.api.projectId });
      if (!program) continue;
      const { stdout } = await promisify(execFile)(program, ["token", "issue", "-f", "json"], { env });
      expect(JSON.parse(stdout).user_id).toBe(id);
    }
    const wrong = { ...common, OS_AUTH_TYPE: "v3oidcaccesstoken", OS_ACCESS_TOKEN: "other" };
    await expect(whoIs(wrong)).rejects.toThrow("Could not log in through the identity provider");
  });
});
