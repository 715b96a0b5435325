import http from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";

export interface PooledOptions extends http.RequestOptions {
  /** Opens a connection, if no idle one is at hand. */
  readonly dial?: () => Promise<Socket>;
}

/** Under the minute after which most load balancers drop an idle connection. */
const idleMs = 30_000;

/** Keeps connections for reuse. It leaves TLS and proxies to each request's `dial`, and so serves both schemes. */
export class Pool extends http.Agent {
  constructor(keepAlive: boolean) {
    super({ keepAlive, timeout: idleMs, maxFreeSockets: 32 });
  }

  override createConnection(options: PooledOptions, done?: (error: Error | null, socket: Duplex) => void): undefined {
    const fail = done as ((error: Error) => void) | undefined;
    options.dial?.().then((socket) => done?.(null, socket), fail);
    return undefined;
  }
}
