import { blockSet, type Field, fromWire, int, type Report, string, toWire, type Values } from "../../../sdk/index.ts";
import type { Network } from "./api.ts";

const segment = {
  network_type: string("Such as `flat`, `vlan` or `vxlan`.")
    .optional()
    .computed()
    .replaces()
    .wire("provider:network_type"),
  physical_network: string("The physical network's label.")
    .optional()
    .computed()
    .replaces()
    .wire("provider:physical_network"),
  segmentation_id: int("The VLAN or tunnel id.").optional().computed().wire("provider:segmentation_id"),
};
type Segment = Values<typeof segment>;

export const segments: Field<Segment[]> = blockSet(
  "How the network maps to the physical one. Usually only an administrator can set or see this.",
  segment,
)
  .identifiedBy("network_type", "physical_network")
  .computed()
  .local();

/** Neutron takes a lone segment as fields of the network itself. */
export function encodeSegments(wanted: readonly Segment[]): object {
  const bodies = wanted.map((values) => toWire(segment, values));
  return bodies.length > 1 ? { segments: bodies } : (bodies[0] ?? {});
}

export function decodeSegments(network: Network, known: readonly Segment[] = []): Report<Segment>[] | undefined {
  const actual = network.segments ?? (network["provider:network_type"] ? [network] : undefined);
  // Segments that were added beside the network's own are separate objects, and must not replace it.
  if (!actual || (known.length > 0 && actual.length > known.length)) return undefined;
  return actual.map((body) => fromWire(segment, body));
}
