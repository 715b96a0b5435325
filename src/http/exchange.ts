import http from "node:http";
import { Readable } from "node:stream";
import { type Dialer, isForwarded, proxyHeaders } from "./dial.ts";
import { explain, StoppedError, TransportError } from "./errors.ts";
import type { Headers, Limits, Reply, Request, StreamedReply, Upload } from "./message.ts";
import type { Pool, PooledOptions } from "./pool.ts";
import { portOf } from "./proxy.ts";

export interface Route {
  readonly pool: Pool;
  readonly dialer: Dialer;
  readonly proxy: URL | undefined;
  readonly limits: Limits;
}

/** One attempt at one request. It fails with a `TransportError` or a `StoppedError`. */
export class Exchange {
  readonly #request: Request;
  readonly #route: Route;
  /** Fires, with the error as its reason, when the attempt fails. */
  readonly #failure = new AbortController();
  #outgoing: http.ClientRequest | undefined;
  #source: Readable | undefined;
  #timer: NodeJS.Timeout | undefined;
  #sent = false;
  #answered = false;
  #over = false;

  constructor(request: Request, route: Route) {
    this.#request = request;
    this.#route = route;
  }

  /** Reads the whole reply within one deadline. */
  async buffered(): Promise<Reply> {
    const { replyBytes } = this.#route.limits;
    const response = await this.#start();
    const chunks: Buffer[] = [];
    let size = 0;
    response.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= replyBytes) chunks.push(chunk);
      else this.#fail(new TransportError(`the reply is larger than the limit of ${replyBytes} bytes`, "final", true));
    });
    await this.#until((done) => response.once("end", done));
    this.#finish();
    // A server may refuse an upload without reading it.
    if (!this.#outgoing?.writableEnded) this.#outgoing?.destroy();
    const bytes = Buffer.concat(chunks);
    return { ...headOf(response), text: bytes.toString(), bytes };
  }

  /** Hands the reply over as it arrives. Time counts as a stall only while the reader is waiting. */
  async streamed(describe: (error: Error) => Error): Promise<StreamedReply> {
    const response = await this.#start();
    clearTimeout(this.#timer);
    const body = new Readable({
      read: () => {
        this.#expect("the download stalled for", this.#route.limits.stallMs);
        response.resume();
      },
      destroy: (error, done) => {
        this.#finish();
        if (!response.readableEnded) this.#outgoing?.destroy();
        done(error);
      },
    });
    // The reader may not be listening yet. It finds the error on the stream when it starts.
    body.on("error", () => undefined);
    response.pause();
    response.on("data", (chunk: Buffer) => {
      clearTimeout(this.#timer);
      if (!body.push(chunk)) response.pause();
    });
    response.once("end", () => {
      this.#finish();
      body.push(null);
    });
    this.#onFailure((error) => body.destroy(describe(error)));
    return { ...headOf(response), body };
  }

  #start(): Promise<http.IncomingMessage> {
    const { signal, json, form, upload } = this.#request;
    const text = form ? String(new URLSearchParams(form)) : JSON.stringify(json);
    const body = text === undefined ? undefined : Buffer.from(text);
    return this.#until((done) => {
      if (signal.aborted) return this.#stop();
      const outgoing = this.#open(body);
      this.#outgoing = outgoing;
      signal.addEventListener("abort", this.#stop);
      this.#expect("no connection was made within", this.#route.limits.connectMs);

      const fail = (error: Error) => this.#fail(explain(error, this.#sent, outgoing.reusedSocket && !this.#answered));
      outgoing.on("error", fail);
      outgoing.once("response", (response) => {
        this.#answered = true;
        response.on("error", fail);
        done(response);
      });
      outgoing.once("socket", () => {
        if (this.#over) return;
        this.#sent = true;
        if (upload) return this.#pump(upload, outgoing);
        this.#expectReply();
        outgoing.end(body);
      });
    });
  }

  #open(body: Buffer | undefined): http.ClientRequest {
    const { method, url, headers, form, upload } = this.#request;
    const type = form ? "application/x-www-form-urlencoded" : "application/json";
    const { pool, dialer, proxy } = this.#route;
    const forwarded = proxy && isForwarded(url, proxy);
    const all: Headers = {
      host: url.host,
      ...(body && { "content-type": type, "content-length": String(body.length) }),
      ...(upload && { "content-type": "application/octet-stream", "content-length": String(upload.length) }),
      ...(forwarded && proxyHeaders(proxy)),
      ...headers,
    };
    const options: PooledOptions = {
      method,
      // The pool files connections under host and port. With the scheme there, plain and TLS ones never mix.
      host: `${url.protocol}${url.hostname}`,
      port: portOf(url),
      path: `${forwarded ? url.origin : ""}${url.pathname}${url.search}`,
      headers: Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)),
      agent: pool,
      dial: () => dialer.dial(url, proxy, this.#failure.signal),
    };
    try {
      return http.request(options);
    } catch (error) {
      throw explain(error as Error, false);
    }
  }

  #pump(upload: Upload, outgoing: http.ClientRequest): void {
    const refuse = (why: string) => this.#fail(new TransportError(`the data to upload ${why}`, "final", true));
    const progress = () => this.#expect("the upload stalled for", this.#route.limits.stallMs);
    const send = async () => {
      this.#source = upload.open();
      let size = 0;
      // The chunk that completes the upload waits for the source's end, so that a source that turns out too long,
      // or fails a check of its own, never leaves a whole upload behind.
      let last: Buffer | undefined;
      for await (const chunk of this.#source as AsyncIterable<Buffer>) {
        progress();
        size += Buffer.byteLength(chunk);
        if (size > upload.length) break;
        if (size === upload.length) last ??= chunk;
        else if (!outgoing.write(chunk)) await this.#until((done) => outgoing.once("drain", done));
      }
      if (size !== upload.length) return refuse(`is not the ${upload.length} bytes that it was at the start`);
      this.#expectReply();
      outgoing.end(last);
    };
    progress();
    send().catch((error: Error) => refuse(`could not be read: ${error.message}`));
  }

  /** A write that has been sent is heard out, since its reply may hold the only record of a new object. */
  readonly #stop = (): void => {
    const { effect, upload, signal } = this.#request;
    if (this.#sent && effect !== "none" && !upload) return;
    this.#fail(new StoppedError(signal, "during the request"));
  };

  #expectReply(): void {
    const { readMs, writeMs } = this.#route.limits;
    this.#expect("no whole reply came within", this.#request.effect === "none" ? readMs : writeMs);
  }

  #expect(complaint: string, ms: number): void {
    clearTimeout(this.#timer);
    if (this.#over) return;
    const expire = () => this.#fail(new TransportError(`${complaint} ${ms / 1000} s`, "timeout", this.#sent));
    this.#timer = setTimeout(expire, ms);
  }

  /** Waits for `listen` to call back, or for the attempt to fail. */
  #until<T>(listen: (done: (value: T) => void) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      const forget = this.#onFailure(reject);
      listen((value) => {
        forget();
        resolve(value);
      });
    });
  }

  #onFailure(report: (error: Error) => void): () => void {
    const { signal } = this.#failure;
    const listener = () => report(signal.reason);
    if (signal.aborted) listener();
    signal.addEventListener("abort", listener);
    return () => signal.removeEventListener("abort", listener);
  }

  #fail(error: Error): void {
    if (this.#over) return;
    this.#finish();
    this.#failure.abort(error);
    this.#outgoing?.destroy();
  }

  #finish(): void {
    this.#over = true;
    clearTimeout(this.#timer);
    this.#request.signal.removeEventListener("abort", this.#stop);
    this.#source?.destroy();
  }
}

function headOf(response: http.IncomingMessage): { status: number; headers: Headers } {
  const headers = Object.entries(response.headers).map(([name, value]) => [name, value?.toString()]);
  return { status: response.statusCode ?? 0, headers: Object.fromEntries(headers) };
}
