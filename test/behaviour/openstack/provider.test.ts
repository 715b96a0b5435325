import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { drive } from "../../support/driver.ts";
import { onLab, uniqueName, useTarget } from "../../support/target.ts";

const target = useTarget({ regions: ["RegionOne", "RegionTwo"] });
const NETWORK = "openstack_networking_network_v2";

async function createWith(env, settings = {}) {
  const network = (await drive(openstack, env, settings)).resource(NETWORK);
  onTestFinished(() => network.state && target.api.remove(`network/networks/${network.state.id}`));
  await network.apply({ name: uniqueName() });
  return network;
}

/** The same object in state, under a provider that is configured otherwise. */
async function seenWith(env, { state, config, private: stored }) {
  return Object.assign((await drive(openstack, env)).resource(NETWORK), { state, config, private: stored });
}

function cloudsYaml(text: string) {
  const folder = mkdtempSync(join(tmpdir(), "freehold-clouds-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "clouds.yaml"), text);
  return { HOME: folder, OS_CLIENT_CONFIG_FILE: join(folder, "clouds.yaml") };
}

async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { server, url: `http://127.0.0.1:${server.address().port}/v3` };
}

describe("bad input", () => {
  test("a wrong password is named as the cause, and not shown", async () => {
    const error = await createWith({ ...target.env, OS_PASSWORD: "not-the-password" }).catch((thrown) => thrown);
    expect(error.message).toMatch(/status 401.*password/s);
    expect(error.message).not.toContain("not-the-password");
  });

  test("an unknown cloud lists the known ones, at the argument", async () => {
    const env = cloudsYaml("clouds:\n  north: {}\n  south: {}\n");
    await expect(createWith(env, { cloud: "west" })).rejects.toThrow(/"west".*north, south.*\[at cloud\]/s);
  });

  test("an unreachable endpoint is named", async () => {
    const { server, url } = await listen(() => {});
    await once(server.close(), "close");
    const attempt = createWith({ ...target.env, OS_AUTH_URL: url }, { max_retries: 0 });
    await expect(attempt).rejects.toThrow(new RegExp(`${url}.*refused`, "s"));
  });

  test("a dashboard in place of the API is called an HTML page", async () => {
    const { url } = await listen((_, response) => response.end("<html><title>Sign in</title></html>"));
    await expect(createWith({ ...target.env, OS_AUTH_URL: url })).rejects.toThrow('is an HTML page ("Sign in")');
  });

  test("a clouds.yaml with a BOM and CRLF logs in", async () => {
    const { OS_AUTH_URL, OS_USERNAME, OS_PASSWORD, OS_PROJECT_NAME } = target.env;
    const auth = { auth_url: OS_AUTH_URL, username: OS_USERNAME, password: OS_PASSWORD, project_name: OS_PROJECT_NAME };
    const lines = Object.entries(auth).map(([key, value]) => `      ${key}: ${value}`);
    const text = ["\uFEFFclouds:", "  mine:", "    region_name: RegionOne", "    auth:", ...lines].join("\r\n");
    const network = await createWith({ ...cloudsYaml(text), OS_CLOUD: "mine" });
    expect(network.state.tenant_id).toBe(target.api.projectId);
  });
});

describe("state is never dropped by mistake", () => {
  test("a failed login leaves the object in state", async () => {
    const network = await seenWith({ ...target.env, OS_PASSWORD: "wrong" }, await createWith(target.env));
    await expect(network.refresh()).rejects.toThrow("401");
    await expect(network.destroy()).rejects.toThrow("401");
    expect(network.state).not.toBeNull();
  });

  test("an object that another project cannot see is an error there, not gone", async () => {
    const theirs = (await drive(openstack, target.adminEnv)).resource(NETWORK);
    await theirs.apply({ name: uniqueName() });
    onTestFinished(() => theirs.destroy());

    const network = await seenWith(target.env, theirs);
    const bothPlaces = new RegExp(`last seen in .*${target.admin.projectId}.*pointed at .*${target.api.projectId}`);
    await expect(network.refresh()).rejects.toThrow(bothPlaces);
    await expect(network.destroy()).rejects.toThrow(bothPlaces);
    expect(network.state).toEqual(theirs.state);
  });

  test.runIf(!onLab)("an object is read in its own region when the provider's changes", async () => {
    const created = await createWith(target.env);
    const network = await seenWith({ ...target.env, OS_REGION_NAME: "RegionTwo" }, created);
    expect((await network.plan()).action).toBe("none");
    expect(network.state).toEqual(created.state);
  });

  test("the incumbent's state is refused by the simulator before anything is asked", async () => {
    const network = (await drive(openstack, { ...target.env, FREEHOLD_SIM: "1" })).resource(NETWORK);
    await network.inherit({ id: "0b1d4e2c-5c1f-4d53-9c35-6f0e0a7d2f11", region: "RegionOne" });
    await expect(network.refresh()).rejects.toThrow("This state describes a real cloud");
  });
});

test("a read-only provider plans, and refuses to write", async () => {
  const created = await createWith(target.env);
  const network = await seenWith({ ...target.env, FREEHOLD_READ_ONLY: "1" }, created);
  expect((await network.plan()).action).toBe("none");
  await expect(network.apply({ name: "renamed" })).rejects.toThrow("FREEHOLD_READ_ONLY");
  await expect(network.destroy()).rejects.toThrow("FREEHOLD_READ_ONLY");
  expect((await target.api.get(`network/networks/${created.state.id}`)).name).toBe(created.state.name);
});
