import type { Place } from "../provider.ts";
import type { PrivateState } from "./private-state.ts";
import type { Access } from "./session.ts";

type Whereabouts = Pick<PrivateState, "place" | "simulated">;

export async function locate({ connection, client }: Access): Promise<Whereabouts> {
  return { place: (await connection.locate?.(client)) ?? {}, simulated: connection.simulated ?? false };
}

/** A simulator knows none of a real cloud's objects, and would have them all dropped from state. */
export function refuseRealObjectInSimulator(recorded: Whereabouts, { connection }: Access): void {
  if (!connection.simulated || recorded.simulated) return;
  throw new Error(
    "This state describes a real cloud, but the provider is pointed at the simulator. Nothing was changed. " +
      "Run the simulator in a copy of the configuration without its state, or in a workspace of its own.",
  );
}

/** Whether not finding an object here says nothing about its existence. */
export function isElsewhere(recorded: Whereabouts, current: Whereabouts): boolean {
  if (Boolean(recorded.simulated) !== Boolean(current.simulated)) return true;
  return Object.entries(recorded.place ?? {}).some(([label, value]) => current.place?.[label] !== value);
}

export function notFoundElsewhere(recorded: Whereabouts, current: Whereabouts): Error {
  return new Error(
    `It was last seen in ${describe(recorded)}, but the provider is pointed at ${describe(current)}, where it was ` +
      "not found. It stays in state. Point the provider back, or, if the object is really gone, remove it with " +
      "`state rm`.",
  );
}

function describe({ place, simulated }: Whereabouts): string {
  const labels = Object.entries<Place[string]>(place ?? {}).filter(([, value]) => value !== "");
  const details = labels.map(([label, value]) => `${label} ${value}`).join(", ");
  return `${simulated ? "the simulator" : "a real cloud"}${details && ` (${details})`}`;
}
