import type { Update } from "../../../../sdk/index.ts";
import type { Cloud, Need } from "../../client/index.ts";
import { withChange } from "../../managed.ts";
import { updateMetadata } from "../../metadata.ts";
import { servers } from "../api.ts";
import { isServerBusy } from "../server-state.ts";
import type { InstanceSchema } from "./schema.ts";

export const TAGS: Need = { microversion: "2.26", feature: "tags" };

export function hostnameNeed(hostname: string): Need {
  return hostname.includes(".")
    ? { microversion: "2.94", feature: "a hostname with a domain" }
    : { microversion: "2.90", feature: "hostname" };
}

export async function putTags(cloud: Cloud, id: string, tags: readonly string[]): Promise<void> {
  await cloud.call("compute", { method: "PUT", path: [...servers.path, id, "tags"], body: { tags }, needs: [TAGS] });
}

export async function changeLabels(
  cloud: Cloud,
  { prior, values, changed, save }: Update<InstanceSchema>,
): Promise<void> {
  const { id } = prior;
  if (changed.has("name")) await cloud.update(servers, id, { name: values.name });
  if (changed.has("hostname") && values.hostname) {
    await cloud.update(servers, id, { hostname: values.hostname }, { needs: [hostnameNeed(values.hostname)] });
  }
  if (changed.has("metadata")) {
    await cloud.whileBusy(() => updateMetadata(cloud, servers, id, prior.metadata, values.metadata), isServerBusy);
    save({ metadata: values.metadata });
  }
  if (changed.has("tags")) {
    await putTags(cloud, id, withChange((await cloud.get(servers, id)).tags, prior.tags, values.tags));
    save({ tags: values.tags });
  }
}
