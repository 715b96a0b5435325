import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { describe, expect, test, vi } from "vitest";
import type { Request } from "./message.ts";
import { failureOf, listen, lookup, never, serve } from "./testing/servers.ts";
import { Transport, type TransportOptions } from "./transport.ts";

const transport = (options: Partial<TransportOptions> = {}) =>
  new Transport({ env: {}, lookup, ...options, limits: { retryMs: 1, ...options.limits } });
const get = (url: string, more: Partial<Request> = {}): Request => ({
  method: "GET",
  url: new URL(url),
  effect: "none",
  signal: never,
  ...more,
});
const post = (url: string, more: Partial<Request> = {}) =>
  get(url, { method: "POST", effect: "once", json: { a: 1 }, ...more });
const put = (url: string, open: () => Readable, length: number, signal = never) =>
  get(url, { method: "PUT", effect: "idempotent", upload: { open, length }, signal });
const messageOf = async (promise: Promise<unknown>) => (await failureOf(promise)).message;
const endless = () =>
  new Readable({
    read() {
      this.push(Buffer.alloc(65_536));
    },
  });

describe("connections", () => {
  test("reads share a connection, a POST gets its own, and close drops idle ones", async () => {
    const { url, seen } = await serve((response) => response.end());
    const client = transport();
    for (const request of [get(url), get(url), post(url)]) await client.send(request);
    client.close();
    await client.send(get(url));
    expect(seen[1].clientPort).toBe(seen[0].clientPort);
    expect(new Set(seen.map((request) => request.clientPort)).size).toBe(3);
  });

  test("a reset of a reused connection is repeated even without retries", async () => {
    const { url } = await serve((response, _, count) => (count === 2 ? response.destroy() : response.end("ok")));
    const client = transport({ maxRetries: 0 });
    await client.send(get(url));
    expect((await client.send(get(url))).text).toBe("ok");
  });

  test("a reply past the size limit is refused", async () => {
    const { url, seen } = await serve((response) => endless().pipe(response));
    const sent = transport({ limits: { replyBytes: 100_000 } }).send(get(url));
    expect(await messageOf(sent)).toContain("larger than the limit of 100000 bytes");
    expect(seen).toHaveLength(1);
  });

  test("a reply that never ends meets the deadline", async () => {
    const { url } = await serve((response) => response.write("{"));
    expect(await messageOf(transport({ limits: { readMs: 30 } }).send(get(url)))).toContain("no whole reply came");
  });

  test("a handshake that never ends is a failure to connect, with nothing sent", async () => {
    const port = await listen(net.createServer());
    const client = transport({ limits: { connectMs: 30 }, tls: { insecure: true } });
    expect(await messageOf(client.send(post(`https://127.0.0.1:${port}`)))).toMatch(/no connection was made.*s\.$/);
  });

  test("a server that speaks something else is named as such", async () => {
    const port = await listen(net.createServer((socket) => socket.resume().write("SSH-2.0-test\r\n")));
    const client = transport({ tls: { insecure: true } });
    expect(await messageOf(client.send(get(`http://127.0.0.1:${port}`)))).toContain("not HTTP");
    expect(await messageOf(client.send(get(`https://127.0.0.1:${port}`)))).toContain("does not speak TLS");
  });

  test("a header that HTTP cannot carry is a plain error", async () => {
    const { url } = await serve((response) => response.end());
    expect(await messageOf(transport().send(get(url, { headers: { "x-a": "b\nc" } })))).toContain("x-a");
  });
});

describe("retries", () => {
  test.each([408, 429, 502, 503, 504])("a read is repeated after %i", async (status) => {
    const { url } = await serve((response, _, count) => response.writeHead(count < 3 ? status : 200).end());
    expect((await transport().send(get(url))).status).toBe(200);
  });

  test.each([
    [undefined, 7],
    [0, 1],
    [7, 8],
  ])("a limit of %s makes %i attempts", async (maxRetries, attempts) => {
    const { url, seen } = await serve((response) => response.writeHead(503).end());
    expect((await transport({ maxRetries }).send(get(url))).status).toBe(503);
    expect(seen).toHaveLength(attempts);
  });

  test("a reply that is cut short is read again", async () => {
    const { url } = await serve((response, _, count) => {
      if (count > 1) return response.end("whole");
      response.writeHead(200, { "content-length": 99 }).write("half", () => response.destroy());
    });
    expect((await transport().send(get(url))).text).toBe("whole");
  });

  test("a POST whose reply is lost is not repeated, and the error says why", async () => {
    const { url, seen } = await serve((response) => response.destroy());
    expect(await messageOf(transport({ maxRetries: 5 }).send(post(url)))).toContain("that object may exist");
    expect(seen).toHaveLength(1);
  });

  test("a POST that never left is repeated", async () => {
    const { port, seen } = await serve((response) => response.end());
    const flaky = vi.fn(lookup).mockImplementationOnce((_name, _options, done) => {
      setImmediate(() => done(Object.assign(new Error("lookup"), { code: "EAI_AGAIN" }), ""));
    });
    await transport({ lookup: flaky }).send(post(`http://cloud.test:${port}`));
    expect([flaky.mock.calls.length, seen.length]).toEqual([2, 1]);
  });

  test("a stop during the pause reports the last failure", async () => {
    const stop = new AbortController();
    const { url } = await serve((response) => response.writeHead(429, { "retry-after": "200" }).end());
    const trace = (line: string) => line.includes("repeated in 200000 ms") && stop.abort(new Error("stopped"));
    const sent = transport({ trace }).send(get(url, { signal: stop.signal }));
    expect(await messageOf(sent)).toBe(`stopped while waiting to repeat GET ${url}/: the server answered 429`);
  });
});

describe("stopping", () => {
  test("a read ends at once, and nothing new starts", async () => {
    const stop = new AbortController();
    const { url, seen } = await serve(() => stop.abort(new Error("timed out after 1m")));
    const { signal } = stop;
    expect(await messageOf(transport().send(get(url, { signal })))).toBe(`timed out after 1m during GET ${url}/`);
    await failureOf(transport().send(post(url, { signal })));
    expect(seen).toHaveLength(1);
  });

  test("a write that has been sent is heard out", async () => {
    const stop = new AbortController();
    const { url } = await serve((response) => {
      stop.abort(new Error("stopped"));
      response.end("the id");
    });
    expect((await transport().send(post(url, { signal: stop.signal }))).text).toBe("the id");
  });

  test("an upload ends at once", async () => {
    const stop = new AbortController();
    const port = await listen(http.createServer(() => stop.abort(new Error("stopped"))));
    const source = endless();
    const sent = transport().send(put(`http://127.0.0.1:${port}`, () => source, 2 ** 40, stop.signal));
    expect(await messageOf(sent)).toMatch(/^stopped during PUT/);
    expect(source.destroyed).toBe(true);
  });
});

describe("uploads", () => {
  test("are opened again for a repeat", async () => {
    const { url, seen } = await serve((response, _, count) => response.writeHead(count === 1 ? 502 : 204).end());
    await transport().send(put(url, () => Readable.from([Buffer.from("ab"), Buffer.from("c")]), 3));
    expect(seen.map((request) => request.body)).toEqual(["abc", "abc"]);
  });

  test.each([
    ["is too short", ["ab"], "is not the 3 bytes"],
    ["is too long", ["abc", "d"], "is not the 3 bytes"],
    ["fails at its end", ["abc", new Error("bad checksum")], "could not be read: bad checksum"],
  ])("never complete if the source %s", async (_, parts, complaint) => {
    const { url, seen } = await serve((response) => response.end());
    function* source() {
      for (const part of parts) {
        if (part instanceof Error) throw part;
        yield Buffer.from(part);
      }
    }
    expect(await messageOf(transport().send(put(url, () => Readable.from(source()), 3)))).toContain(complaint);
    expect(seen).toEqual([]);
  });

  test("end with a refusal that comes early", async () => {
    const port = await listen(http.createServer((_, response) => response.writeHead(413).end("too large")));
    expect((await transport().send(put(`http://127.0.0.1:${port}`, endless, 2 ** 40))).status).toBe(413);
  });

  test("fail when the server stops reading", async () => {
    const port = await listen(http.createServer(() => undefined));
    const sent = transport({ limits: { stallMs: 30 } }).send(put(`http://127.0.0.1:${port}`, endless, 2 ** 40));
    expect(await messageOf(sent)).toContain("the upload stalled");
  });
});

describe("redirects", () => {
  test("are followed within an origin", async () => {
    const { url, seen } = await serve((response, _, count) =>
      response.writeHead(count === 1 ? 307 : 200, { location: "/moved" }).end(),
    );
    await transport().send(post(url, { headers: { "x-auth-token": "t" } }));
    expect(seen[1]).toMatchObject({ url: "/moved", body: '{"a":1}', headers: { "x-auth-token": "t" } });
  });

  test("never take an API call to another origin", async () => {
    const other = await serve((response) => response.end());
    const { url } = await serve((response) => response.writeHead(307, { location: other.url }).end());
    expect(await messageOf(transport().send(get(url)))).toContain(`redirected to ${other.url}/`);
    expect(other.seen).toEqual([]);
  });

  test("neither loop nor turn a write into a read", async () => {
    const { url } = await serve((response) => response.writeHead(302, { location: "/" }).end());
    expect(await messageOf(transport().send(get(url)))).toContain("more than 10 times");
    expect(await messageOf(transport().send(post(url)))).toContain("into a GET");
  });
});

describe("downloads", () => {
  test("follow redirects, and leave credentials at the first origin", async () => {
    const content = "x".repeat(1_000_000);
    const mirror = await serve((response) => response.end(content));
    const first = await serve((response) => response.writeHead(302, { location: mirror.url }).end());
    const { body } = await transport().download(first.url, never, { username: "a", password: "b" });
    expect((await text(body)).length).toBe(content.length);
    expect(first.seen[0].headers.authorization).toBe("Basic YTpi");
    expect(mirror.seen[0].headers.authorization).toBeUndefined();
  });

  test("keep credentials and queries out of errors", async () => {
    const { port, url } = await serve((response) => response.writeHead(403).end());
    const download = transport().download(`http://ann:hush@127.0.0.1:${port}/disk?x=hush`, never);
    expect(await messageOf(download)).toBe(`GET ${url}/disk?*** failed with status 403.`);
    expect(await messageOf(transport().download("disk.img", never))).toContain("not an http:// or https:// URL");
  });

  test("fail when they stall, are cut short or are stopped", async () => {
    const responses: http.ServerResponse[] = [];
    const { url } = await serve((response) => {
      responses.push(response);
      response.writeHead(200, { "content-length": 9 }).write("half");
    });
    const stalled = await transport({ limits: { stallMs: 30 } }).download(url, never);
    expect(await messageOf(text(stalled.body))).toContain("the download stalled");

    const cut = await transport().download(url, never);
    responses[1].destroy();
    expect(await messageOf(text(cut.body))).toContain("closed before the reply was complete");

    const stop = new AbortController();
    const stopped = await transport().download(url, stop.signal);
    stop.abort(new Error("stopped"));
    expect(await messageOf(text(stopped.body))).toMatch(/^stopped during GET/);
  });

  test("hang up when the reader does", async () => {
    let closed: Promise<unknown> | undefined;
    const { url } = await serve((response) => {
      closed = once(endless().pipe(response), "close");
    });
    (await transport().download(url, never)).body.destroy();
    expect(await closed).toEqual([]);
  });
});

describe("guards", () => {
  test("FREEHOLD_READ_ONLY lets only requests without effect out", async () => {
    const { url, seen } = await serve((response) => response.end());
    const client = transport({ env: { FREEHOLD_READ_ONLY: "1" } });
    for (const request of [post(url), get(url, { method: "DELETE", effect: "idempotent" })]) {
      expect(await messageOf(client.send(request))).toContain("FREEHOLD_READ_ONLY");
    }
    await client.send(get(url));
    expect(seen.map((request) => request.method)).toEqual(["GET"]);
  });

  test("FREEHOLD_SIM refuses a named host before looking it up, but not a download", async () => {
    const { url, port } = await serve((response) => response.end("ok"));
    const spy = vi.fn(lookup);
    const client = transport({ lookup: spy, env: { FREEHOLD_SIM: "1" } });
    for (const host of ["cloud.test", "127.0.0.1.cloud.test", "localhost.cloud.test"]) {
      expect(await messageOf(client.send(get(`http://${host}:${port}`)))).toContain("FREEHOLD_SIM");
    }
    expect(spy).not.toHaveBeenCalled();
    expect((await client.send(get(url))).text).toBe("ok");
    expect(await text((await client.download(`http://files.test:${port}`, never)).body)).toBe("ok");
  });
});
