import type { Collection, Row } from "../api/collection.ts";
import type { Prism } from "../prism.ts";
import type { Host, Policy } from "../rows.ts";
import type { Vm } from "../vms/shapes.ts";

export function hasAny(row: Row, categoryIds: readonly string[]): boolean {
  return row.categoryIds.some((id) => categoryIds.includes(id));
}

/** Of the policies that cover a VM, the oldest holds it. */
export function policyOf(policies: Collection<Policy>, vm: Vm): Policy | undefined {
  return policies.all().find((policy) => hasAny(vm, policy.vmCategoryIds));
}

export function hostsOf({ hosts }: Prism, policy: Policy, vm: Vm): Host[] {
  return hosts.where("clusterId", vm.clusterId).filter((host) => hasAny(host, policy.hostCategoryIds));
}

/** The hosts that are up and may run the VM. A legacy pin beats a policy, and a policy without hosts pins nothing. */
export function usableHosts(prism: Prism, vm: Vm): Host[] {
  const all = prism.hosts.where("clusterId", vm.clusterId);
  const [pin] = prism.legacyPins.where("vmId", vm.id);
  const policy = policyOf(prism.affinityPolicies, vm);
  const pinned = pin ? all.filter((host) => pin.hostIds.includes(host.id)) : policy && hostsOf(prism, policy, vm);
  return (pinned?.length ? pinned : all).filter((host) => host.isUp);
}

/** How many other VMs on the host share the VM's anti-affinity policy. */
export function rivalsOn({ vms, antiAffinityPolicies }: Prism, vm: Vm, hostId: string | null): number {
  const policy = policyOf(antiAffinityPolicies, vm);
  if (!policy || hostId === null) return 0;
  return vms.where("hostId", hostId).filter((other) => other !== vm && policyOf(antiAffinityPolicies, other) === policy)
    .length;
}

/** Affinity is a hard rule; anti-affinity, and then an even load, are preferences. */
export function chooseHost(prism: Prism, vm: Vm): Host | undefined {
  const load = (host: Host) => prism.vms.count("hostId", host.id);
  const rivals = (host: Host) => rivalsOn(prism, vm, host.id);
  return usableHosts(prism, vm).sort((a, b) => rivals(a) - rivals(b) || load(a) - load(b))[0];
}

/** Where a running VM has to go to obey its policies, if it has to and can. */
export function betterHost(prism: Prism, vm: Vm): Host | undefined {
  if (vm.hostId === null) return undefined;
  const isAllowed = usableHosts(prism, vm).some((host) => host.id === vm.hostId);
  if (isAllowed && rivalsOn(prism, vm, vm.hostId) === 0) return undefined;
  const host = chooseHost(prism, vm);
  return host && (!isAllowed || rivalsOn(prism, vm, host.id) === 0) ? host : undefined;
}

/** Migrates running VMs a moment after whatever changed, so that a client can see them pending. */
export function enforceSoon(prism: Prism): void {
  prism.clock.later(() => {
    // A move can make room for a VM that was passed over. Each mends a breach, so this ends.
    for (let hasMoved = true; hasMoved; ) {
      hasMoved = false;
      for (const vm of prism.vms.all()) {
        const host = betterHost(prism, vm);
        if (!host) continue;
        prism.vms.change(vm, { hostId: host.id });
        hasMoved = true;
      }
    }
  });
}
