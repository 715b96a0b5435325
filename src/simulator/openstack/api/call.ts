import { fail, notFound, policyRefusal } from "./errors.ts";
import type { Microversion } from "./microversion.ts";
import { isTrue } from "./values.ts";

/** Whom a token stands for. */
export interface Caller {
  readonly userId: string;
  /** Empty for a token that is not scoped to a project. */
  readonly projectId: string;
  readonly roles: readonly string[];
  readonly isAdmin: boolean;
}

/** One request, as a handler sees it. */
export interface Call {
  readonly request: Request;
  readonly requestId: string;
  readonly url: URL;
  readonly query: URLSearchParams;
  /** The parsed JSON body. It is undefined for a binary upload, which the handler reads from `request`. */
  readonly body: unknown;
  readonly caller: Caller;
  readonly version: Microversion;
  /** The value of a `:name` part of the route. */
  param(name: string): string;
}

export interface Reply {
  readonly status: number;
  readonly body?: unknown;
  readonly headers?: Readonly<Record<string, string>>;
}

export type Handler = (call: Call) => Reply | Promise<Reply>;

/** Handlers by method and path, such as `GET /servers/:id`. The first match wins. */
export type Routes = Readonly<Record<string, Handler>>;

export const ok = (body: unknown): Reply => ({ status: 200, body });
export const created = (body?: unknown): Reply => ({ status: 201, body });
export const accepted = (body?: unknown): Reply => ({ status: 202, body });
export const noContent = (): Reply => ({ status: 204 });

/** Whether the caller may manage what the project owns. */
export function owns(caller: Caller, projectId: string | null): boolean {
  return caller.isAdmin || caller.projectId === projectId;
}

/** The same routes under a longer path. */
export function under(prefix: string, routes: Routes): Routes {
  return Object.fromEntries(
    Object.entries(routes).map(([route, handler]) => [route.replace(" ", ` ${prefix}`), handler]),
  );
}

/** Refuses all but admins, as Nova and Cinder do. */
export function requireAdmin(caller: Caller, rule: string): void {
  if (!caller.isAdmin) throw policyRefusal(rule);
}

/** Routes that exist only from a microversion on. */
export function since(first: string, routes: Routes): Routes {
  const guard =
    (handler: Handler): Handler =>
    (call) =>
      call.version.atLeast(first) ? handler(call) : fail(notFound("The resource could not be found."));
  return Object.fromEntries(Object.entries(routes).map(([route, handler]) => [route, guard(handler)]));
}

/** Whether a list of Nova or Cinder covers the project. Even an admin sees other projects only on request. */
export function listsProject({ caller, query }: Call, projectId: string): boolean {
  const wantsAll = query.get("all_tenants") === "" || isTrue(query.get("all_tenants"));
  if (!caller.isAdmin || !wantsAll) return projectId === caller.projectId;
  return projectId === (query.get("project_id") ?? query.get("tenant_id") ?? projectId);
}
