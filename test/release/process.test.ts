// The compiled provider as a process: Bun's node:http2 must keep strangers out as Node's does.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, inject, test } from "vitest";
import { platform } from "../../src/engine/platform.ts";
import { providerAddress } from "../../src/engine/providers.ts";
import { makeAuthority } from "../../src/http/testing/certificates.ts";
import { selfSignedCertificate } from "../../src/sdk/protocol/certificate.ts";
import { connectPlugin, launchPlugin, SCHEMA } from "../support/plugin.ts";
import { Job, USER } from "./job.ts";

const [engine] = inject("release").engines;
const versions = join(engine.folder, "openstack/.terraform/providers", providerAddress("openstack"));
const program = join(versions, readdirSync(versions)[0], platform(), "terraform-provider-openstack");

function start(env = {}, command = [program]) {
  const job = new Job(engine, env);
  return connectPlugin(launchPlugin(command, job.env, { cwd: job.dir, ...USER }));
}

test.for([
  ["unix", {}],
  ["tcp", { TMPDIR: join(engine.folder, "missing") }],
])(
  "over %s, a client with no certificate or a stranger's is refused, and the engine is served",
  async ([network, env]) => {
    const { line, call } = await start(env);
    expect(line).toContain(`|${network}|`);
    expect(await call(SCHEMA, { client: {} })).toBe("refused");
    expect(await call(SCHEMA, { client: selfSignedCertificate() })).toBe("refused");
    expect(await call(SCHEMA)).toBe("0");
  },
);

test("a certificate that the engine's has merely signed is refused", async () => {
  const authority = await makeAuthority("localhost");
  const { call } = await start({ PLUGIN_CLIENT_CERT: authority.cert });
  expect(await call(SCHEMA, { client: await authority.issue("other") })).toBe("refused");
  expect(await call(SCHEMA, { client: authority })).toBe("0");
});

test("bad requests and SIGINT end nothing; Shutdown ends the process and removes its socket", async () => {
  const { child, call, closed, address } = await start();
  expect(await call("/plugin.GRPCStdio/StreamStdio")).toBe("12");
  expect(await call(SCHEMA, { frame: Buffer.of(0, 0x7f, 0, 0, 0) })).toBe("8");
  child.kill("SIGINT");
  expect(await call("/plugin.GRPCController/Shutdown")).toBe("0");
  expect(await closed).toEqual([0, null]);
  expect(existsSync(dirname(address))).toBe(false);
});

test("a provider whose engine was killed ends by itself", { timeout: 30_000 }, async () => {
  const { child, closed, address } = await start({}, ["/bin/sh", "-c", '"$0" & wait', program]);
  child.kill("SIGKILL");
  await closed;
  expect(existsSync(dirname(address))).toBe(false);
});
