import { type Draft, pair, UNKNOWN } from "../../../sdk/index.ts";
import { isSameAddress } from "../addresses.ts";
import { ApiError } from "../client/index.ts";

/** A request for an address, of a port or of a router's gateway. What is left out is Neutron's to choose. */
export interface WantedIp {
  readonly subnet_id?: string | null;
  readonly ip_address?: string | null;
}

/** For each request, an address of its own among `actual` that satisfies it. */
export function matchFixedIps<T extends WantedIp>(
  wanted: readonly WantedIp[],
  actual: readonly T[],
): (T | undefined)[] {
  const satisfies = ({ subnet_id, ip_address }: WantedIp, ip: T): boolean =>
    (!subnet_id || subnet_id === ip.subnet_id) && (!ip_address || isSameAddress(ip_address, ip.ip_address));
  return pair(wanted, actual, satisfies).map((index) => actual[index ?? -1]);
}

/** Names the address in use wherever one satisfies a request, so that Neutron does not choose anew. */
export function encodeFixedIps(wanted: readonly WantedIp[], actual: readonly WantedIp[] = []): object[] {
  const matches = matchFixedIps(wanted, actual);
  return wanted.map((request, index) => {
    const { subnet_id, ip_address } = matches[index] ?? request;
    return { ...(subnet_id && { subnet_id }), ...(ip_address && { ip_address }) };
  });
}

/** Whether the addresses are just those asked for, in any order. */
export function isSatisfied(
  wanted: readonly (typeof UNKNOWN | Draft<WantedIp>)[],
  actual: readonly WantedIp[],
): boolean {
  const isKnown = wanted.every((ip) => ip !== UNKNOWN && ip.subnet_id !== UNKNOWN && ip.ip_address !== UNKNOWN);
  return isKnown && wanted.length === actual.length && matchFixedIps(wanted as WantedIp[], actual).every(Boolean);
}

/** Neutron returns addresses in any order. Those that were asked for go first, in the order of the requests. */
export function inOrderOf<T extends WantedIp>(wanted: readonly WantedIp[], actual: readonly T[]): T[] {
  return [...new Set([...matchFixedIps(wanted, actual).filter((ip) => ip !== undefined), ...actual])];
}

const EXHAUSTED = ["IpAddressGenerationFailure", "ExternalIpAddressExhausted"];

/** Runs `attempt` with each subnet in turn until one has a free address, or once without if there are none. */
export async function onFirstFreeSubnet<T>(
  subnetIds: readonly string[] | null,
  attempt: (subnetId: string | undefined) => Promise<T>,
): Promise<T> {
  const [first, ...rest] = subnetIds ?? [];
  try {
    return await attempt(first);
  } catch (error) {
    const isFull = error instanceof ApiError && EXHAUSTED.some((type) => error.type?.startsWith(type));
    if (!isFull || rest.length === 0) throw error;
    return onFirstFreeSubnet(rest, attempt);
  }
}
