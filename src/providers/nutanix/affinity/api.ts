import type { Kind } from "../client/index.ts";

export interface Reference {
  readonly extId?: string;
}

export const references = (ids: readonly string[]): Reference[] => ids.map((extId) => ({ extId }));
export const idsOf = (list?: readonly Reference[]): string[] => (list ?? []).flatMap(({ extId }) => extId ?? []);

/** A policy of either kind. Each has only some of these fields. */
export interface Policy {
  readonly extId?: string;
  readonly name?: string;
  readonly description?: string;
  readonly createTime?: string;
  readonly createdBy?: Reference;
  readonly updatedBy?: Reference;
  readonly lastUpdatedBy?: Reference;
  readonly categories?: readonly Reference[];
  readonly vmCategories?: readonly Reference[];
  readonly hostCategories?: readonly Reference[];
  readonly numHosts?: number;
  readonly numNonCompliantVms?: number;
}

export const hostAffinityPolicies: Kind<Policy> = {
  noun: "host affinity policy",
  namespace: "vmm",
  path: ["ahv", "policies", "vm-host-affinity-policies"],
  rel: "vmm:ahv:policies:vm-host-affinity-policy",
  listed: true,
};

export const antiAffinityPolicies: Kind<Policy> = {
  noun: "anti-affinity policy",
  namespace: "vmm",
  path: ["ahv", "policies", "vm-anti-affinity-policies"],
  rel: "vmm:ahv:policies:vm-anti-affinity-policy",
};

/** As much of a VM as placement needs. */
export interface Vm {
  readonly powerState?: string;
  readonly host?: Reference;
  readonly cluster?: Reference;
  readonly categories?: readonly Reference[];
}

export const vms: Kind<Vm> = { noun: "VM", namespace: "vmm", path: ["ahv", "config", "vms"], listed: true };

export interface Host {
  readonly extId?: string;
  readonly hostName?: string;
  readonly cluster?: { readonly uuid?: string; readonly name?: string };
  readonly hypervisor?: { readonly state?: string; readonly acropolisConnectionState?: string };
}

export const hosts: Kind<Host> = { noun: "host", namespace: "clustermgmt", path: ["config", "hosts"] };
