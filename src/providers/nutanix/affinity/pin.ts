// `host_affinity`, for both VM resources. Every step can be repeated, so a change that failed half-way is finished
// by the next one.
import { ArgumentError, blockList, type Field, type Memory, set, string } from "../../../sdk/index.ts";
import { categories } from "../categories/api.ts";
import { type Prism, unlessGone } from "../client/index.ts";
import { hostAffinityPolicies, hosts, idsOf, references, vms } from "./api.ts";
import { awaitCompliance, complianceOf } from "./compliance.ts";
import { tagHost, untagHost } from "./host-labels.ts";
import {
  ensurePolicy,
  findParts,
  forgetParts,
  isKnownUnpinned,
  joins,
  makeCategory,
  type Parts,
  type PinCategory,
  rememberHosts,
  taggedHosts,
} from "./pin-parts.ts";

export { reportGone } from "./pin-parts.ts";
export { whyOff } from "./why-off.ts";

/** A list of at most one block. `pinnedHosts` and `affinityBlock` convert it. */
export const host_affinity: Field<{ host_ext_ids: string[] }[]> = blockList(
  "Keeps the VM on certain hosts, even when they fail. The provider makes a category and a policy for it.",
  {
    host_ext_ids: set(string(), "The hosts on which it may run. With only one, it stays off while that host is down.")
      .required()
      .check((ids) => (ids.length > 0 ? undefined : "must name at least one host; to unpin the VM, remove the block")),
  },
)
  .atMost(1)
  .local();

export function pinnedHosts(blocks: readonly { readonly host_ext_ids: readonly string[] }[]): readonly string[] {
  return blocks[0]?.host_ext_ids ?? [];
}

export function affinityBlock(hostIds: readonly string[]): { host_ext_ids: string[] }[] {
  return hostIds.length > 0 ? [{ host_ext_ids: [...hostIds] }] : [];
}

export interface Pin {
  /** Empty unless the whole pin is in force, so that a plan mends one that lost a part. */
  readonly hostIds: string[];
  /** To be kept out of the VM's `categories`, and preserved when they are updated. */
  readonly category: PinCategory | undefined;
}

/** Refuses a host that is unknown, or in another cluster. A host that is down passes. */
export async function checkPin(
  prism: Prism,
  clusterId: string | null | undefined,
  hostIds: readonly string[],
): Promise<void> {
  if (hostIds.length === 0) return;
  const earlier = await prism.lookUp("the hosts", (own) => own.v4.list(hosts));
  const hasAll = hostIds.every((id) => earlier.some(({ extId }) => extId === id));
  const known = hasAll ? earlier : await prism.v4.list(hosts);
  const refuse = (problem: string) =>
    new ArgumentError(["host_affinity", 0, "host_ext_ids"], `host_affinity.host_ext_ids: ${problem}`);
  for (const id of hostIds) {
    const host = known.find(({ extId }) => extId === id);
    if (!host) throw refuse(`Prism Central has no host ${JSON.stringify(id)}. Take ids from nutanix_hosts_v2.`);
    const { uuid, name = uuid } = host.cluster ?? {};
    if (clusterId && uuid && uuid !== clusterId) {
      throw refuse(`host ${id} is in another cluster (${name}) than the VM, which is in ${clusterId}.`);
    }
  }
}

/** Reads the pin that we made. Anyone else's is not reported. */
export async function readPin(prism: Prism, memory: Memory, vmId: string, wasPinned: boolean): Promise<Pin> {
  const isUnpinned = isKnownUnpinned(memory);
  const { category, policy } = isUnpinned ? ({} as Parts) : await findParts(prism, memory, vmId, wasPinned);
  if (!category || !policy || !joins(policy, category)) return { hostIds: [], category };
  const [vm, hostIds] = await Promise.all([prism.v4.find(vms, vmId), taggedHosts(prism, memory, category)]);
  return { hostIds: idsOf(vm?.categories).includes(category.extId) ? hostIds : [], category };
}

/** Pins a VM that exists, and waits until it complies. `[]` removes all that was made for it, even if the VM is gone. */
export async function setPin(prism: Prism, memory: Memory, vmId: string, hostIds: readonly string[]): Promise<void> {
  const parts = await findParts(prism, memory, vmId, !isKnownUnpinned(memory));
  if (parts.policy && (hostIds.length === 0 || !parts.category || !joins(parts.policy, parts.category))) {
    await refuseIfShared(prism, parts.policy.extId, vmId);
  }
  if (hostIds.length === 0) {
    await removeParts(prism, memory, vmId, parts);
    forgetParts(memory);
    return;
  }

  const category = parts.category ?? (await makeCategory(prism, memory, vmId));
  const former = parts.category ? await taggedHosts(prism, memory, category) : [];
  rememberHosts(memory, [...former, ...hostIds]);
  // The new hosts come first: a policy without hosts pins nothing.
  for (const id of hostIds) await tagHost(prism, id, category);
  for (const id of former) if (!hostIds.includes(id)) await untagHost(prism, id, category);
  await setOnVm(prism, vmId, category, true);
  const policyId = await ensurePolicy(prism, memory, vmId, { ...parts, category });
  await awaitCompliance(prism, hostAffinityPolicies, policyId, vmId);

  // Compliance may be from before the hosts changed. Where the VM runs is the proof.
  if (await isPlaced(prism, vmId, hostIds)) return;
  await prism.v4.act(hostAffinityPolicies, policyId, "re-enforce");
  await prism.waitFor(`VM ${vmId} to move to a host that it is pinned to`, async () => {
    await awaitCompliance(prism, hostAffinityPolicies, policyId, vmId);
    return (await isPlaced(prism, vmId, hostIds)) || undefined;
  });
}

async function isPlaced(prism: Prism, vmId: string, hostIds: readonly string[]): Promise<boolean> {
  const { powerState, host } = await prism.v4.get(vms, vmId);
  return powerState !== "ON" || !host?.extId || hostIds.includes(host.extId);
}

/** A clone inherits its source's categories, and with them the pin. It must not lose that unasked. */
async function refuseIfShared(prism: Prism, policyId: string, vmId: string): Promise<void> {
  const others = idsOf(await complianceOf(prism, hostAffinityPolicies, policyId)).filter((id) => id !== vmId);
  if (others.length === 0) return;
  throw new Error(
    `Policy ${policyId}, made for this VM's host_affinity, also pins VM ${others.join(", ")}. ` +
      "Take the policy's VM category off that VM, and try again.",
  );
}

/** The category goes last: while it exists, a later attempt can find the rest without private state. */
async function removeParts(prism: Prism, memory: Memory, vmId: string, { category, policy }: Parts): Promise<void> {
  if (policy) await prism.v4.remove(hostAffinityPolicies, policy.extId);
  if (!category) return;
  await setOnVm(prism, vmId, category, false).catch(unlessGone);
  for (const id of await taggedHosts(prism, memory, category)) await untagHost(prism, id, category);
  await prism.v4.remove(categories, category.extId);
}

async function setOnVm(prism: Prism, vmId: string, { extId }: PinCategory, isWanted: boolean): Promise<void> {
  await prism.v4.change(vms, vmId, (vm) => {
    if (idsOf(vm.categories).includes(extId) === isWanted) return undefined;
    const action = isWanted ? "associate-categories" : "disassociate-categories";
    return { method: "POST", below: ["$actions", action], body: { categories: references([extId]) } };
  });
}
