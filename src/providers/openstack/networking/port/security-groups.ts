import type { Update } from "../../../../sdk/index.ts";
import type { Cloud } from "../../client/index.ts";
import { withChange } from "../../managed.ts";
import { type Port, securityGroups } from "../api.ts";
import { withUnlisted } from "../find.ts";
import type { PortSchema } from "./schema.ts";

/** The port's groups but for `default`, which Neutron gives unasked. */
export async function chosenGroups(cloud: Cloud, { security_groups: ids = [] }: Port): Promise<string[]> {
  if (ids.length === 0) return [];
  const groups = await withUnlisted(
    cloud,
    securityGroups,
    await cloud.list(securityGroups, { query: { id: ids } }),
    ids,
  );
  return ids.filter((id) => !groups.some((group) => group.id === id && group.name === "default"));
}

/** The groups to give the port, or `undefined` to leave them as they are. */
export async function changeSecurityGroups(
  cloud: Cloud,
  port: Port,
  { prior, values, changed }: Update<PortSchema>,
): Promise<string[] | undefined> {
  const [before, after] = [prior.security_group_ids ?? [], values.security_group_ids ?? []];
  const losesSecurity = changed.has("port_security_enabled") && !values.port_security_enabled && after.length === 0;
  if (losesSecurity || (changed.has("no_security_groups") && values.no_security_groups)) return [];
  if (!changed.has("security_group_ids")) return undefined;
  // The first groups to be named take the place of `default`.
  return withChange(before.length === 0 ? await chosenGroups(cloud, port) : port.security_groups, before, after);
}
