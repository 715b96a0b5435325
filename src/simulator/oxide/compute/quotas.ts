import { noCapacity } from "../api/errors.ts";
import type { Rack } from "../rack.ts";
import type { Instance } from "../rows.ts";

function total<Field extends string>(rows: readonly Record<Field, number>[], field: Field): number {
  return rows.reduce((sum, row) => sum + row[field], 0);
}

/** Disks and snapshots count against the silo's storage. */
export function requireStorage(rack: Rack, bytes: number): void {
  const used = total([...rack.disks.all(), ...rack.snapshots.all()], "size");
  if (used + bytes > rack.silo.internal.quotas.storage) throw noCapacity("Storage Limit Exceeded");
}

/** A stopped instance counts for nothing. */
export function requireRoomToRun(rack: Rack, instance: Instance): void {
  const active = [instance, ...rack.instances.all().filter(({ run_state }) => run_state !== "stopped")];
  const { cpus, memory } = rack.silo.internal.quotas;
  if (total(active, "ncpus") > cpus) throw noCapacity("vCPU Limit Exceeded");
  if (total(active, "memory") > memory) throw noCapacity("Memory Limit Exceeded");
}
