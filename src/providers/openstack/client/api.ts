import type { Effect, Environment, Request } from "../../../http/message.ts";
import { urlOf } from "../../../http/paths.ts";
import { Shared } from "../../../http/shared.ts";
import type { Transport } from "../../../http/transport.ts";
import { type Answer, isGone } from "./api-error.ts";
import type { Call, Location, Need, Query, Service } from "./cloud.ts";
import type { Commons } from "./commons.ts";
import type { Discovery } from "./discovery.ts";
import type { Endpoint } from "./endpoint.ts";
import { compareVersions, microversionHeaders } from "./microversion.ts";
import { services } from "./services.ts";
import type { Session } from "./session.ts";

/** What all of a provider's operations share. */
export interface Connection {
  readonly env: Environment;
  readonly transport: Transport;
  readonly commons: Commons;
  readonly session: Session;
  readonly discovery: Discovery;
  readonly computeCeiling: string | undefined;
}

export interface ApiCall extends Call {
  /** Microversions to use if the cloud has them. */
  readonly wishes?: readonly string[];
  /** A ready-made query string, in place of `query`. */
  readonly search?: string;
}

/** Turns one operation's calls into requests: finds the endpoint, settles the microversion and sends. */
export class Api {
  readonly #connection: Connection;
  readonly #region: string;
  readonly #signal: AbortSignal;
  #isSharing: boolean;
  #writes = 0;

  constructor(connection: Connection, region: string, signal: AbortSignal, isSharing: boolean) {
    this.#connection = connection;
    this.#region = region;
    this.#signal = signal;
    this.#isSharing = isSharing;
  }

  /** Whether this operation may be given what others have read. */
  get isSharing(): boolean {
    return this.#isSharing;
  }

  stopSharing(): void {
    this.#isSharing = false;
  }

  /** How many writes this operation has sent. */
  get writes(): number {
    return this.#writes;
  }

  async send(service: Service, call: ApiCall): Promise<Answer> {
    const url = await this.urlOf(service, call, call.query);
    if (call.search !== undefined) url.search = call.search;

    const word = services[service].microversionWord;
    const version = await this.#microversionFor(service, call);
    const ownHeaders = Object.entries(call.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
    const request: Request = {
      method: call.method,
      url,
      effect: effectOf(service, call),
      signal: this.#signal,
      headers: { ...(word && version && microversionHeaders(word, version)), ...Object.fromEntries(ownHeaders) },
      json: call.upload ? undefined : call.body,
      upload: call.upload,
      secrets: call.secrets,
      // Swift redirects a POST to a symlink to its target, which is another object.
      keepRedirect: service === "object-store" && call.method === "POST",
    };
    if (request.effect !== "none") return this.#write(service, call, request);
    return this.#isSharing ? this.#readOnce(request) : this.#connection.session.send(request);
  }

  async #write(service: Service, { path }: Location, request: Request): Promise<Answer> {
    const { commons, session } = this.#connection;
    this.#writes++;
    commons.invalidate(service, path);
    // What was read meanwhile may be from before the write.
    return session.send(request).finally(() => commons.invalidate(service, path));
  }

  /** Many objects refer to the same network or group, and need read it only once between them. */
  async #readOnce(request: Request): Promise<Answer> {
    const { commons, session } = this.#connection;
    const key = `${request.method} ${request.url} ${JSON.stringify(request.headers)}`;
    const read = commons.answers.ensure(
      key,
      () => new Shared("a read", (signal) => session.send({ ...request, signal })),
    );
    const answer = await read.get(this.#signal);
    if (answer.reply.status >= 300 && !isGone(answer)) read.forget(answer);
    return answer;
  }

  async urlOf(service: Service, { path, objectName, project }: Location, query?: Query): Promise<URL> {
    const { root } = await this.#endpoint(service);
    return urlOf(project ? await this.#accountOf(project, root) : root, path, query, objectName);
  }

  async supports(service: Service, microversion: string): Promise<boolean> {
    if (this.#ceilingBelow(service, microversion)) return false;
    const newest = await this.#newest(service);
    return newest !== undefined && compareVersions(microversion, newest) <= 0;
  }

  async hasExtension(alias: string): Promise<boolean> {
    const { extensions } = await this.#endpoint("network");
    return (await extensions.get(this.#signal)).has(alias);
  }

  /** Swift names an account after its project, behind a prefix that the operator chooses. */
  async #accountOf(project: string, ownRoot: string): Promise<string> {
    const own = (await this.#connection.session.identity(this.#signal)).project?.id;
    if (project === own) return ownRoot;
    if (own && ownRoot.endsWith(own)) return ownRoot.slice(0, -own.length) + encodeURIComponent(project);
    throw new Error("The object-store URL does not end in the login's project, so no other account can be named.");
  }

  #endpoint(service: Service): Promise<Endpoint> {
    return this.#connection.discovery.endpoint(service, this.#region, this.#signal);
  }

  async #newest(service: Service): Promise<string | undefined> {
    return (await this.#endpoint(service)).newest.get(this.#signal);
  }

  #ceilingBelow(service: Service, microversion: string): string | undefined {
    const ceiling = service === "compute" ? this.#connection.computeCeiling : undefined;
    return ceiling && compareVersions(ceiling, microversion) < 0 ? ceiling : undefined;
  }

  /** The highest that the call needs or wishes for, never the cloud's newest: newer ones also remove things. */
  async #microversionFor(service: Service, { needs = [], wishes = [] }: ApiCall): Promise<string | undefined> {
    const versions: string[] = [];
    for (const need of needs.toSorted((a, b) => compareVersions(b.microversion, a.microversion))) {
      if (!(await this.supports(service, need.microversion))) throw await this.#tooOld(service, need);
      versions.push(need.microversion);
    }
    for (const wish of wishes) {
      if (await this.supports(service, wish)) versions.push(wish);
    }
    return versions.sort(compareVersions).at(-1);
  }

  async #tooOld(service: Service, { feature, microversion }: Need): Promise<Error> {
    const lack = `${feature} needs ${service} microversion ${microversion}`;
    const ceiling = this.#ceilingBelow(service, microversion);
    if (ceiling) return new Error(`${lack}, but OS_COMPUTE_API_VERSION sets a ceiling of ${ceiling}.`);
    const newest = await this.#newest(service);
    return new Error(`${lack}, but this cloud ${newest ? `goes only up to ${newest}` : "reports no microversions"}.`);
  }
}

function effectOf(service: Service, { method, path, repeatable }: Call): Effect {
  // Cinder associates QoS specs with a volume type, and parts them, by a GET.
  if (service === "block-storage" && /^qos-specs\/.+\/(dis)?associate$/.test(path.join("/"))) return "idempotent";
  if (method === "GET" || method === "HEAD") return "none";
  if (repeatable === false) return "once";
  // Swift's POST only sets headers.
  if (repeatable || service === "object-store") return "idempotent";
  // Neutron's actions, such as add_router_interface, are PUTs that cannot be done twice.
  const isAction = service === "network" && method === "PUT" && /^(add|remove|insert)_/.test(path.at(-1) ?? "");
  return method === "POST" || method === "PATCH" || isAction ? "once" : "idempotent";
}
