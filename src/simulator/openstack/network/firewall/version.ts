import { conflict } from "../../api/errors.ts";
import { isPending, type Provisioned } from "../agent.ts";
import { type Attribute, editable } from "../attributes.ts";
import * as check from "../checks.ts";
import type { Context, Neutron } from "../state.ts";
import type { RuleBook } from "./state.ts";

/** What sets the rules and policies of FWaaS v1 and v2 apart. */
export interface Version {
  readonly number: 1 | 2;
  readonly prefix: string;
  readonly extension: string;
  readonly lacks?: readonly string[];
  book(neutron: Neutron): RuleBook;
  /** The firewalls or groups that apply a policy. */
  appliersOf(neutron: Neutron, policyId: string): Provisioned[];
  /** Has the agents take up a policy that has changed. */
  reapply(neutron: Neutron, policyId: string): void;
  beforeList?(context: Context): void;
}

export const shared: Attribute<boolean, "editable"> = editable(check.boolean, { admin: "set", default: false });

/** v1 capitalises "Firewall Rule" and "Firewall Policy" in its messages. */
export function worded({ number }: Version, message: string): string {
  if (number === 2) return message;
  return message.replace(/firewall rule/gi, "Firewall Rule").replace(/firewall policy/gi, "Firewall Policy");
}

export function refuseWhilePending({ number }: Version, appliers: readonly Provisioned[]): void {
  const busy = appliers.find(isPending);
  if (!busy) return;
  const [noun, type] = number === 1 ? ["Firewall", "Firewall"] : ["firewall group", "FirewallGroup"];
  const message = `Operation cannot be performed since associated ${noun} ${busy.id} is in ${busy.status}.`;
  throw conflict(message, `${type}InPendingState`);
}

export function reservedName(name: string, type: string): Error {
  const message = `Operation cannot be performed since '${name}' is a reserved name for ${type}.`;
  return conflict(message, "FirewallDefaultParameterExists");
}

export function defaultObject(id: string): Error {
  const message = `Operation cannot be performed on default object '${id}' of type Firewall Group.`;
  return conflict(message, "FirewallDefaultObjectUpdateRestricted");
}
