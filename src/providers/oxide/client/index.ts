import { Locks } from "../../../http/locks.ts";
import type { Environment } from "../../../http/message.ts";
import { Shared } from "../../../http/shared.ts";
import { Transport } from "../../../http/transport.ts";
import { Rack } from "./rack.ts";

export { ApiError, unlessGone } from "./api-error.ts";
export { createNamed, createUnique, hasFields, type Named, type Order } from "./create.ts";
export type { Kind, Rack } from "./rack.ts";

export interface Settings {
  readonly host: URL;
  readonly token: string;
  readonly insecure: boolean;
  readonly env: Environment;
  /** Receives each request and reply, without secrets. */
  readonly trace?: (line: string) => void;
}

/** One provider configuration's connection to a silo. */
export interface Oxide {
  /** The client for one operation. */
  rack(signal: AbortSignal): Rack;
  close(): void;
}

export function connect({ host, token, insecure, env, trace }: Settings): Oxide {
  const transport = new Transport({
    env,
    trace,
    // The build puts its version here.
    headers: { "user-agent": `freehold/${process.env.FREEHOLD_VERSION ?? "source"}` },
    tls: { insecure },
    trustAdvice: "Check the host's name. If the rack has a private CA, name it in SSL_CERT_FILE.",
  });
  const rack = (signal: AbortSignal): Rack => new Rack({ transport, host, token, locks, silo }, signal);
  const locks = new Locks();
  const silo = new Shared("the token's silo", async (signal) => {
    const me = await rack(signal).call<{ silo_id?: string } | undefined>({ method: "GET", path: ["me"] });
    return me?.silo_id ?? "";
  });
  return { rack, close: () => transport.close() };
}
