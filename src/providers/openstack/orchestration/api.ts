import type { Call, Cloud, Kind, Query } from "../client/index.ts";
import { asStrings } from "../metadata.ts";

export interface Stack {
  readonly id: string;
  readonly stack_name: string;
  readonly stack_status?: string;
  readonly stack_status_reason?: string | null;
  /** Only in an administrator's list, which has every project's stacks. */
  readonly project?: string;
  readonly tags?: readonly string[] | null;
  readonly timeout_mins?: number | null;
  readonly disable_rollback?: boolean;
  readonly updated_time?: string | null;
  readonly deletion_time?: string | null;
  readonly outputs?: readonly Output[];
}

export interface Output {
  readonly output_key: string;
  readonly output_value?: unknown;
  readonly description?: string | null;
}

/** What Heat shows in place of a hidden parameter. */
export const MASK: string = "******";

/** Outputs are dear to work out, and can fail while the stack changes. */
export const WITHOUT_OUTPUTS: Query = { resolve_outputs: false };

export const stacks: Kind<Stack> = {
  service: "orchestration",
  noun: "stack",
  path: ["stacks"],
  singular: "stack",
  plural: "stacks",
};

/** A stack's own URL has both its name and its id. */
export function stacksNamed(name: string): Kind<Stack> {
  return { ...stacks, path: [...stacks.path, name] };
}

export function callStack<T>(cloud: Cloud, stack: Stack, call: Omit<Call, "path">, ...part: string[]): Promise<T> {
  return cloud.call<T>(stacks.service, { ...call, path: [...stacks.path, stack.stack_name, stack.id, ...part] });
}

/**
 * Reads a stack, which may be one that has been deleted. Its id alone draws a redirect, which behind a proxy often names
 * an origin that gets no token. So its own URL is tried first, though a 404 there may only mean that the name is wrong.
 */
export async function findStack(cloud: Cloud, id: string, name: string, query?: Query): Promise<Stack | undefined> {
  const stack = (await cloud.find(stacksNamed(name), id, { query })) ?? (await cloud.find(stacks, id, { query }));
  // Heat takes an id that it does not know for a name.
  return stack?.id === id ? stack : undefined;
}

/** Reads a stack of which an import gives only the id or the name. */
export async function lookUpStack(cloud: Cloud, idOrName: string): Promise<Stack | undefined> {
  const byId = (await cloud.list(stacks, { query: { id: idOrName } })).filter(({ id }) => id === idOrName);
  const [listed] = byId.length > 0 ? byId : await ownStacksNamed(cloud, idOrName);
  return listed ? findStack(cloud, listed.id, listed.stack_name) : cloud.find(stacks, idOrName);
}

/** There is at most one. */
export async function ownStacksNamed(cloud: Cloud, name: string): Promise<Stack[]> {
  const own = (await cloud.identity()).project?.id;
  const found = await cloud.list(stacks, { query: { name, show_hidden: true } });
  return found.filter(({ stack_name, project = own }) => stack_name === name && project === own);
}

/** The parameters as they were given. The stack itself shows them in Python's spelling, among the defaults. */
export async function givenParameters(cloud: Cloud, stack: Stack): Promise<Record<string, string> | undefined> {
  const { parameters } = await callStack<{ parameters?: Record<string, unknown> }>(
    cloud,
    stack,
    { method: "GET" },
    "environment",
  );
  return parameters && asStrings(parameters);
}

/** Heat reads an empty list of tags as one empty tag. */
export function tagsOf({ tags }: Stack): string[] | undefined {
  return tags === null ? [] : tags?.filter(Boolean);
}
