// What is made for one VM's pin: a category, which goes on the VM and on its hosts, and a policy that joins the two.
// The names and the mark are released: later versions must recognise them.
import type { Memory, Reading, Schema } from "../../../sdk/index.ts";
import { categories, type Label, labelOf } from "../categories/api.ts";
import { findByName } from "../categories/key-and-value.ts";
import { type Kind, type Prism, PrismError, quoted, unlessDenied } from "../client/index.ts";
import { hostAffinityPolicies, idsOf, type Policy, references } from "./api.ts";
import { hostsWith } from "./host-labels.ts";

export interface PinCategory extends Label {
  readonly extId: string;
}

export interface Parts {
  readonly category?: PinCategory;
  readonly policy?: Policy & { readonly extId: string };
}

/** Kept in private state. An empty one says that the VM is known to have no pin of ours. */
interface Ids {
  readonly category?: string;
  readonly policy?: string;
  /** The hosts that may have the category. */
  readonly hosts?: readonly string[];
}

/** A key for each VM, because Prism limits how many values of one key a host may have. */
const nameFor = (vmId: string): string => `freehold-pin-${vmId}`;
const VALUE = "pinned";
const markFor = (vmId: string): string => `Made by Freehold for the host_affinity of VM ${vmId}. Do not edit.`;

function remember(memory: Memory, ids: Ids): void {
  memory.pin = { ...(memory.pin as Ids | undefined), ...ids };
}

export function isKnownUnpinned(memory: Memory): boolean {
  const ids = memory.pin as Ids | undefined;
  return ids !== undefined && !ids.category && !ids.policy;
}

/**
 * Finds the parts by their recorded ids. Failing that, a part is ours only if it has both the name and the mark.
 * Where a pin `isSuspected`, a list is not enough to show that there is none.
 */
export async function findParts(prism: Prism, memory: Memory, vmId: string, isSuspected: boolean): Promise<Parts> {
  async function find<T extends Policy>(kind: Kind<T>, field: keyof T & string, recorded: string | undefined) {
    const known = recorded && (await prism.v4.find(kind, recorded));
    if (known) return { ...known, extId: recorded };
    const named = await prism.v4.list(kind, { filter: `${field} eq ${quoted(nameFor(vmId))}` });
    const ours = named.find((each) => each[field] === nameFor(vmId) && each.description === markFor(vmId));
    return ours?.extId ? { ...ours, extId: ours.extId } : undefined;
  }

  const ids = (memory.pin ?? {}) as Ids;
  const category = await find(categories, "key", ids.category);
  if (!category && isSuspected) await confirmNoCategory(prism, vmId);
  // A policy cannot be made before its category, so a VM without a pin costs one request.
  const policy = category || ids.policy ? await find(hostAffinityPolicies, "name", ids.policy) : undefined;
  remember(memory, { category: category?.extId, policy: policy?.extId });
  return { policy, category: category && { extId: category.extId, ...labelOf(category) } };
}

/** v3 can read a category by its name. */
async function confirmNoCategory(prism: Prism, vmId: string): Promise<void> {
  const found = await findByName(prism, [nameFor(vmId), VALUE]).catch((error: unknown) => {
    // A VM of v4 must not need v3 to be there.
    return error instanceof PrismError && error.status === 404 ? undefined : unlessDenied(error);
  });
  if (found?.description !== markFor(vmId)) return;
  throw new Error(`Prism has the category ${nameFor(vmId)}, but left it out of a list. Try again.`);
}

export function rememberHosts(memory: Memory, hostIds: readonly string[]): void {
  remember(memory, { hosts: [...new Set(hostIds)].toSorted() });
}

/** The hosts that have the category. They are recorded, so that a later list cannot hide one. */
export async function taggedHosts(prism: Prism, memory: Memory, category: PinCategory): Promise<string[]> {
  const hostIds = await hostsWith(prism, [category], (memory.pin as Ids | undefined)?.hosts);
  rememberHosts(memory, hostIds);
  return hostIds;
}

export async function makeCategory(prism: Prism, memory: Memory, vmId: string): Promise<PinCategory> {
  const label = { key: nameFor(vmId), value: VALUE };
  const body = { ...label, description: markFor(vmId) };
  return { ...label, extId: await prism.v4.create(categories, body, (category) => remember(memory, { category })) };
}

/** Whether the policy still joins the category to itself, and nothing else. */
export function joins(policy: Policy, { extId }: PinCategory): boolean {
  return [policy.vmCategories, policy.hostCategories].every((side) => idsOf(side).join() === extId);
}

/** Makes the policy, or mends one that was edited. Resolves to its id. */
export async function ensurePolicy(
  prism: Prism,
  memory: Memory,
  vmId: string,
  { category, policy }: Parts & { readonly category: PinCategory },
): Promise<string> {
  const sides = { vmCategories: references([category.extId]), hostCategories: references([category.extId]) };
  if (!policy) {
    const body = { name: nameFor(vmId), description: markFor(vmId), ...sides };
    return prism.v4.create(hostAffinityPolicies, body, (id) => remember(memory, { policy: id }));
  }
  if (!joins(policy, category)) {
    await prism.v4.update(hostAffinityPolicies, policy.extId, (found) => ({ ...found, ...sides }));
  }
  return policy.extId;
}

export function forgetParts(memory: Memory): void {
  memory.pin = {};
}

/** The result of a read that finds the VM gone. A refresh must not write, so what is left of its pin is only named. */
export function reportGone({ memory, warn }: Pick<Reading<Schema>, "memory" | "warn">): null {
  const { category, policy } = (memory.pin ?? {}) as Ids;
  if (category) {
    const steps = [
      policy && `delete policy ${policy}`,
      `take category ${category} off its hosts`,
      "delete the category",
    ];
    warn(
      "The VM was deleted elsewhere, and its pin may remain",
      `To remove it: ${steps.filter(Boolean).join(", then ")}.`,
    );
  }
  return null;
}
