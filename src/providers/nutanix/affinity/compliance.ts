import type { Kind, Prism } from "../client/index.ts";
import { hostAffinityPolicies, type Policy } from "./api.ts";

/** How often a breach must be seen. The first reports after a change may still describe what came before it. */
const LOOKS = 4;
const MOST_NAMED = 10;

interface Reason {
  readonly $objectType?: string;
  readonly extId?: string;
  readonly conflictingVmAntiAffinityPolicyExtId?: string;
  readonly legacyVmAntiAffinityPolicyExtId?: string;
  readonly minimumAosVersionRequired?: string;
}

/** One VM's standing under one policy. */
export interface Compliance {
  /** The VM's id. */
  readonly extId?: string;
  readonly complianceStatus?: { readonly $objectType?: string; readonly nonComplianceReason?: Reason };
}

/** By the start of the reason's type. */
const REASONS: Readonly<Record<string, string>> = {
  NoHosts: "no available host of its cluster has one of the policy's host categories",
  NotEnoughHosts: "its cluster has too few hosts to keep the VMs apart",
  NotEnoughResources: "the hosts that it may use have too few free resources",
  ConflictingLegacy: "a legacy rule, made in Prism Element, holds it",
  ConflictingVm: "an older policy holds it",
  PeNotCapable: "its cluster's AOS is too old for such policies",
  ClusterNotSupported: "its cluster does not support such policies",
};

const typeOf = (union?: { readonly $objectType?: string }): string => union?.$objectType?.split(".").at(-1) ?? "";
const isBreach = ({ complianceStatus }: Compliance): boolean => typeOf(complianceStatus).startsWith("NonCompliant");
const isPending = ({ complianceStatus }: Compliance): boolean => typeOf(complianceStatus).startsWith("Pending");

export function complianceOf(prism: Prism, kind: Kind<Policy>, id: string): Promise<Compliance[]> {
  const path = [...kind.path, id, "vm-compliance-states"];
  return prism.v4.list<Compliance>({ noun: "compliance state", namespace: kind.namespace, path });
}

/** A line for each VM that does not comply, with the reason. Empty if there is none. */
export function describeBreaches(states: readonly Compliance[]): string {
  const breaches = states.filter(isBreach);
  const lines = breaches.slice(0, MOST_NAMED).map(({ extId, complianceStatus }) => {
    return `VM ${extId}: ${explain(complianceStatus?.nonComplianceReason)}.`;
  });
  if (breaches.length > MOST_NAMED) lines.push(`${breaches.length - MOST_NAMED} more VMs do not comply.`);
  return lines.join("\n");
}

function explain(reason: Reason = {}): string {
  const type = typeOf(reason);
  const [, words = "Prism does not say why"] = Object.entries(REASONS).find(([start]) => type.startsWith(start)) ?? [];
  const rival = reason.extId ?? reason.conflictingVmAntiAffinityPolicyExtId ?? reason.legacyVmAntiAffinityPolicyExtId;
  const version = reason.minimumAosVersionRequired;
  const facts = [type, rival && `policy ${rival}`, version && `needs AOS ${version}`].filter(Boolean);
  return facts.length > 0 ? `${words} (${facts.join(", ")})` : words;
}

/** Waits until no VM is pending, and throws the reasons of those that do not comply. Given `vmId`, only that one counts. */
export async function awaitCompliance(prism: Prism, kind: Kind<Policy>, id: string, vmId?: string): Promise<void> {
  let looks = 0;
  await prism.waitFor(`${vmId ? `VM ${vmId}` : "its VMs"} to comply with ${kind.noun} ${id}`, async () => {
    const states = (await complianceOf(prism, kind, id)).filter(({ extId }) => !vmId || extId === vmId);
    if (states.some(isPending) || (vmId && states.length === 0)) return undefined;
    const breaches = describeBreaches(states);
    if (!breaches) return true;
    if (++looks === LOOKS) throw new Error(`Prism cannot enforce ${kind.noun} ${id}.\n${breaches}`);
    // Only this kind can be told to try again.
    if (looks === 1 && kind === hostAffinityPolicies) await prism.v4.act(kind, id, "re-enforce");
    return undefined;
  });
}
