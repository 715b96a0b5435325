import type { Diagnostics } from "../diagnostics.ts";
import type { Place } from "../provider.ts";
import type { Memory } from "../resource.ts";

/** What the SDK stores beside an object's state. This format is released: add to it, never change it. */
export interface PrivateState {
  /** Where the object was last seen. State from another provider has none until its first successful read. */
  place?: Place;
  /** Set with `place`. An object without it counts as a real cloud's. */
  simulated?: boolean;
  /** Whether this SDK has created, updated or imported the object, rather than inherited its state. */
  written?: boolean;
  /** Set from an import until the first successful read. */
  imported?: boolean;
  /** Unreadable fields whose value an import could not learn, and that have not been given one since. */
  unrecorded?: string[];
  memory: Memory;
  /** What another provider stored, kept for the day the user goes back to it. */
  foreign: Record<string, unknown>;
}

const KEY = "freehold";

export function emptyPrivateState(): PrivateState {
  return { memory: {}, foreign: {} };
}

export function decodePrivateState(bytes: Uint8Array): PrivateState {
  let stored: unknown;
  try {
    stored = JSON.parse(Buffer.from(bytes).toString());
  } catch {
    // Empty, or another provider's own format.
    return emptyPrivateState();
  }
  if (typeof stored !== "object" || stored === null) return emptyPrivateState();
  const { [KEY]: ours, ...foreign } = stored as Record<string, unknown>;
  return { memory: {}, ...(ours as Partial<PrivateState> | undefined), foreign };
}

/** Memory that JSON cannot hold is reported and left out: throwing would lose the state that goes with it. */
export function encodePrivateState({ foreign, ...ours }: PrivateState, diagnostics: Diagnostics): Uint8Array {
  const encode = (memory: Memory) => Buffer.from(JSON.stringify({ ...foreign, [KEY]: { ...ours, memory } }));
  try {
    return encode(ours.memory);
  } catch (error) {
    diagnostics.caught("Could not store the resource's memory", error);
    return encode({});
  }
}
