import { type Name, type Review, type Schema, UNKNOWN } from "../../../sdk/index.ts";
import { ApiError, type Cloud, type Kind, type Service } from "../client/index.ts";

/** How long a plan waits for an answer that can only yield a warning. */
const PATIENCE_MS = 10_000;

/** What the reviews of one run have noted for each other. */
interface Notes {
  /** The names and ids that the plan gives to objects, by region and collection. */
  readonly announced: Map<string, Set<unknown>>;
  /** The services, by region, that have failed to answer. */
  readonly silent: Set<string>;
}

const notesByRun = new WeakMap<object, Notes>();

function notesOf({ run }: Cloud): Notes {
  const notes = notesByRun.get(run) ?? { announced: new Map(), silent: new Set() };
  notesByRun.set(run, notes);
  return notes;
}

function announcedIn(cloud: Cloud, { service, path }: Kind<unknown>): Set<unknown> {
  const { announced } = notesOf(cloud);
  const key = JSON.stringify([cloud.region, service, path]);
  const names = announced.get(key) ?? new Set();
  announced.set(key, names);
  return names;
}

/**
 * The `review` of a type that others refer to by the arguments `names`. While the plan makes such an object, or changes
 * one of `watched`, what the cloud says of it today draws no warning. The engine plans an object before its dependants.
 */
export function announce<S extends Schema>(
  kind: Kind<unknown>,
  names: readonly Name<NoInfer<S>>[],
  watched: readonly Name<NoInfer<S>>[] = names,
): (cloud: Cloud, review: Review<S>) => Promise<void> {
  return async (cloud, { config, prior, changes, isReplaced }) => {
    if (prior && !isReplaced() && !watched.some(changes)) return;
    for (const name of names) announcedIn(cloud, kind).add((config as Record<string, unknown>)[name]);
  };
}

/** The same, for a type that brings an object into view without knowing its name. Any name may then be that object's. */
export function announceUnnamed<S extends Schema>(
  kind: Kind<unknown>,
  watched: readonly Name<NoInfer<S>>[],
): (cloud: Cloud, review: Review<S>) => Promise<void> {
  return async (cloud, { prior, changes }) => {
    if (!prior || watched.some(changes)) announcedIn(cloud, kind).add(UNKNOWN);
  };
}

/** A review's questions to the cloud. None of them fails, and none holds the plan up for long. */
export class Inquiry {
  readonly #cloud: Cloud;
  readonly #signal: AbortSignal;

  constructor(cloud: Cloud, signal: AbortSignal) {
    this.#cloud = cloud;
    this.#signal = signal;
  }

  /** Whether the plan makes or changes the object of this name or id, or may. */
  isAnnounced(kind: Kind<unknown>, name: string): boolean {
    const names = announcedIn(this.#cloud, kind);
    return names.has(name) || names.has(UNKNOWN);
  }

  /** Asks once for the run. `undefined` means that the cloud will not say. A service that is down is not asked again. */
  async ask<T>(kind: Kind<unknown>, question: string, read: (cloud: Cloud) => Promise<T>): Promise<T | undefined> {
    const { silent } = notesOf(this.#cloud);
    const service = this.#keyOf(kind.service);
    if (silent.has(service)) return undefined;
    try {
      return await briefly(this.#cloud, this.#signal, (cloud) =>
        cloud.lookUp(kind, `review ${question}`, (shared) => read(shared).catch(unlessRefused)),
      );
    } catch {
      silent.add(service);
      return undefined;
    }
  }

  #keyOf(service: Service): string {
    return `${this.#cloud.region} ${service}`;
  }
}

/** A refusal is an answer to be remembered, and says nothing of the service's other answers. */
function unlessRefused(error: unknown): undefined {
  if (error instanceof ApiError && [400, 403, 404].includes(error.status)) return undefined;
  throw error;
}

/** Runs reads that are not worth a long wait, and fails if they take one. */
export async function briefly<T>(cloud: Cloud, signal: AbortSignal, read: (cloud: Cloud) => Promise<T>): Promise<T> {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(new Error("timed out")), PATIENCE_MS);
  try {
    return await read(cloud.under(AbortSignal.any([signal, patience.signal])));
  } finally {
    clearTimeout(timer);
  }
}
