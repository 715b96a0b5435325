import type { Cloud } from "../../client/index.ts";
import { reasonFor, type Share, shares } from "../api.ts";

const PASSING = ["creating_from_snapshot", "migrating_to", "server_migrating_to", "replication_change"];

/** Whether Manila is in the middle of something with the share. */
export function isBusy({ status = "" }: Share): boolean {
  return (status.endsWith("ing") && !status.includes("error")) || PASSING.includes(status);
}

/** Waits until the share is not busy. `status` is the one that it is expected to pass through. */
export function awaitShare(cloud: Cloud, id: string, what: string, status?: string): Promise<Share> {
  const probe = async (): Promise<Share | undefined> => {
    const share = await cloud.get(shares, id);
    return isBusy(share) ? undefined : share;
  };
  return cloud.waitFor(
    `share ${id} to be ${what}`,
    probe,
    status ? { kind: shares, id, query: { status } } : undefined,
  );
}

/** Waits until the share is not busy, and resolves to null if it is gone. */
export function awaitShareOrNone(cloud: Cloud, id: string, what: string): Promise<Share | null> {
  return cloud.waitFor(`share ${id} to be ${what}`, async () => {
    const share = await cloud.find(shares, id);
    // A deferred deletion is final, and only an administrator still sees the share.
    if (!share || share.status === "deleted" || share.status === "deferred_deleting") return null;
    return isBusy(share) ? undefined : share;
  });
}

export async function shareFailure(cloud: Cloud, { id, status }: Share, what: string): Promise<Error> {
  return new Error(`Share ${id} was not ${what}; its status is ${status}. ${await reasonFor(cloud, id)}`);
}
