import { once } from "node:events";
import net from "node:net";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeAuthority } from "./testing/certificates.ts";
import { failureOf, folderWith, listen, lookup, never, serve, serveProxy, splice } from "./testing/servers.ts";
import { Transport, type TransportOptions } from "./transport.ts";

const [authority, stranger] = await Promise.all([makeAuthority("ours"), makeAuthority("theirs")]);
const site = await authority.issue("cloud.test", "proxy.test");
const tls = { ca: authority.cert };
const ok = (response) => response.end("ok");

async function read(url: string, options: Partial<TransportOptions>) {
  const transport = new Transport({ env: {}, lookup, maxRetries: 0, ...options });
  return transport.send({ method: "GET", url: new URL(url), effect: "none", signal: never });
}
const refusal = async (url: string, options: Partial<TransportOptions>) =>
  (await failureOf(read(url, options))).message;

describe("trust", () => {
  test("comes from SSL_CERT_FILE and SSL_CERT_DIR together, unless a CA is given", async () => {
    const { url } = await serve(ok, site);
    const good = folderWith({ "ca.pem": authority.cert.replaceAll("\n", "\r\n"), junk: "no PEM", "sub/x": "" });
    const bad = folderWith({ "ca.pem": stranger.cert });
    const byFile = { SSL_CERT_FILE: join(good, "ca.pem"), SSL_CERT_DIR: bad };
    const byFolder = { SSL_CERT_FILE: join(bad, "ca.pem"), SSL_CERT_DIR: [join(bad, "no"), good].join(delimiter) };
    const neither = { SSL_CERT_FILE: join(bad, "ca.pem"), SSL_CERT_DIR: bad };

    expect((await read(url, { env: byFile })).text).toBe("ok");
    expect((await read(url, { env: byFolder })).text).toBe("ok");
    expect(await refusal(url, { env: neither, trustAdvice: "Name the CA." })).toMatch(/not trusted.*\nName the CA\./);
    expect((await read(url, { env: neither, tls })).text).toBe("ok");
    expect(await refusal(url, { env: byFile, tls: { ca: stranger.cert } })).toContain("not trusted");
  });

  test("covers only the certificate's names, on every attempt, unless it is turned off", async () => {
    const { port, seen } = await serve(ok, site);
    const transport = new Transport({ env: {}, lookup, tls });
    const send = (host: string) =>
      transport.send({ method: "GET", url: new URL(`https://${host}:${port}`), effect: "none", signal: never });
    await send("cloud.test");
    await expect(send("other.test")).rejects.toThrow("ERR_TLS_CERT_ALTNAME_INVALID");
    await expect(send("other.test")).rejects.toThrow("ERR_TLS_CERT_ALTNAME_INVALID");
    expect(seen).toHaveLength(1);
    expect((await read(`https://other.test:${port}`, { tls: { insecure: true } })).text).toBe("ok");
  });

  test("may rest on an intermediate CA", async () => {
    const middle = await authority.intermediate("middle");
    const { url } = await serve(ok, await middle.issue("cloud.test"));
    expect((await read(url, { tls: { ca: middle.cert } })).text).toBe("ok");
  });

  test("a plain connection is never reused for an https URL", async () => {
    const { url, seen } = await serve(ok);
    const transport = new Transport({ env: {}, tls });
    const send = (to: string) => transport.send({ method: "GET", url: new URL(to), effect: "none", signal: never });
    await send(url);
    await failureOf(send(url.replace("http", "https")));
    expect(seen).toHaveLength(1);
  });

  test("a server that wants a client certificate gets it", async () => {
    const { url, seen } = await serve(ok, { ...site, ca: stranger.cert, requestCert: true });
    expect(await refusal(url, { tls })).toMatch(/client certificate|connection was closed/);
    expect(seen).toEqual([]);
    expect((await read(url, { tls: { ...tls, ...(await stranger.issue("ann")) } })).text).toBe("ok");
  });
});

describe("proxies", () => {
  test.each(["http", "https"])("an %s proxy tunnels TLS, and keeps its login to itself", async (scheme) => {
    const cloud = await serve(ok, site);
    const proxy = await serveProxy(cloud, "ann:p@ss", scheme === "https" ? site : undefined);
    const env = { HTTPS_PROXY: `${scheme}://ann:p%40ss@proxy.test:${proxy.port}` };
    expect((await read(`https://cloud.test:${cloud.port}`, { env, tls })).text).toBe("ok");
    expect(proxy.tunnels).toEqual([`cloud.test:${cloud.port}`]);
    expect(cloud.seen[0].headers["proxy-authorization"]).toBeUndefined();
    expect(await refusal(`https://other.test:${cloud.port}`, { env, tls })).toContain("not trusted");
  });

  test("a wrong login names the proxy but not the password", async () => {
    const cloud = await serve(ok, site);
    const proxy = await serveProxy(cloud, "ann:right");
    const env = { HTTPS_PROXY: `http://ann:hush@proxy.test:${proxy.port}` };
    const message = await refusal(`https://cloud.test:${cloud.port}`, { env, tls });
    expect(message).toContain(`through the proxy http://proxy.test:${proxy.port} failed`);
    expect(message).toContain("407");
    expect(message).not.toContain("hush");
  });

  test("plain HTTP is handed to the proxy whole, unless NO_PROXY names the host", async () => {
    const cloud = await serve(ok);
    const proxy = await serveProxy(cloud, "ann:pw");
    const env = { http_proxy: `ann:pw@127.0.0.1:${proxy.port}`, no_proxy: ".inside.test" };
    expect((await read(`http://cloud.test:${cloud.port}/a?b`, { env })).status).toBe(200);
    await read(`http://cloud.inside.test:${cloud.port}/c`, { env });
    expect(proxy.seen.map(({ url }) => url)).toEqual([`http://cloud.test:${cloud.port}/a?b`]);
    expect(cloud.seen.map(({ url }) => url)).toEqual(["/c"]);
  });

  test("a SOCKS proxy is given the host's name", async () => {
    const cloud = await serve(ok, site);
    let asked = "";
    const socks = net.createServer(async (client) => {
      await once(client, "data");
      client.write(Buffer.from([5, 0]));
      const [request] = await once(client, "data");
      asked = request.subarray(5, -2).toString();
      client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      splice(client, cloud);
    });
    const env = { HTTPS_PROXY: `socks5://127.0.0.1:${await listen(socks)}` };
    expect((await read(`https://cloud.test:${cloud.port}`, { env, tls })).text).toBe("ok");
    expect(asked).toBe("cloud.test");
  });

  test("a proxy that never answers meets the deadline", async () => {
    const port = await listen(net.createServer());
    const options = { env: { HTTPS_PROXY: `127.0.0.1:${port}` }, tls, limits: { connectMs: 30 } };
    expect(await refusal(`https://cloud.test:${port}`, options)).toContain("no connection was made");
  });
});
