import type { Prism } from "../prism.ts";
import type { Policy } from "../rows.ts";
import type { Vm } from "../vms/shapes.ts";
import { betterHost, hostsOf, policyOf, rivalsOn, usableHosts } from "./placement.ts";

export const POLICIES: string = "vmm.v4.ahv.policies";

/** The names are the parts of `$objectType`s. */
export type Compliance =
  { readonly state: "Compliant" | "Pending" } | { readonly state: "NonCompliant"; readonly reason: object };

function breach(type: string, fields: object = {}): Compliance {
  return { state: "NonCompliant", reason: { $objectType: `${POLICIES}.${type}`, ...fields } };
}

export function affinityCompliance(prism: Prism, policy: Policy, vm: Vm): Compliance {
  if (prism.legacyPins.count("vmId", vm.id) > 0) return breach("ConflictingLegacyVmHostAffinityPolicy");
  const holder = policyOf(prism.affinityPolicies, vm);
  if (holder !== policy) return breach("ConflictingVmHostAffinityPolicy", { extId: holder?.id });
  if (hostsOf(prism, policy, vm).length === 0) return breach("NoHostsForVmHostAffinityPolicy");
  const usable = usableHosts(prism, vm);
  if (usable.length === 0) return breach("NotEnoughResourcesForVmHostAffinityPolicy");
  return { state: vm.hostId === null || usable.some((host) => host.id === vm.hostId) ? "Compliant" : "Pending" };
}

export function antiAffinityCompliance(prism: Prism, policy: Policy, vm: Vm): Compliance {
  const holder = policyOf(prism.antiAffinityPolicies, vm);
  if (holder !== policy) {
    return breach("ConflictingVmAntiAffinityPolicy", { conflictingVmAntiAffinityPolicyExtId: holder?.id });
  }
  if (rivalsOn(prism, vm, vm.hostId) === 0) return { state: "Compliant" };
  const sharers = prism.vms.where("hostId", vm.hostId);
  const canPart = sharers.some(
    (each) => policyOf(prism.antiAffinityPolicies, each) === policy && betterHost(prism, each),
  );
  return canPart ? { state: "Pending" } : breach("NotEnoughHostsForVmAntiAffinity");
}
