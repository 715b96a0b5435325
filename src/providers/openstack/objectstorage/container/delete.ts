import type { Cloud, Headers } from "../../client/index.ts";
import { isRefusal, unlessGone } from "../../errors.ts";
import { containerAt, type Entry, find, objectAt, pagesOf, post, send } from "../api.ts";

/** How long a container's listing may go on naming objects that have been deleted. */
const LAG_MS = 60_000;
const PARALLEL_DELETES = 8;

export async function deleteContainer(cloud: Cloud, name: string, force: boolean): Promise<void> {
  const remove = () => send(cloud, { ...containerAt(name), method: "DELETE" });
  const attempt = () =>
    remove().catch(async (error: unknown) => {
      const headers = isRefusal(error, 409) && (await find(cloud, containerAt(name)));
      if (!headers) throw error;
      await (force ? empty : assertEmpty)(cloud, name, headers);
      return remove();
    });
  // Emptying may take any time, so only the operation's timeout bounds it.
  await cloud
    .whileBusy(attempt, ({ status }) => status === 409, force ? undefined : LAG_MS)
    .catch((error: unknown) => {
      if (!isRefusal(error, 409)) return unlessGone(error);
      throw new Error(
        `Swift still counts objects in the container, perhaps expired ones. Try later.\n${error.message}`,
      );
    });
}

/** Versions outlast the setting, whose header then says "False". */
function hasVersions(headers: Headers): boolean {
  return headers["x-versions-enabled"] !== undefined;
}

async function assertEmpty(cloud: Cloud, name: string, headers: Headers): Promise<void> {
  for await (const page of pagesOf(cloud, containerAt(name), hasVersions(headers))) {
    for (const entry of page) {
      const isVersion = entry.version_id !== undefined && entry.version_id !== "null";
      if (!isVersion && !(await find(cloud, objectAt(name, entry.name), { "multipart-manifest": "get" }))) continue;
      throw new Error(
        `The container is not empty: it holds ${isVersion ? "a version of " : ""}${JSON.stringify(entry.name)}. ` +
          "Empty it, or apply force_destroy = true to have everything in it deleted.",
      );
    }
  }
}

async function empty(cloud: Cloud, name: string, headers: Headers): Promise<void> {
  // With either of these on, the deletions would reach into another container.
  await post(cloud, containerAt(name), {
    ...((headers["x-versions-location"] || headers["x-history-location"]) && { "x-remove-versions-location": "x" }),
    ...(headers["x-container-sync-to"] && { "x-remove-container-sync-to": "x" }),
  });
  for await (const page of pagesOf(cloud, containerAt(name), hasVersions(headers))) await deleteAll(cloud, name, page);
}

async function deleteAll(cloud: Cloud, container: string, entries: readonly Entry[]): Promise<void> {
  const queue = [...entries];
  async function work(): Promise<void> {
    for (let entry = queue.pop(); entry; entry = queue.pop()) {
      const query = { "version-id": entry.version_id };
      await send(cloud, { ...objectAt(container, entry.name), method: "DELETE", query }).catch(unlessGone);
    }
  }
  const failures: unknown[] = [];
  const stop = (error: unknown): void => {
    failures.push(error);
    queue.length = 0;
  };
  await Promise.all(Array.from({ length: PARALLEL_DELETES }, () => work().catch(stop)));
  if (failures.length > 0) throw failures[0];
}
