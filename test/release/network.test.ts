// Bun has its own node:tls, node:http and node:net, so what src/http's tests show on Node is shown again here.
import { once } from "node:events";
import { createServer } from "node:net";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { makeAuthority } from "../../src/http/testing/certificates.ts";
import { listen, serve, serveProxy, splice } from "../../src/http/testing/servers.ts";
import { startSimulator } from "../../src/simulator/index.ts";
import { Job, requiring } from "./job.ts";

const [authority, stranger] = await Promise.all([makeAuthority("ours"), makeAuthority("theirs")]);
const middle = await authority.intermediate("middle");
const [site, client] = await Promise.all([authority.issue("cloud.test", "localhost"), stranger.issue("ann")]);

const FILES = {
  "main.tf": `${requiring("openstack")}
    provider "openstack" { max_retries = 0 }
    data "openstack_networking_network_v2" "external" { external = true }`,
  "ours.pem": authority.cert,
  "middle.pem": middle.cert,
  "theirs.pem": stranger.cert,
  "client.pem": client.cert,
  "client.key": client.key,
};

/** The simulator behind TLS, with a catalogue that names `host`. */
async function secureCloud(host: string, tls = site) {
  const simulator = await startSimulator();
  onTestFinished(() => simulator.close());
  const front = await serve(async (response, { method, url, headers, body }) => {
    const sent = Object.entries(headers).filter(([name]) => /^(x-|content-type|accept$)/.test(name));
    const reply = await fetch(simulator.url + url, { method, headers: sent, body: body || undefined });
    const kept = [...reply.headers].filter(([name]) => /^(x-|content-type)/.test(name));
    response.writeHead(reply.status, kept.flat()).end(moved(await reply.text()));
  }, tls);
  const moved = (text: string) => text.replaceAll(simulator.url, `https://${host}:${front.port}`);
  return { ...front, env: { ...simulator.env, OS_AUTH_URL: moved(simulator.env.OS_AUTH_URL) } };
}

describe.for(inject("release").engines)("$name", (engine) => {
  async function plan(cloud, env, files = {}) {
    const job = Job.with("openstack", engine, { ...cloud.env, ...env });
    job.write({ ...FILES, ...files });
    return job.attempt("plan");
  }
  async function expectRead(cloud, env, files = {}) {
    expect(await plan(cloud, env, files)).toMatchObject({
      status: 0,
      output: expect.stringContaining("Read complete"),
    });
  }
  /** The cloud must not have got the password. */
  async function expectRefusal(cloud, env, message: RegExp) {
    const { status, output } = await plan(cloud, env);
    expect({ status, output }).toEqual({ status: 1, output: expect.stringMatching(message) });
    expect(cloud.seen).toEqual([]);
    return output;
  }

  test("a private CA is trusted only where it is named, and connections are reused", async () => {
    const cloud = await secureCloud("localhost");
    await expectRefusal(cloud, { NODE_TLS_REJECT_UNAUTHORIZED: "0" }, /not trusted.*name it in cacert_file/);
    await expectRefusal(cloud, { SSL_CERT_FILE: "ours.pem", OS_CACERT: "theirs.pem" }, /not trusted/);
    await expectRead(cloud, { OS_CACERT: "ours.pem" });
    expect(new Set(cloud.seen.map(({ clientPort }) => clientPort)).size).toBeLessThan(cloud.seen.length);
    await expectRead(cloud, { SSL_CERT_FILE: "ours.pem" });
  });

  test("trust may rest on an intermediate CA", async () => {
    await expectRead(await secureCloud("127.0.0.1", await middle.issue("cloud.test")), { OS_CACERT: "middle.pem" });
  });

  test("a certificate for another name is refused, unless insecure is set", async () => {
    const cloud = await secureCloud("localhost", await authority.issue("other.test"));
    await expectRefusal(cloud, { OS_CACERT: "ours.pem" }, /not trusted.*ERR_TLS_CERT_ALTNAME_INVALID/);
    await expectRead(cloud, { OS_INSECURE: "true" });
  });

  test("a server that wants a client certificate gets it", async () => {
    const cloud = await secureCloud("127.0.0.1", { ...site, ca: stranger.cert, requestCert: true });
    await expectRefusal(cloud, { OS_CACERT: "ours.pem" }, /client certificate|connection was closed/);
    await expectRead(cloud, { OS_CACERT: "ours.pem", OS_CERT: "client.pem", OS_KEY: "client.key" });
  });

  test("a server that does not speak TLS is named as such", async () => {
    const { port, seen } = await serve((response) => response.end());
    const { env } = await secureCloud("127.0.0.1");
    await expectRefusal({ env, seen }, { OS_AUTH_URL: `https://127.0.0.1:${port}/v3` }, /does not speak TLS/);
  });

  test.for(["http", "https"])("an %s proxy tunnels TLS, and keeps its login to itself", async (scheme) => {
    const cloud = await secureCloud("cloud.test");
    const proxy = await serveProxy(cloud, "ann:p@ss", scheme === "https" ? site : undefined);
    await expectRead(cloud, { OS_CACERT: "ours.pem", HTTPS_PROXY: `${scheme}://ann:p%40ss@127.0.0.1:${proxy.port}` });
    expect(new Set(proxy.tunnels)).toEqual(new Set([`cloud.test:${cloud.port}`]));
    expect(cloud.seen.filter(({ headers }) => headers["proxy-authorization"])).toEqual([]);
  });

  test("a tunnel is no excuse for a wrong certificate, and a wrong login is not shown", async () => {
    const cloud = await secureCloud("other.test");
    const { port } = await serveProxy(cloud, "ann:right");
    const through = (login: string) => ({ OS_CACERT: "ours.pem", HTTPS_PROXY: `http://${login}@127.0.0.1:${port}` });
    await expectRefusal(cloud, through("ann:right"), /not trusted/);
    expect(await expectRefusal(cloud, through("ann:hush"), /refused the tunnel with status 407/)).not.toContain("hush");
  });

  test("a SOCKS proxy is given the host's name", async () => {
    const cloud = await secureCloud("cloud.test");
    const asked = new Set();
    const socks = createServer(async (socket) => {
      await once(socket, "data");
      socket.write(Buffer.from([5, 0]));
      const [request] = await once(socket, "data");
      asked.add(request.subarray(5, -2).toString());
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      splice(socket, cloud);
    });
    await expectRead(cloud, { OS_CACERT: "ours.pem", HTTPS_PROXY: `socks5://127.0.0.1:${await listen(socks)}` });
    expect([...asked]).toEqual(["cloud.test"]);
  });

  test("NO_PROXY takes a host past the proxy", async () => {
    // Loopback is never proxied. This address is not loopback by its spelling, yet reaches our server with no look-up.
    const cloud = await secureCloud("0.0.0.0");
    const proxy = await serveProxy(cloud, "ann:pw");
    const env = { OS_INSECURE: "true", HTTPS_PROXY: `127.0.0.1:${proxy.port}`, HTTP_PROXY: `127.0.0.1:${proxy.port}` };
    await expectRefusal(cloud, env, /407/);
    await expectRead(cloud, { ...env, NO_PROXY: "example.test,0.0.0.0/32" });
    expect(proxy.seen).toEqual([]);
  });

  test("the project's .env and bunfig.toml are not read", async () => {
    const files = {
      ".env": "OS_CACERT=theirs.pem\n",
      "bunfig.toml": 'preload = ["./exit.js"]\n',
      "exit.js": "process.exit(9)",
    };
    await expectRead(await secureCloud("127.0.0.1"), { SSL_CERT_FILE: "ours.pem" }, files);
  });
});
