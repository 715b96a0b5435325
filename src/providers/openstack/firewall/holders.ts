// The engine destroys a rule before it updates the policy that named it, so the rule has to leave the policy by itself.
// The same goes for policies and monitors. Each read notes the holders, and a delete lets go of those alone.
import type { Memory } from "../../../sdk/index.ts";
import { without } from "../managed.ts";
import { unseenHolder } from "../networking/in-use.ts";

export function noteHolders(memory: Memory, ids: readonly string[]): void {
  memory.holders = ids;
}

export function notedHolders(memory: Memory): string[] {
  return Array.isArray(memory.holders) ? memory.holders : [];
}

export function describe(noun: string, ids: readonly string[]): string[] {
  return ids.map((id) => `${noun} ${id}`);
}

/** Call it before letting go of any holder, so that a refusal changes nothing. */
export function refuseUnseen(noun: string, holders: readonly string[], seen: readonly string[] | null): void {
  const unseen = without(holders, seen);
  if (unseen.length > 0) throw unseenHolder(describe(noun, unseen).join(", "));
}
