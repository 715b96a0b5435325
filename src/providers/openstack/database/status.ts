import type { ApiFailure, Cloud } from "../client/index.ts";
import { type Instance, instances } from "./api.ts";

const PASSING = new Set(["BUILD", "REBOOT", "RESIZE", "UPGRADE", "BACKUP", "PROMOTE", "EJECT", "DETACH", "LOGGING"]);

/** How long a guest may take to report in, once its instance is no longer busy. */
const GUEST_PATIENCE_MS = 180_000;

/** Waits until the instance has no task under way. */
export function onceIdle(cloud: Cloud, id: string): Promise<Instance> {
  return cloud.waitFor(`the database instance ${id} to be ready`, async () => {
    const instance = await cloud.get(instances, id);
    return PASSING.has(instance.status ?? "") ? undefined : instance;
  });
}

/** The same, for an instance that must then be sound. */
export async function onceReady(cloud: Cloud, id: string): Promise<Instance> {
  const instance = await onceIdle(cloud, id);
  if (instance.status !== "ERROR" && instance.status !== "FAILED") return instance;
  throw new Error(`Trove put the database instance ${id} in status ${instance.status}. ${faultOf(instance)}`);
}

export function faultOf({ fault }: Instance): string {
  return fault?.message ? `Its last fault, at ${fault.created}: ${fault.message}` : "It gives no reason.";
}

export function isNotReady({ status, reason }: ApiFailure): boolean {
  return status === 422 && /is not (ready|currently available)/.test(reason);
}

/** Repeats a call that Trove refuses until the guest has said that its database runs. */
export function whenRunning<T>(cloud: Cloud, action: () => Promise<T>): Promise<T> {
  return cloud.whileBusy(action, isNotReady, GUEST_PATIENCE_MS);
}

export function restartAdvice(id: string): string {
  return `Restart it at a time that suits you:\n\n  openstack database instance restart ${id}`;
}
