import { badRequest } from "../api/errors.ts";
import { invalid, missing } from "./errors.ts";
import type { Listener } from "./model.ts";
import type { Octavia } from "./state.ts";

const PROXIES = ["PROXY", "PROXYV2"];

/** The protocols of the pools that each kind of listener can use. */
export const POOL_PROTOCOLS: Readonly<Record<string, readonly string[]>> = {
  TCP: ["HTTP", "HTTPS", "TCP", ...PROXIES],
  HTTP: ["HTTP", ...PROXIES],
  HTTPS: ["HTTPS", "TCP", ...PROXIES],
  TERMINATED_HTTPS: ["HTTP", ...PROXIES],
  UDP: ["UDP"],
  SCTP: ["SCTP"],
  PROMETHEUS: [],
};

export const transportOf = (protocol: string): string => (protocol === "UDP" || protocol === "SCTP" ? protocol : "TCP");

export function refusePrometheus({ protocol }: Listener): void {
  if (protocol === "PROMETHEUS") throw badRequest("Protocol PROMETHEUS listeners cannot have child objects.");
}

export function checkProtocols(listener: Listener, poolProtocol: string): void {
  refusePrometheus(listener);
  if (!POOL_PROTOCOLS[listener.protocol]?.includes(poolProtocol)) {
    throw invalid(
      `The pool protocol '${poolProtocol}' is invalid while the listener protocol is '${listener.protocol}'.`,
    );
  }
}

/** Refuses a pool that the listener cannot send to. */
export function checkPool(octavia: Octavia, listener: Listener, poolId: string): void {
  const pool = octavia.pools.get(poolId);
  if (pool?.loadbalancer_id !== listener.loadbalancer_id) throw missing("Pool", poolId);
  checkProtocols(listener, pool.protocol);
}
