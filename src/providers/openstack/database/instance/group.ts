// An instance's configuration group.
import { ArgumentError } from "../../../../sdk/index.ts";
import { isUuid } from "../../checks.ts";
import type { Cloud } from "../../client/index.ts";
import { configurations } from "../api.ts";
import type { InstanceValues } from "./schema.ts";

/** Trove would find out too late: after it has recorded a new instance, or upgraded an old one. */
export async function checkGroup(cloud: Cloud, { configuration_id, datastore }: InstanceValues): Promise<void> {
  if (!configuration_id) return;
  const group = await cloud.get(configurations, configuration_id);
  const { type = "", version = "" } = datastore[0] ?? {};
  const hasType = isUuid(type) || type.toLowerCase() === (group.datastore_name ?? type).toLowerCase();
  if (hasType && [group.datastore_version_name ?? version, group.datastore_version_id].includes(version)) return;
  throw new ArgumentError(
    "configuration_id",
    `The configuration group is for ${group.datastore_name} ${group.datastore_version_name}, not ${type} ${version}.`,
  );
}
