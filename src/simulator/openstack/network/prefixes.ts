/** Sets of addresses, written as lists of prefixes. */
import { blockAround, type Cidr, cidrsOverlap, formatCidr, parseCidr } from "../../core/ip.ts";

/** The fewest prefixes that hold the same addresses, in order. */
export function compact(prefixes: readonly string[]): string[] {
  const everything = ["0.0.0.0/0", "::/0"];
  return difference(everything, difference(everything, prefixes));
}

export function difference(prefixes: readonly string[], removed: readonly string[]): string[] {
  const holes = removed.map(parseCidr);
  return prefixes.flatMap((prefix) => around(parseCidr(prefix), holes)).map(formatCidr);
}

/** The largest parts of the block that touch no hole. */
function around(block: Cidr, allHoles: readonly Cidr[]): Cidr[] {
  const holes = allHoles.filter((hole) => cidrsOverlap(hole, block));
  if (holes.length === 0) return [block];
  if (holes.some((hole) => hole.prefixLength <= block.prefixLength)) return [];
  return [block.first, block.last].flatMap((value) =>
    around(blockAround({ version: block.version, value }, block.prefixLength + 1), holes),
  );
}
