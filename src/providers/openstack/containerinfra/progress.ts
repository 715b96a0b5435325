// Magnum's API hands a write to a conductor and answers at once. Until the conductor takes it up, a new object is not
// found, and an old one shows the outcome of the write before. If the conductor refuses it, nobody is told.
import { ApiError, type Cloud, type Kind, type Need } from "../client/index.ts";
import { isRefusal } from "../errors.ts";
import type { Built, Cluster } from "./api.ts";

const isInProgress = ({ status }: Built): boolean => status?.endsWith("_IN_PROGRESS") ?? false;
const hasFailed = ({ status }: Built): boolean => /_FAILED$|^ROLLBACK_COMPLETE$/.test(status ?? "");

function failure(kind: Kind<unknown>, { uuid, status, status_reason, faults = {} }: Cluster): Error {
  const ofGroups = Object.entries(faults).map(([group, reason]) => `${group}: ${reason}`);
  const reasons = [status_reason, ...ofGroups].filter(Boolean).join("\n") || "It gives no reason.";
  return new Error(`Magnum put the ${kind.noun} ${uuid} in status ${status}. ${reasons}`);
}

/** Like `cloud.find`. A cluster whose template the project may not see also answers 404, and that is no absence. */
export async function findBuilt<T extends Built>(cloud: Cloud, kind: Kind<T>, id: string): Promise<T | undefined> {
  try {
    return await cloud.get(kind, id);
  } catch (error) {
    if (error instanceof ApiError && error.isNotFound && !error.reason.startsWith("ClusterTemplate ")) return undefined;
    throw error;
  }
}

/** A cluster's record is made before its node groups and deleted after them, and Magnum cannot show it without them. */
function unlessBare(error: unknown): undefined {
  if (isRefusal(error, 400) && error.reason.includes("attribute master_count")) return undefined;
  throw error;
}

export async function awaitBuilt(cloud: Cloud, kind: Kind<Built>, id: string): Promise<void> {
  const object = await cloud.waitFor(`the ${kind.noun} ${id} to be built`, async () => {
    const found = await findBuilt(cloud, kind, id).catch(unlessBare);
    return found?.status && !isInProgress(found) ? found : undefined;
  });
  if (hasFailed(object)) throw failure(kind, object);
}

/** Waits out the work that is under way, and refuses an object for which the conductor would drop a change. */
export async function onceChangeable<T extends Built>(cloud: Cloud, kind: Kind<T>, id: string): Promise<T> {
  const object = await cloud.waitFor(`the work on the ${kind.noun} ${id} to end`, async () => {
    const found = await cloud.get(kind, id);
    return isInProgress(found) ? undefined : found;
  });
  if (object.status?.endsWith("_FAILED") && object.status !== "UPDATE_FAILED") throw failure(kind, object);
  return object;
}

/** Tells, of each read in turn, whether anything has happened since `before`. */
function movementSince(before: Built): (now: Built) => boolean {
  let hasMoved = false;
  return (now) => (hasMoved ||= now.status !== before.status || now.updated_at !== before.updated_at);
}

/** Waits until a change that was sent after `before` was read shows, and is complete. */
export async function awaitChange<T extends Built>(
  cloud: Cloud,
  kind: Kind<T>,
  before: T,
  shows: (object: T) => boolean,
): Promise<T> {
  const hasMoved = movementSince(before);
  return cloud.waitFor(`the ${kind.noun} ${before.uuid} to be changed`, async () => {
    const now = await cloud.get(kind, before.uuid);
    if ((hasMoved(now) || shows(now)) && hasFailed(now)) throw failure(kind, now);
    return shows(now) && !isInProgress(now) ? now : undefined;
  });
}

export async function removeFully(
  cloud: Cloud,
  kind: Kind<Built>,
  id: string,
  needs: readonly Need[] = [],
): Promise<void> {
  const before = await findBuilt(cloud, kind, id);
  if (!before) return;
  if (before.status !== "DELETE_IN_PROGRESS") await cloud.remove(kind, id, { needs });
  const hasMoved = movementSince(before);
  const isGone = async (): Promise<true | undefined> => {
    const now = await findBuilt(cloud, kind, id);
    if (now && hasMoved(now) && now.status === "DELETE_FAILED") throw failure(kind, now);
    return now ? undefined : true;
  };
  await cloud.waitFor(`the ${kind.noun} ${id} to be deleted`, () => isGone().catch(unlessBare));
}
