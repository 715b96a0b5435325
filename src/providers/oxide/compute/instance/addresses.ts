import { isIP, SocketAddress } from "node:net";

/** One spelling for each address. Other text, such as `auto`, stays as it is. */
export function normalAddress(address: string): string {
  return isIP(address) === 6 ? new SocketAddress({ address, family: "ipv6" }).address : address;
}

/** One spelling for each range, or `undefined` for text that is not one. */
export function normalRange(range: string): string | undefined {
  const [, address = "", length] = /^([^/%]+)\/(0|[1-9]\d{0,2})$/.exec(range) ?? [];
  const family = isIP(address);
  return family && Number(length) <= (family === 4 ? 32 : 128) ? `${normalAddress(address)}/${length}` : undefined;
}
