import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { RealClock } from "./core/clock.ts";
import { type LoggedRequest, RequestLog } from "./core/request-log.ts";
import { createOpenStack } from "./openstack/index.ts";
import { type OpenStackOptions, resolveSettings } from "./openstack/settings.ts";

export interface SimulatorOptions {
  /** The port on 127.0.0.1. By default the system picks a free one. */
  port?: number;
  openstack?: OpenStackOptions;
}

/** Sees a request before it is routed. It may delay it, and answers it by returning a response. */
export type Interceptor = (request: Request) => Response | undefined | Promise<Response | undefined>;

export interface Simulator {
  readonly url: string;
  /** The `OS_*` variables of the user `demo`. */
  readonly env: Readonly<Record<string, string>>;
  /** The `OS_*` variables of the user `admin`. */
  readonly adminEnv: Readonly<Record<string, string>>;
  /** The latest answered requests, oldest first. */
  readonly requests: readonly LoggedRequest[];
  /** For in-process tests. Returns a function that removes the handler. To read the body, clone the request. */
  intercept(handler: Interceptor): () => void;
  close(): Promise<void>;
}

const LOOPBACK = "127.0.0.1";

/** Starts a freshly seeded simulator. Its objects live in memory until `close`. */
export async function startSimulator(options: SimulatorOptions = {}): Promise<Simulator> {
  const settings = resolveSettings(options.openstack);
  // An image upload may take any time, and clients choose when to drop an idle connection.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 });
  const url = `http://${LOOPBACK}:${await listen(server, options.port ?? 0)}`;
  const clock = new RealClock();
  const openstack = createOpenStack(url, settings, clock);
  const log = new RequestLog();
  const interceptors = new Set<Interceptor>();

  async function answer(request: Request): Promise<Response> {
    for (const interceptor of [...interceptors]) {
      const response = await interceptor(request);
      if (response) return response;
    }
    return openstack.fetch(request);
  }

  async function answerAndLog(request: Request): Promise<Response> {
    const response = await answer(request);
    log.add({ ...openstack.describe(request), status: response.status });
    return response;
  }

  server.on("request", getRequestListener(answerAndLog, { overrideGlobalObjects: false }));

  return {
    url,
    env: openstack.env,
    adminEnv: openstack.adminEnv,
    requests: log.entries,
    intercept(handler) {
      interceptors.add(handler);
      return () => void interceptors.delete(handler);
    },
    close() {
      clock.stop();
      return new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      });
    },
  };
}

function listen(server: Server, port: number): Promise<number> {
  return new Promise((resolve, reject) => {
    server.once("error", reject);
    server.listen(port, LOOPBACK, () => resolve((server.address() as AddressInfo).port));
  });
}
