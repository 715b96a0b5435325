import type { Collection } from "./collection.ts";
import type { Stored } from "./model.ts";
import type { Neutron } from "./state.ts";

export type Provisioned = Stored<{ status: string }>;

export function isPending({ status }: Provisioned): boolean {
  return status.startsWith("PENDING_");
}

/** Leaves an object pending until its agent reports, one transition later, the status that `outcome` gives. */
export function handToAgent<Row extends Provisioned>(
  neutron: Neutron,
  collection: Collection<Row>,
  row: Row,
  pending: "PENDING_CREATE" | "PENDING_UPDATE",
  outcome: (row: Row) => string,
): Row {
  neutron.region.clock.later(() => {
    if (row.status !== "PENDING_DELETE") collection.update(row, { status: outcome(row) } as Partial<Row>);
  });
  return collection.update(row, { status: pending } as Partial<Row>);
}
