import type { Rack } from "../../client/index.ts";
import { type Instance, instances } from "../api.ts";

/** What the rack lets a PUT change. */
export type Settings = Pick<
  Instance,
  "ncpus" | "memory" | "cpu_platform" | "auto_restart_policy" | "enable_jumbo_frames" | "boot_disk_id"
>;

/** Changes some settings. The PUT needs them all, so the rest are sent as the rack has them now. */
export async function changeSettings(rack: Rack, instanceId: string, changes: Settings): Promise<void> {
  const now = await rack.get(instances, instanceId);
  const names = Object.keys(changes) as (keyof Settings)[];
  if (names.every((name) => (now[name] ?? null) === changes[name])) return;
  const next = { ...now, ...changes };
  await rack.update(instances, instanceId, {
    ncpus: next.ncpus,
    memory: next.memory,
    cpu_platform: next.cpu_platform ?? null,
    auto_restart_policy: next.auto_restart_policy ?? null,
    enable_jumbo_frames: next.enable_jumbo_frames ?? false,
    boot_disk: next.boot_disk_id ?? null,
  });
}
