import { conflict, fail } from "../api/errors.ts";
import { editable, fixed, required } from "./attributes.ts";
import * as check from "./checks.ts";
import { invalidInput } from "./errors.ts";
import { defineKind, type Resource } from "./kind.ts";
import type { Segment } from "./model.ts";
import type { Neutron } from "./state.ts";

export type SegmentPlan = Pick<Segment, "network_type" | "physical_network" | "segmentation_id">;

const VLAN_PHYSICAL_NETWORK = "physnet1";
const MAX_SEGMENTATION_ID = { vlan: 4094, vxlan: 2 ** 24 - 1 };
const PHYSICAL_MTU = 1500;
const VXLAN_OVERHEAD = 50;

export const segments: Resource = defineKind({
  singular: "segment",
  plural: "segments",
  extension: "segment",
  admin: "see",
  isUnowned: true,
  attributes: {
    network_id: required(check.uuid),
    network_type: required(check.text),
    physical_network: fixed(check.nullable(check.text)),
    segmentation_id: fixed(check.nullable(check.integer)),
    name: editable(check.nullable(check.text)),
  },
  collection: (neutron) => neutron.segments,
  create({ neutron }, input, standard) {
    const network = neutron.networks.referenced(input.network_id);
    const plan = chooseSegment(neutron, input, []);
    if (network.mtu > maxMtu([plan])) throw invalidInput(`Requested MTU is too big, maximum is ${maxMtu([plan])}`);
    return neutron.segments.add({ ...standard, name: null, ...input, ...plan });
  },
  remove({ neutron }, segment) {
    const subnets = neutron.subnets.where("segment_id", segment.id).map((subnet) => subnet.id);
    if (subnets.length === 0) return;
    throw conflict(
      `Segment '${segment.id}' cannot be deleted: The segment is still associated with subnet(s) ${subnets.join(", ")}.`,
      "SegmentInUse",
    );
  },
  view: () => ({ project_id: undefined, tenant_id: undefined, tags: undefined }),
});

export function maxMtu(plans: readonly SegmentPlan[]): number {
  return plans.some((plan) => plan.network_type === "vxlan") ? PHYSICAL_MTU - VXLAN_OVERHEAD : PHYSICAL_MTU;
}

/** Completes what the requests leave open, and refuses what is in use. */
export function chooseSegments(neutron: Neutron, requests: readonly Partial<SegmentPlan>[]): SegmentPlan[] {
  const plans: SegmentPlan[] = [];
  for (const request of requests) plans.push(chooseSegment(neutron, request, plans));
  return plans;
}

function chooseSegment(neutron: Neutron, request: Partial<SegmentPlan>, planned: readonly SegmentPlan[]): SegmentPlan {
  const { physical_network, segmentation_id } = request;
  if (!request.network_type && (physical_network || segmentation_id)) throw invalidInput("network_type required");
  const network_type = request.network_type || "vxlan";
  const isTaken = (plan: SegmentPlan): boolean =>
    [...planned, ...neutron.segments.where("segmentation_id", plan.segmentation_id)].some(
      (other) =>
        other.network_type === plan.network_type &&
        other.physical_network === plan.physical_network &&
        other.segmentation_id === plan.segmentation_id,
    );

  if (network_type === "flat") {
    if (!physical_network) throw invalidInput("physical_network required for flat provider network");
    if (segmentation_id) throw invalidInput("segmentation_id prohibited for flat provider network");
    const plan = { network_type, physical_network, segmentation_id: null };
    const message = `Unable to create the flat network. Physical network ${physical_network} is in use.`;
    return isTaken(plan) ? fail(conflict(message, "FlatNetworkInUse")) : plan;
  }
  if (network_type !== "vlan" && network_type !== "vxlan")
    throw invalidInput(`network_type value '${network_type}' not supported`);
  if (network_type === "vxlan" && physical_network)
    throw invalidInput("provider:physical_network specified for vxlan network");
  if (physical_network && physical_network !== VLAN_PHYSICAL_NETWORK) {
    throw invalidInput(`physical_network '${physical_network}' unknown for VLAN provider network`);
  }

  const numbered = (id: number): SegmentPlan => ({
    network_type,
    physical_network: network_type === "vlan" ? VLAN_PHYSICAL_NETWORK : null,
    segmentation_id: id,
  });
  const highest = MAX_SEGMENTATION_ID[network_type];
  if (!segmentation_id) {
    let id = 1 + Math.floor(Math.random() * highest);
    for (let tries = 1; tries < highest && isTaken(numbered(id)); tries++) id = (id % highest) + 1;
    return isTaken(numbered(id))
      ? fail(conflict("No network is available for allocation.", "NoNetworkAvailable"))
      : numbered(id);
  }
  if (segmentation_id < 1 || segmentation_id > highest)
    throw invalidInput(`segmentation_id out of range (1 through ${highest})`);
  if (!isTaken(numbered(segmentation_id))) return numbered(segmentation_id);
  throw network_type === "vlan"
    ? conflict(
        `Unable to create the network. The VLAN ${segmentation_id} on physical network ${VLAN_PHYSICAL_NETWORK} is in use.`,
        "VlanIdInUse",
      )
    : conflict(`Unable to create the network. The tunnel ID ${segmentation_id} is in use.`, "TunnelIdInUse");
}
