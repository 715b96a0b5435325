// The provider as a process of its own: its handshake, its TLS and how it ends.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { bundleProvider } from "../../scripts/bundle.ts";
import { makeAuthority } from "../../src/http/testing/certificates.ts";
import { selfSignedCertificate } from "../../src/sdk/protocol/certificate.ts";
import { connectPlugin, launchPlugin, SCHEMA } from "../support/plugin.ts";
import { Workspace } from "../support/workspace.ts";
import { ADDRESS, REQUIRED_PROVIDERS } from "./yard.ts";

const project = mkdtempSync(join(tmpdir(), "yard-"));
const folder = join(project, "provider");
const program = join(folder, "terraform-provider-yard");

beforeAll(async () => {
  // The bundle is CommonJS, and must start even beneath a project that says otherwise.
  writeFileSync(join(project, "package.json"), '{"type":"module"}');
  await bundleProvider("yard", "test/sdk/yard-main.ts", folder);
});
afterAll(() => rmSync(project, { recursive: true }));

const launch = (env = {}, command = [program]) => launchPlugin(command, { TMPDIR: project, ...env });
const start = (...options) => connectPlugin(launch(...options));

test("the handshake is all that reaches standard output, with the certificate in unpadded standard base64", async () => {
  // Whether base64 needs padding depends on the signature's length, which varies from one start to the next.
  for (let attempt = 0; attempt < 4; attempt++) {
    const { line, call, output, closed } = await start();
    expect(line).toMatch(/^1\|6\|unix\|\/[^|]+\|grpc\|[A-Za-z0-9+/]+$/);
    expect(await call("/plugin.GRPCController/Shutdown")).toBe("0");
    await closed;
    expect(output).toEqual({ stdout: `${line}\n`, stderr: "chatter before the handshake\n" });
  }
});

test.each([
  ["no cookie", { TF_PLUGIN_MAGIC_COOKIE: undefined }, "This program is a provider"],
  ["a wrong cookie", { TF_PLUGIN_MAGIC_COOKIE: "d602" }, "This program is a provider"],
  ["an engine without protocol 6", { PLUGIN_PROTOCOL_VERSIONS: "4,5" }, "plugin protocol 6"],
  ["an engine without a certificate", { PLUGIN_CLIENT_CERT: undefined }, "TF_DISABLE_PLUGIN_TLS"],
])("%s is refused in one line", async (_, env, message) => {
  const { output, closed } = launch(env);
  expect((await closed)[0]).toBe(1);
  expect(output.stdout).not.toContain("grpc");
  expect(output.stderr.trim().split("\n")).toEqual([expect.stringContaining(message)]);
});

test("a client with no certificate, or another of the same subject, is refused, and the engine is still served", async () => {
  const { call } = await start();
  expect(await call(SCHEMA, { client: {} })).toBe("refused");
  expect(await call(SCHEMA, { client: selfSignedCertificate() })).toBe("refused");
  expect(await call(SCHEMA)).toBe("0");
});

test("a certificate that the engine's has merely signed is refused", async () => {
  const authority = await makeAuthority("localhost");
  const { call } = await start({ PLUGIN_CLIENT_CERT: authority.cert });
  expect(await call(SCHEMA, { client: await authority.issue("other") })).toBe("refused");
  expect(await call(SCHEMA, { client: authority })).toBe("0");
});

test("unknown services, oversized requests and broken ones get a status, and end nothing", async () => {
  const { call } = await start();
  expect(await call("/plugin.GRPCStdio/StreamStdio")).toBe("12");
  expect(await call("/plugin.GRPCBroker/StartStream")).toBe("12");
  expect(await call(SCHEMA, { frame: Buffer.of(0, 0x7f, 0, 0, 0) })).toBe("8");
  expect(await call(SCHEMA, { frame: Buffer.of(0, 0, 0, 0, 1, 0xff) })).toBe("13");
  expect(await call(SCHEMA)).toBe("0");
});

test.each([
  ["too long for a socket", "x".repeat(110), true],
  ["named with the handshake's separator", "a|b", true],
  ["missing", "missing", false],
])("a temporary folder that is %s gives way to loopback TCP", async (_, name, exists) => {
  if (exists) mkdirSync(join(project, name));
  const { line, call } = await start({ TMPDIR: join(project, name) });
  expect(line).toMatch(/^1\|6\|tcp\|127\.0\.0\.1:\d+\|grpc\|/);
  expect(await call(SCHEMA)).toBe("0");
});

test("SIGINT is ignored; Shutdown is answered, ends the process and removes the socket's folder", async () => {
  const { child, call, closed, address } = await start();
  child.kill("SIGINT");
  expect(await call(SCHEMA)).toBe("0");
  expect(existsSync(address)).toBe(true);
  expect(await call("/plugin.GRPCController/Shutdown")).toBe("0");
  expect(await closed).toEqual([0, null]);
  expect(existsSync(dirname(address))).toBe(false);
});

test("a provider whose engine was killed ends by itself", async () => {
  const { child, closed, address } = await start({}, ["sh", "-c", '"$0" & wait', program]);
  child.kill("SIGKILL");
  // The provider shares the shell's pipes, so they close only once it has gone too.
  await closed;
  expect(existsSync(dirname(address))).toBe(false);
});

test("logs are JSON lines with six fraction digits, and a stray rejection is logged, not fatal", async () => {
  const { call, output } = await start();
  expect(await call("/tfplugin6.Provider/ConfigureProvider")).toBe("0");
  await vi.waitFor(() => expect(output.stderr).toMatch(/stray rejection.*\n/), { timeout: 60_000 });
  const timestamp = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$/);
  expect(output.stderr.match(/^\{.*/gm).map((line) => JSON.parse(line))).toEqual([
    { "@level": "info", "@message": "two\nlines", "@timestamp": timestamp },
    { "@level": "error", "@message": "Uncaught exception: Error: stray rejection", "@timestamp": timestamp },
  ]);
  expect(await call(SCHEMA)).toBe("0");
});

test("under the real engine, Ctrl-C during a create leaves the id in state", async () => {
  const workspace = new Workspace({});
  onTestFinished(() => workspace.remove());
  workspace.write("cli.tfrc", `provider_installation {\n dev_overrides {\n "${ADDRESS}" = "${folder}"\n }\n}\n`);
  workspace.write("main.tf", `${REQUIRED_PROVIDERS}resource "yard_machine" "m" { name = "interrupted" }`);
  const { status, output } = await workspace.attempt("apply", "-auto-approve");
  expect(output).toContain('Could not create yard_machine "interrupted" (machine-1)');
  expect(status).toBe(1);
  const { resources } = JSON.parse(readFileSync(join(workspace.dir, "terraform.tfstate"), "utf8"));
  expect(resources[0].instances).toMatchObject([
    { status: "tainted", attributes: { id: "machine-1", revision: null } },
  ]);
});
