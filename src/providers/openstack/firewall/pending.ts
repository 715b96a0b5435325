// Neutron's firewalls and old load balancers reply first, and stay PENDING_* until an agent has done the work.
import type { ApiFailure, Cloud, Fields, Kind } from "../client/index.ts";
import type { NeutronObject } from "../networking/api.ts";

interface Provisioned extends NeutronObject {
  readonly status_description?: string | null;
}

/** How long a port, router or rule may take to be let go by another resource of the same apply. */
const HANDOVER_MS = 15_000;

function isBusy({ status, type }: ApiFailure): boolean {
  return status === 409 && /InPendingState$/.test(type ?? "");
}

function isTaken({ status, type }: ApiFailure): boolean {
  return status === 409 && /^Firewall(GroupPort|Router|Rule)InUse$/.test(type ?? "");
}

/** Repeats a write that is refused because a firewall which it touches is pending. */
export function whilePending<T>(cloud: Cloud, write: () => Promise<T>): Promise<T> {
  return cloud.whileBusy(write, isBusy);
}

function persistently<T>(cloud: Cloud, write: () => Promise<T>): Promise<T> {
  return cloud.whileBusy(() => whilePending(cloud, write), isTaken, HANDOVER_MS);
}

function isPending({ status }: NeutronObject): boolean {
  return status?.startsWith("PENDING_") ?? false;
}

function onceApplied<T extends Provisioned>(cloud: Cloud, kind: Kind<T>, id: string): Promise<T> {
  return cloud.waitFor(`the ${kind.noun} ${id} to be applied`, async () => {
    const object = await cloud.get(kind, id);
    return isPending(object) ? undefined : object;
  });
}

/** Waits until the object is no longer pending. `INACTIVE` and `DOWN` are normal ends. */
async function settle<T extends Provisioned>(cloud: Cloud, kind: Kind<T>, id: string): Promise<void> {
  const { status, status_description } = await onceApplied(cloud, kind, id);
  if (status !== "ERROR") return;
  const reason = status_description ? `: ${status_description}` : ", and gives no reason.";
  throw new Error(`Neutron put the ${kind.noun} ${id} in status ERROR${reason}`);
}

/** Creates the object, hands its id to `save` and waits for the agent. */
export async function createSettled<T extends Provisioned>(
  cloud: Cloud,
  kind: Kind<T>,
  body: object,
  save: (values: { id: string }) => void,
): Promise<T> {
  // Taking the marker off is an update like any other: it waits its turn, and clears `audited` unless it repeats it.
  const { description, audited } = body as Fields;
  async function whenChangeable(tidying: Cloud, id: string): Promise<void> {
    await updateWhenFree(tidying, kind, id, { description: description ?? "", audited });
    if (object.status !== undefined) await onceApplied(tidying, kind, id);
  }
  const object = await persistently(cloud, () => cloud.create(kind, body, { whenChangeable }));
  save({ id: object.id });
  if (isPending(object) || object.status === "ERROR") await settle(cloud, kind, object.id);
  return object;
}

/** For an object without a status of its own. */
export function updateWhenFree(cloud: Cloud, kind: Kind<unknown>, id: string, body: object): Promise<void> {
  return persistently(cloud, () => cloud.update(kind, id, body));
}

export async function updateSettled(cloud: Cloud, kind: Kind<Provisioned>, id: string, body: object): Promise<void> {
  if (Object.values(body).every((value) => value === undefined)) return;
  await updateWhenFree(cloud, kind, id, body);
  await settle(cloud, kind, id);
}

/** Deletes the object and waits until the agent has taken it down. */
export async function removeFully(cloud: Cloud, kind: Kind<Provisioned>, id: string): Promise<void> {
  await whilePending(cloud, () => cloud.remove(kind, id));
  await cloud.waitFor(`the ${kind.noun} ${id} to be deleted`, async () => {
    const object = await cloud.find(kind, id);
    if (object?.status !== "ERROR") return object ? undefined : true;
    throw new Error(`Neutron could not delete the ${kind.noun} ${id}: ${object.status_description || "status ERROR"}`);
  });
}
