import type { Memory } from "../../../../sdk/index.ts";

/** How a `network` block came by its port. */
export interface Claim {
  /** The user named the port, so it belongs to another resource. */
  readonly given: boolean;
  /** The user named the network, so state keeps that spelling. */
  readonly named: boolean;
  /** Both were guessed from the incumbent's state. */
  readonly guessed?: boolean;
}

/** Whether only a block that names the port can keep it. */
export function isSurelyGiven(claim: Claim | undefined): boolean {
  return Boolean(claim?.given && !claim.guessed);
}

/** What an instance keeps in private state. This format is released: add to it, never change it. */
export interface Notes {
  /** By port id. A port without a claim, such as one found by an import, is never detached or readdressed. */
  claims?: Record<string, Claim>;
  /** The ids of the security groups on its ports, by name. */
  groupIds?: Record<string, string>;
  /** The ids of groups that only some of the ports that Nova made have, which a set cannot show. */
  unevenGroups?: string[];
  /** Whether the configuration leaves `security_groups` out. */
  groupsUnset?: boolean;
  /** The placement that was asked for, from which the cloud may have moved the server since. */
  placement?: { availability_zone: string | null; hypervisor_hostname: string | null };
  bootsFromVolume?: boolean;
  /** A resize of ours has begun and is not confirmed yet. */
  resizing?: boolean;
}

export function notesIn(memory: Readonly<Memory>): Notes {
  return memory;
}
