import { Locks } from "../../../http/locks.ts";
import type { Environment, Limits } from "../../../http/message.ts";
import { Shared } from "../../../http/shared.ts";
import { Transport } from "../../../http/transport.ts";
import { Commons } from "./commons.ts";
import { Rack } from "./rack.ts";

export { ApiError, unlessGone } from "./api-error.ts";
export { createNamed, createUnique, hasFields, type Named, type Order } from "./create.ts";
export { completed, findListed, relisted } from "./lists.ts";
export type { Kind, Rack } from "./rack.ts";
export { amountOf, type Resource, utilizationOf } from "./utilization.ts";

export interface Settings {
  readonly host: URL;
  readonly token: string;
  readonly insecure: boolean;
  readonly env: Environment;
  readonly limits?: Partial<Limits>;
  /** Receives each request and reply, without secrets. */
  readonly trace?: (line: string) => void;
}

/** One provider configuration's connection to a silo. */
export interface Oxide {
  /** The client for one operation. Only a refresh is served from earlier reads. */
  rack(signal: AbortSignal, isRefresh: boolean): Rack;
  close(): void;
}

export function connect({ host, token, insecure, env, limits, trace }: Settings): Oxide {
  const transport = new Transport({
    env,
    limits,
    trace,
    // The build puts its version here.
    headers: { "user-agent": `freehold/${process.env.FREEHOLD_VERSION ?? "source"}` },
    tls: { insecure },
    trustAdvice: "Check the host's name. If the rack has a private CA, name it in SSL_CERT_FILE.",
  });
  const rack = (signal: AbortSignal, isRefresh = false): Rack =>
    new Rack({ transport, host, token, locks, commons, silo }, signal, isRefresh);
  const commons = new Commons();
  const locks = new Locks();
  const silo = new Shared("the token's silo", async (signal) => {
    const me = await rack(signal).call<{ silo_id?: string } | undefined>({ method: "GET", path: ["me"] });
    return me?.silo_id ?? "";
  });
  return { rack, close: () => transport.close() };
}
