import fc from "fast-check";
import { expect, test } from "vitest";
import {
  ADDRESS_BITS,
  blockAround,
  contains,
  formatAddress,
  formatCidr,
  isAddress,
  isCidr,
  parseAddress,
  parseCidr,
} from "./ip.ts";

test.for([4, 6] as const)("IPv%i addresses and their blocks survive being written and read", (version) => {
  const bits = ADDRESS_BITS[version];
  const property = fc.property(fc.bigInt(0n, 2n ** BigInt(bits) - 1n), fc.nat(bits), (value, prefixLength) => {
    const address = parseAddress(formatAddress(version, value));
    const block = blockAround(address, prefixLength);
    expect(address).toEqual({ version, value });
    expect(parseCidr(formatCidr(block))).toEqual(block);
    expect(contains(block, address)).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test("loose spellings are not addresses", () => {
  expect(["10.1", "010.0.0.1", "0x7f.0.0.1", "fe80::1%eth0", ""].filter(isAddress)).toEqual([]);
  expect(["10.0.0.0", "10.0.0.0/33", "10.0.0.0/", "::/129"].filter(isCidr)).toEqual([]);
});
