import type { Readable } from "node:stream";
import type { Query } from "../../../http/paths.ts";

/** An OpenStack service, by its official catalogue type. */
export type Service = "identity" | "compute" | "network" | "block-storage" | "image" | "load-balancer" | "object-store";

/** A collection of API objects, such as Neutron's networks. `T` is one object as the service returns it. */
export interface Kind<T> {
  readonly service: Service;
  /** What messages call one object: "security group". */
  readonly noun: string;
  /** The collection's path segments below the service's versioned root. */
  readonly path: readonly string[];
  /** Where full objects are listed, if not at `path`: `["servers", "detail"]`. */
  readonly listPath?: readonly string[];
  /** The key that wraps one object in requests and replies. Glance wraps nothing. */
  readonly singular?: string;
  /** The key that holds a page of a list. */
  readonly plural: string;
  /** Microversions that make reads say more. The highest that the cloud offers is sent, or none. */
  readonly readWith?: readonly string[];
  /** Never set: it ties the kind to its object's type. */
  readonly object?: T;
}

export type { Query };

/** Something that a request uses, and the microversion that brought it. */
export interface Need {
  readonly microversion: string;
  /** Named in the error when the cloud is too old: "hostname". */
  readonly feature: string;
}

export interface CallOptions {
  readonly query?: Query;
  /** The highest of these is sent. One that the cloud lacks fails the call before it is made. */
  readonly needs?: readonly Need[];
}

/** Names are in lower case. */
export type Headers = Readonly<Record<string, string | undefined>>;

export interface Location {
  /** Segments below the service's versioned root. Each is escaped, so it stays one segment. */
  readonly path: readonly string[];
  /** A Swift object's name, which follows `path` and may hold slashes and dots anywhere. */
  readonly objectName?: string;
  /** The project whose Swift account is meant, if not the login's. */
  readonly project?: string;
}

export interface Call extends CallOptions, Location {
  readonly method: "GET" | "HEAD" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** `undefined` holds back a header that would be sent by default. */
  readonly headers?: Headers;
  /** Sent as JSON. */
  readonly body?: unknown;
  /** Streamed in place of `body`. `open` is called again if the request is repeated. */
  readonly upload?: { readonly open: () => Readable; readonly length: number };
}

export interface Named {
  readonly id: string;
  readonly name: string;
}

/** What Keystone says of the current token. */
export interface Identity {
  readonly token: string;
  readonly user: Named & { readonly domain?: Named };
  readonly project?: Named & { readonly domain?: Named };
  readonly domain?: Named;
  readonly roles: readonly Named[];
  readonly catalog: readonly CatalogEntry[];
}

export interface CatalogEntry {
  readonly id?: string;
  readonly name?: string;
  readonly type: string;
  readonly endpoints: readonly {
    readonly id?: string;
    readonly interface: string;
    readonly region?: string;
    readonly region_id?: string;
    readonly url: string;
  }[];
}

/**
 * One region of a cloud, for the length of one operation. Resources use nothing else.
 *
 * When the operation's signal fires, reads, uploads and waits stop at once and no new request starts, but a
 * write that has been sent is heard out, so that the id in its reply is not lost.
 * A refusal by the service is thrown as an `ApiError`.
 */
export interface Cloud {
  /** The region asked for, else the provider's, else "". */
  readonly region: string;
  /** The provider's environment, from which a few arguments take their defaults. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Logs in if that has not happened yet. */
  identity(): Promise<Identity>;
  /** Whether the service offers a microversion. `OS_COMPUTE_API_VERSION` is a ceiling. */
  supports(service: Service, microversion: string): Promise<boolean>;
  /** Whether Neutron lists an extension. */
  hasExtension(alias: string): Promise<boolean>;

  /** Reads one object. `undefined` means that the service itself said there is none. */
  find<T>(kind: Kind<T>, id: string, options?: CallOptions): Promise<T | undefined>;
  /** Reads one object that must exist. */
  get<T>(kind: Kind<T>, id: string, options?: CallOptions): Promise<T>;
  /** Reads every page of a collection. */
  list<T>(kind: Kind<T>, options?: CallOptions): Promise<T[]>;
  create<T>(kind: Kind<T>, fields: object, options?: CallOptions): Promise<T>;
  /** PUTs the fields. An empty update is not sent. */
  update<T>(kind: Kind<T>, id: string, fields: object, options?: CallOptions): Promise<void>;
  /** Sends one DELETE. That the object is already gone is success. */
  remove<T>(kind: Kind<T>, id: string, options?: CallOptions): Promise<void>;
  /** Any other call. Resolves to the parsed JSON reply, or `undefined` for an empty one. */
  call<T = undefined>(service: Service, call: Call): Promise<T>;
  /** A call whose successful reply is in its status and headers, as Swift's are. */
  exchange(service: Service, call: Call): Promise<{ readonly status: number; readonly headers: Headers }>;
  /** Where a call would go. */
  urlOf(service: Service, location: Location): Promise<URL>;

  /**
   * Calls `probe` at once, then with growing pauses, until it returns something other than `undefined`.
   * `what` completes "waiting for …" in the error when the operation is stopped or times out.
   */
  waitFor<T>(what: string, probe: () => Promise<T | undefined>): Promise<T>;
  /**
   * Repeats `action` while it throws an `ApiError` that `isBusy` accepts, until the operation ends or
   * `patienceMs` has passed. The error is then the cloud's last refusal, never a bare timeout.
   */
  whileBusy<T>(action: () => Promise<T>, isBusy: (error: ApiFailure) => boolean, patienceMs?: number): Promise<T>;

  /** Fetches a URL outside the cloud through the proxy settings, following redirects. No token is sent. */
  download(url: string, credentials?: { readonly username: string; readonly password: string }): Promise<Download>;
}

export interface Download {
  readonly body: Readable;
  readonly headers: Readonly<Record<string, string | undefined>>;
}

/** The facts of an `ApiError`. Its message names the request, the service's words, the request id and what to try. */
export interface ApiFailure extends Error {
  readonly status: number;
  /** The service's own message. */
  readonly reason: string;
  /** The service's name for the fault, where it gives one: Neutron's `NetworkInUse`, Nova's `itemNotFound`. */
  readonly type: string | undefined;
  /** A 404 from the service itself, as opposed to a proxy's. */
  readonly isNotFound: boolean;
}
