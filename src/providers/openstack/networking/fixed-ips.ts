import { pair } from "../../../sdk/index.ts";
import { isSameAddress } from "../addresses.ts";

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
