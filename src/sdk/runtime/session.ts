import { setMaxListeners } from "node:events";
import type { Diagnostics } from "../diagnostics.ts";
import { parseDuration } from "../duration.ts";
import type { Connection, Provider, Surroundings } from "../provider.ts";
import type { Settings } from "../resource.ts";
import { objectSpec, secretsIn, settle } from "../schema/spec.ts";
import { isKnown, type ValueObject } from "../values.ts";

export const DEFAULT_TIMEOUT: string = "20m";
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Access {
  readonly connection: Connection<unknown>;
  readonly client: unknown;
  readonly settings: Settings;
  readonly signal: AbortSignal;
}

interface Manner {
  readonly timeout?: string;
  /** Runs even after Ctrl-C, to record or release what is already there. */
  readonly tidying?: boolean;
  readonly isRefresh?: boolean;
}

/** One configuration of a provider, from the engine's first call to its last. */
export class Session {
  readonly #stop = new AbortController();
  #connection: Connection<unknown> | undefined;
  #settings: Settings | undefined;
  #whyNotConnected = "The provider has not been configured.";

  constructor(
    readonly provider: Provider,
    private readonly surroundings: Surroundings,
  ) {
    setMaxListeners(0, this.#stop.signal);
  }

  async configure(config: ValueObject, diagnostics: Diagnostics): Promise<void> {
    const { definition, fields } = this.provider;
    const unknown = Object.keys(config).filter((name) => !isKnown(config[name] ?? null));
    if (unknown.length > 0) {
      // New objects can still be planned. Guessing the missing values could point at the wrong cloud.
      this.#whyNotConnected =
        `The provider's ${unknown.join(", ")} will only be known after apply, so it cannot reach the cloud yet. ` +
        "Apply what the provider depends on first, with -target.";
      return;
    }
    const spec = objectSpec(fields);
    diagnostics.hide(secretsIn(spec, config));
    const values = settle(spec, config) as ValueObject;
    this.#connection = await definition.configure(values, { ...this.surroundings, warn: diagnostics.warn });
    this.#settings = values;
  }

  get settings(): Settings | undefined {
    return this.#settings;
  }

  get isConnected(): boolean {
    return this.#connection !== undefined;
  }

  /** Runs `work` with a client for the object that `values` describes, under a deadline. */
  async run<T>(
    values: ValueObject,
    { timeout = DEFAULT_TIMEOUT, tidying = false, isRefresh = false }: Manner,
    work: (access: Access) => Promise<T>,
  ): Promise<T> {
    const [connection, settings] = [this.#connection, this.#settings];
    if (!connection || !settings) throw new Error(this.#whyNotConnected);
    const stop = this.#stop.signal;
    if (!tidying) stop.throwIfAborted();

    const operation = new AbortController();
    const { signal } = operation;
    setMaxListeners(0, signal);
    const onStop = (): void => operation.abort(stop.reason);
    if (!tidying) stop.addEventListener("abort", onStop);
    const milliseconds = Math.min(parseDuration(timeout) ?? 0, LONGEST_TIMER_MS);
    const timer = setTimeout(() => operation.abort(new Error(`timed out after ${timeout}`)), milliseconds);
    try {
      return await work({ connection, settings, client: connection.client(values, signal, { isRefresh }), signal });
    } finally {
      clearTimeout(timer);
      stop.removeEventListener("abort", onStop);
    }
  }

  stop(): void {
    this.#stop.abort(new Error("stopped"));
  }

  close(): void {
    this.#connection?.close?.();
  }
}
