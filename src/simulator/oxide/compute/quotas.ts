import { noCapacity } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import type { Rack } from "../rack.ts";
import type { Instance } from "../rows.ts";

function total<Field extends string>(rows: readonly Record<Field, number>[], field: Field): number {
  return rows.reduce((sum, row) => sum + row[field], 0);
}

/** Disks and snapshots count against the silo's storage. A stopped instance counts for nothing. */
function provisioned(rack: Rack): Record<"cpus" | "memory" | "storage", number> {
  const active = rack.instances.all().filter(({ run_state }) => run_state !== "stopped");
  const storage = total([...rack.disks.all(), ...rack.snapshots.all()], "size");
  return { cpus: total(active, "ncpus"), memory: total(active, "memory"), storage };
}

export function requireStorage(rack: Rack, bytes: number): void {
  if (provisioned(rack).storage + bytes > rack.silo.internal.quotas.storage) throw noCapacity("Storage Limit Exceeded");
}

export function requireRoomToRun(rack: Rack, instance: Instance): void {
  const used = provisioned(rack);
  const { cpus, memory } = rack.silo.internal.quotas;
  if (used.cpus + instance.ncpus > cpus) throw noCapacity("vCPU Limit Exceeded");
  if (used.memory + instance.memory > memory) throw noCapacity("Memory Limit Exceeded");
}

export function serveUtilization(api: Router, rack: Rack): void {
  api.get("utilization", () => ({ capacity: rack.silo.internal.quotas, provisioned: provisioned(rack) }));
}
