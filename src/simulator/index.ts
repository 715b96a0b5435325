import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { RealClock } from "./core/clock.ts";
import type { SimulatedCloud } from "./core/cloud.ts";
import { type LoggedRequest, RequestLog } from "./core/request-log.ts";
import { controlFaults, FAULTS_PATH } from "./faults/control.ts";
import { type FaultControl, Injector } from "./faults/injector.ts";
import { type FaultOptions, resolveSpec } from "./faults/spec.ts";
import { createNutanix } from "./nutanix/index.ts";
import { type NutanixOptions, resolveNutanixSettings } from "./nutanix/settings.ts";
import { createOpenStack } from "./openstack/index.ts";
import { type OpenStackOptions, resolveSettings } from "./openstack/settings.ts";
import { createOxide } from "./oxide/index.ts";
import { type OxideOptions, resolveOxideSettings } from "./oxide/settings.ts";

export interface SimulatorOptions {
  /** The port on 127.0.0.1. By default the system picks a free one. */
  port?: number;
  openstack?: OpenStackOptions;
  nutanix?: NutanixOptions;
  oxide?: OxideOptions;
  faults?: FaultOptions;
}

/** Sees a request before it is routed. It may delay it, and answers it by returning a response. */
export type Interceptor = (request: Request) => Response | undefined | Promise<Response | undefined>;

/** Copies of a request and of its reply, whose bodies may be read. */
export interface Exchange {
  readonly request: Request;
  readonly response: Response;
  /** Whether an interceptor made the reply. */
  readonly isIntercepted: boolean;
}

/** Sees each exchange. The reply is sent when it has finished. */
export type Observer = (exchange: Exchange) => void | Promise<void>;

export interface Simulator {
  readonly url: string;
  /** Every cloud's variables for its user `demo`, and `FREEHOLD_SIM_URL`. */
  readonly env: Readonly<Record<string, string>>;
  /** The same for each cloud's administrator. */
  readonly adminEnv: Readonly<Record<string, string>>;
  /** The latest requests that a cloud or an interceptor answered, oldest first. */
  readonly requests: readonly LoggedRequest[];
  /** Faults strike in front of the clouds, so the log, interceptors and observers see what a cloud would. */
  readonly faults: FaultControl;
  /** For in-process tests. Returns a function that removes the handler. To read the body, clone the request. */
  intercept(handler: Interceptor): () => void;
  /** For in-process tests. Returns a function that removes the observer. */
  observe(observer: Observer): () => void;
  close(): Promise<void>;
}

/** A cloud whose API is under `/ROOT/`, and whose part of the control API is under `/freehold/NAME/`. */
interface Mount {
  readonly name: string;
  readonly root: string;
  readonly cloud: SimulatedCloud;
}

const LOOPBACK = "127.0.0.1";
const CONTROL_ROOT = "freehold";

/** Starts a freshly seeded simulator. Its objects live in memory until `close`. */
export async function startSimulator(options: SimulatorOptions = {}): Promise<Simulator> {
  const settings = resolveSettings(options.openstack);
  const nutanixSettings = resolveNutanixSettings(options.nutanix);
  const oxideSettings = resolveOxideSettings(options.oxide);
  const faultSpec = resolveSpec(options.faults === undefined ? {} : options.faults);
  // An image upload may take any time, and clients choose when to drop an idle connection.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 });
  const url = `http://${LOOPBACK}:${await listen(server, options.port ?? 0)}`;
  const clock = new RealClock();
  const openstack = createOpenStack(url, settings, clock);
  // OpenStack has a root for each service, and takes whatever is left.
  const mounts: Mount[] = [
    { name: "nutanix", root: "api", cloud: createNutanix(url, nutanixSettings, clock) },
    { name: "oxide", root: "v1", cloud: createOxide(url, oxideSettings, clock) },
  ];
  const clouds: SimulatedCloud[] = [openstack, ...mounts.map(({ cloud }) => cloud)];
  const log = new RequestLog();
  const interceptors = new Set<Interceptor>();
  const observers = new Set<Observer>();
  const faults = new Injector({ fetch: answer, expireTokens: openstack.expireTokens }, faultSpec);

  function cloudOf(request: Request): SimulatedCloud {
    const [, first, second] = new URL(request.url).pathname.split("/");
    const mount = mounts.find(({ name, root }) => (first === CONTROL_ROOT ? second === name : first === root));
    return mount?.cloud ?? openstack;
  }

  async function intercepted(request: Request): Promise<Response | undefined> {
    for (const interceptor of [...interceptors]) {
      const response = await interceptor(request);
      if (response) return response;
    }
    return undefined;
  }

  async function answer(request: Request): Promise<Response> {
    const cloud = cloudOf(request);
    const watching = [...observers].map((observer) => ({ observer, copy: request.clone() }));
    const replacement = await intercepted(request);
    const response = replacement ?? (await cloud.fetch(request));
    log.add({ ...cloud.describe(request), status: response.status });
    for (const { observer, copy } of watching) {
      await observer({ request: copy, response: response.clone(), isIntercepted: replacement !== undefined });
    }
    return response;
  }

  function receive(request: Request, { outgoing }: HttpBindings): Promise<Response> {
    const { pathname } = new URL(request.url);
    if (pathname === FAULTS_PATH) return controlFaults(faults, request);
    return pathname.startsWith(`/${CONTROL_ROOT}/`) ? answer(request) : faults.answer(request, outgoing);
  }

  function variables(user: "env" | "adminEnv"): Record<string, string> {
    return { ...Object.fromEntries(clouds.flatMap((cloud) => Object.entries(cloud[user]))), FREEHOLD_SIM_URL: url };
  }

  server.on(
    "request",
    getRequestListener((request, bindings) => receive(request, bindings as HttpBindings), {
      overrideGlobalObjects: false,
    }),
  );

  return {
    url,
    env: variables("env"),
    adminEnv: variables("adminEnv"),
    requests: log.entries,
    faults,
    intercept(handler) {
      interceptors.add(handler);
      return () => void interceptors.delete(handler);
    },
    observe(observer) {
      observers.add(observer);
      return () => void observers.delete(observer);
    },
    close() {
      clock.stop();
      faults.close();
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
