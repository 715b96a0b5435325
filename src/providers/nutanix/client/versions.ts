import { isRecord } from "../../../http/message.ts";
import { Shared } from "../../../http/shared.ts";
import { PrismError } from "./errors.ts";
import type { Session } from "./session.ts";

export type Namespace = "vmm" | "networking" | "prism" | "clustermgmt" | "volumes";

/** We speak two minor versions of each namespace: this one, and 0, which newer servers still answer. */
const NEWEST: Readonly<Record<Namespace, number>> = { vmm: 2, networking: 3, prism: 3, clustermgmt: 2, volumes: 2 };

/** A proxy's passing 404 looks like a server that lacks the call, and would hide the newer fields for a whole run. */
const MOST_ASKS = 3;

/** Learns which version to speak in each namespace, once. */
export class Versions {
  readonly #session: Session;
  readonly #known = new Map<Namespace, Shared<string>>();

  constructor(session: Session) {
    this.#session = session;
  }

  of(namespace: Namespace, signal: AbortSignal): Promise<string> {
    const version =
      this.#known.get(namespace) ?? new Shared(`the version of ${namespace}`, (own) => this.#ask(namespace, own));
    this.#known.set(namespace, version);
    return version.get(signal);
  }

  async #ask(namespace: Namespace, signal: AbortSignal, asks = 1): Promise<string> {
    const call = { method: "OPTIONS", path: [namespace, "unversioned", "info"], effect: "none" } as const;
    const answer = await this.#session.send(call, signal).catch((error: unknown) => {
      // The first releases of v4 lack this call.
      if (error instanceof PrismError && [400, 404, 405, 501].includes(error.status ?? 0)) return undefined;
      throw error;
    });
    if (!answer && asks < MOST_ASKS) return this.#ask(namespace, signal, asks + 1);
    const [, minor] = /^v4\.(\d+)/.exec(String(isRecord(answer?.body) && answer.body.data)) ?? [];
    return Number(minor) >= NEWEST[namespace] ? `v4.${NEWEST[namespace]}` : "v4.0";
  }
}
