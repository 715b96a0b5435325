import type { Readable } from "node:stream";
import type { Query } from "../../../http/paths.ts";
import type { Fields, Proof } from "./proof.ts";

/** An OpenStack service, by its official catalogue type. */
export type Service =
  | "identity"
  | "compute"
  | "network"
  | "block-storage"
  | "image"
  | "load-balancer"
  | "object-store"
  | "dns"
  | "key-manager"
  | "shared-file-system"
  | "orchestration"
  | "container-infra"
  | "database"
  | "workflow";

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
  /** The method of an update, if not PUT. */
  readonly updatedBy?: "PATCH";
  /** Microversions that make reads say more. The highest that the cloud offers is sent, or none. */
  readonly readWith?: readonly string[];
  /** The only fields that reads ask for, where others are dear. Neutron alone takes this. */
  readonly fields?: readonly string[];
  /** The field that names one object in its URL, if not `id`. */
  readonly idField?: string;
  /** How a create whose reply was lost knows its object. Without one it may fail, naming the candidates. */
  readonly proof?: Proof<T>;
  /** Set if a list shows an object exactly as a read of it does. A refresh of many is then served from lists. */
  readonly listed?: Listed<T>;
  /** Never set: it ties the kind to its object's type. */
  readonly object?: T;
}

export interface Listed<T> {
  /** The fields by which the API filters on many values at once. */
  readonly filters?: readonly string[];
  /** Tells a full entry from a stub. */
  isWhole?(object: T): boolean;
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
  /** `undefined` holds back a header that would be sent by default. A read with headers is never served from a list. */
  readonly headers?: Headers;
  /** The highest of these is sent. One that the cloud lacks fails the call before it is made. */
  readonly needs?: readonly Need[];
}

export interface CreateOptions<T> extends CallOptions {
  /** What the body holds beside the object, such as scheduler hints. */
  readonly beside?: object;
  /** In place of the kind's. */
  readonly proof?: Proof<T>;
  /** Sends the request, where that is not a POST to the collection. */
  send?(fields: Fields): Promise<T>;
  /** Runs the update that takes the marker off, for an object that takes an update only at certain times. */
  whenChangeable?(cloud: Cloud, id: string, update: () => Promise<void>): Promise<void>;
  /** For an error's import command, if that takes more than the id. */
  importIdOf?(id: string): string;
}

/** An object in a passing state, and a filter that lists only the objects in that state. */
export interface Busy extends CallOptions {
  readonly kind: Kind<unknown>;
  readonly id: string;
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
  /** Sent as JSON. */
  readonly body?: unknown;
  /** Texts in the body to keep out of logs and errors, where no field's name marks them as secret. */
  readonly secrets?: readonly string[];
  /** Streamed in place of `body`. `open` is called again if the request is repeated. */
  readonly upload?: { readonly open: () => Readable; readonly length: number };
  /** For a POST, PATCH or action that does no harm if it is carried out twice. False for a PUT or DELETE that does. */
  readonly repeatable?: boolean;
  /** For one that does. If its reply is lost, this is asked whether to send it again; true resolves to `undefined`. */
  tookEffect?(cloud: Cloud): Promise<boolean>;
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
  /** False if the operator has turned off shared reads and bulk writes. */
  readonly isSharing: boolean;
  /** The same object for every operation of one plan or apply. It is a key for what they note for each other. */
  readonly run: object;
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
  /**
   * Resolves a name once for the run, until we write to that collection. `name` says all that the answer depends on.
   * A failure is not remembered, so `resolve` must throw if there is no match.
   */
  lookUp<T>(kind: Kind<unknown>, name: string, resolve: (cloud: Cloud) => Promise<T>): Promise<T>;
  /** Lets the operation's next `find` of an object have this one, which the cloud has just shown in full. A write voids it. */
  keep<T>(kind: Kind<T>, id: string, object: T): void;

  /** Makes exactly one object, even if replies are lost, as far as the kind's proof allows. */
  create<T>(kind: Kind<T>, fields: object, options?: CreateOptions<T>): Promise<T>;
  /**
   * In place of a read that is expected to end the wait for a new object, takes its marker off, as the reply shows as
   * much. It tries once, and resolves to `undefined` unless that has worked and the object is built.
   */
  unmarkEarly<T>(kind: Kind<T>, id: string, isBuilt: (object: T) => boolean): Promise<T | undefined>;
  /** Tidies up after the operation's creates. `openstackResource` calls it. */
  finish(warn: (summary: string, detail: string) => void): Promise<void>;
  /** Sets the fields, and may do so twice. An empty update is not sent. */
  update<T>(kind: Kind<T>, id: string, fields: object, options?: CallOptions): Promise<void>;
  /** Sends one DELETE. That the object is already gone is success. */
  remove<T>(kind: Kind<T>, id: string, options?: CallOptions): Promise<void>;
  /** Any other call. Resolves to the parsed JSON reply, or `undefined` for an empty one. */
  call<T = undefined>(service: Service, call: Call): Promise<T>;
  /** A call whose successful reply is in its status and headers, as Swift's are, or in a body that is not JSON. */
  exchange(
    service: Service,
    call: Call,
  ): Promise<{ readonly status: number; readonly headers: Headers; readonly bytes?: Buffer }>;
  /** Where a call would go. */
  urlOf(service: Service, location: Location): Promise<URL>;
  /** The same region under another signal, for work that several operations share. */
  under(signal: AbortSignal): Cloud;

  /**
   * Calls `probe` at once, then with growing pauses, until it returns something other than `undefined`.
   * `what` completes "waiting for …" in the error when the operation is stopped or times out.
   * With `busy`, one cheap list stands in for everyone's probes for as long as it has the object.
   */
  waitFor<T>(what: string, probe: () => Promise<T | undefined>, busy?: Busy): Promise<T>;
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
