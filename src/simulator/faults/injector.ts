import { setMaxListeners } from "node:events";
import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Fault, Kind, Moment } from "./kinds.ts";
import { proxyPage, sendHalf, shortened } from "./replies.ts";
import { Schedule } from "./schedule.ts";
import { resolveSpec, type Spec } from "./spec.ts";

/** What stands behind the injector. */
export interface Upstream {
  fetch(request: Request): Promise<Response>;
  /** Makes every OpenStack token that has been issued invalid. */
  expireTokens(): void;
}

export type Counts = Partial<Record<Kind, Record<Moment, number>>>;

export interface FaultReport {
  readonly spec: Spec;
  /** Since the spec was set. A fault that strikes after its request counts once that has taken effect. */
  readonly injected: Counts;
}

export interface FaultControl {
  /** Replaces the spec, starts the counts afresh and drops stalled requests. A `SpecError` changes nothing. */
  set(options: unknown): void;
  report(): FaultReport;
}

/** The time during which one spec holds. */
interface Period extends FaultReport {
  readonly schedule: Schedule;
  readonly end: AbortController;
}

/** Plays an unreliable proxy in front of a cloud. */
export class Injector implements FaultControl {
  readonly #upstream: Upstream;
  readonly #closed = controller();
  #period: Period;

  constructor(upstream: Upstream, spec: Spec = resolveSpec({})) {
    this.#upstream = upstream;
    this.#period = periodOf(spec);
  }

  set(options: unknown): void {
    const next = periodOf(resolveSpec(options));
    this.#period.end.abort();
    this.#period = next;
  }

  report(): FaultReport {
    const { spec, injected } = this.#period;
    return structuredClone({ spec, injected });
  }

  /** Late requests that are still waiting never take effect. */
  close(): void {
    this.#period.end.abort();
    this.#closed.abort();
  }

  /** If the fault ends the connection, the response that is returned goes nowhere. */
  async answer(request: Request, outgoing: ServerResponse): Promise<Response> {
    const period = this.#period;
    const fault = period.schedule.next(request);
    if (period.spec.latency_ms > 0) await wait(period.spec.latency_ms, period.end.signal);
    if (!fault) return this.#upstream.fetch(request);

    const { kind, when } = fault;
    const reply = when === "after" ? await this.#upstream.fetch(request) : new Response();
    if (kind === "empty-list" || kind === "cut-list") {
      const shorter = await shortened(reply, kind === "cut-list" ? 0.5 : 0);
      if (shorter) count(period, fault);
      return shorter ?? reply;
    }

    count(period, fault);
    switch (kind) {
      case "expiry":
        this.#upstream.expireTokens();
        return this.#upstream.fetch(request);
      case "late":
        await this.#postpone(request, period.spec.late_ms);
        return proxyPage(504);
      case "proxy-404":
        return proxyPage(404);
      case "cut-reply":
        await sendHalf(reply, outgoing);
        return RESPONSE_ALREADY_SENT;
      case "stall":
        await wait(period.spec.stall_ms, period.end.signal);
        outgoing.destroy();
        return RESPONSE_ALREADY_SENT;
      case "reset":
        outgoing.socket?.resetAndDestroy();
        return RESPONSE_ALREADY_SENT;
      default:
        return proxyPage(Number(kind));
    }
  }

  async #postpone(request: Request, ms: number): Promise<void> {
    const { url, method, headers } = request;
    const body = await request.arrayBuffer();
    const copy = new Request(url, { method, headers, body: body.byteLength > 0 ? body : null });
    sleep(ms, undefined, { signal: this.#closed.signal })
      .then(() => this.#upstream.fetch(copy))
      // Nobody is left to hear how it went.
      .catch(() => undefined);
  }
}

function periodOf(spec: Spec): Period {
  return { spec, injected: {}, schedule: new Schedule(spec), end: controller() };
}

function controller(): AbortController {
  const made = new AbortController();
  setMaxListeners(0, made.signal);
  return made;
}

function count({ injected }: Period, { kind, when }: Fault): void {
  injected[kind] ??= { before: 0, after: 0 };
  injected[kind][when]++;
}

async function wait(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => undefined);
}
