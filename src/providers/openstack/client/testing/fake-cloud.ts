import type { ServerOptions } from "node:https";
import { onTestFinished } from "vitest";
import type { Environment } from "../../../../http/message.ts";
import { lookup, never, type Seen, serve, type TestServer } from "../../../../http/testing/servers.ts";
import { type Cloud, connect, type Kind, type OpenStack, type Settings } from "../index.ts";

/** A status, a body (text is sent as it is) and headers. */
export type Canned = readonly [status: number, body?: unknown, headers?: Readonly<Record<string, string>>];
export type Routes = Record<string, Canned | ((request: Seen) => Canned | Promise<Canned>)>;

/** A catalogue row. The path is below the fake's own origin, unless it is a whole URL. */
export type Listing = readonly [type: string, path: string, region?: string, endpointInterface?: string];

export interface FakeCloud extends TestServer {
  /** Keyed by "METHOD /path". Anything else gets a proxy's 404. */
  readonly routes: Routes;
  readonly warnings: string[];
  readonly logs: string[];
  catalog: readonly Listing[];
  /** Answers a login with the next token: "token-1", "token-2" and so on. */
  issueToken(request: Seen): Canned;
  connect(settings?: Settings, env?: Environment): Promise<OpenStack>;
  open(settings?: Settings, env?: Environment): Promise<Cloud>;
  /** The requests so far, but for logins. */
  calls(): string[];
  logins(): Seen[];
}

type Thing = Kind<{ id: string }>;

function kind(service: Thing["service"], noun: string): Thing {
  return { service, noun, path: [`${noun}s`], singular: noun, plural: `${noun}s` };
}

export const networks: Thing = kind("network", "network");
export const servers: Thing = kind("compute", "server");
export const volumes: Thing = kind("block-storage", "volume");
export const projects: Thing = kind("identity", "project");
export const images: Thing = { ...kind("image", "image"), singular: undefined };

export const own: Readonly<Record<string, string>> = { "x-openstack-request-id": "req-1" };
export const password: string = "correct horse";

export async function fakeCloud(given: Routes = {}, tls?: ServerOptions): Promise<FakeCloud> {
  let tokens = 0;
  const routes: Routes = { "POST /v3/auth/tokens": (request) => fake.issueToken(request), ...given };
  const server = await serve(async (response, request) => {
    const route = routes[`${request.method} ${request.url.split("?")[0]}`] ?? [404, "<h1>nginx</h1>"];
    const [status, body, headers] = typeof route === "function" ? await route(request) : route;
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
  }, tls);
  const isLogin = (request: Seen) => request.url.endsWith("/auth/tokens");

  const fake: FakeCloud = {
    ...server,
    routes,
    warnings: [],
    logs: [],
    catalog: [
      ["network", "/neutron"],
      ["compute", "/nova/v2.1"],
      ["volumev3", "/cinder/v3/p1"],
      ["image", "/glance"],
    ],
    issueToken({ headers }) {
      const origin = `${tls ? "https" : "http"}://${headers.host}`;
      const catalog = fake.catalog.map(([type, path, region = "One", endpointInterface = "public"]) => ({
        type,
        endpoints: [{ interface: endpointInterface, region, url: path.startsWith("/") ? origin + path : path }],
      }));
      const token = { user: { id: "u1", name: "ann" }, project: { id: "p1", name: "web" }, catalog };
      return [201, { token }, { "x-subject-token": `token-${++tokens}` }];
    },
    async connect(settings, env = {}) {
      const openstack = await connect(
        { auth_url: `${server.url}/v3`, user_name: "ann", password, tenant_name: "web", ...settings },
        {
          env,
          userAgent: "freehold-test",
          log: (_, message) => fake.logs.push(message),
          warn: (summary, detail) => fake.warnings.push(`${summary}: ${detail}`),
        },
        { lookup, limits: { retryMs: 1 }, configFolders: [] },
      );
      onTestFinished(() => openstack.close());
      return openstack;
    },
    open: async (settings, env) => (await fake.connect(settings, env)).in(null, never),
    calls: () => server.seen.filter((request) => !isLogin(request)).map(({ method, url }) => `${method} ${url}`),
    logins: () => server.seen.filter(isLogin),
  };
  return fake;
}
