import { ApiError, completed, type Rack, unlessGone } from "../../client/index.ts";
import { partsOf } from "../api.ts";
import { normalIds } from "./ids.ts";

/** The ids of an instance's anti-affinity groups. Any of the `expected` ones that the list lacks is asked itself. */
export async function groupsOf(rack: Rack, instanceId: string, expected: readonly string[] | null): Promise<string[]> {
  const listed = await rack.list(partsOf(instanceId, "anti-affinity-groups", "anti-affinity group"));
  return completed(
    listed.map(({ id }) => id),
    normalIds(expected),
    (id) => id,
    (id) => rack.call({ method: "GET", path: memberPath(instanceId, id) }).then(() => id, unlessGone),
  );
}

/** The instance must be stopped. */
export async function joinGroup(rack: Rack, instanceId: string, groupId: string): Promise<void> {
  await rack.call({ method: "POST", path: memberPath(instanceId, groupId), repeatable: true }).catch((error) => {
    if (!(error instanceof ApiError && error.code === "ObjectAlreadyExists")) throw error;
  });
}

export async function leaveGroup(rack: Rack, instanceId: string, groupId: string): Promise<void> {
  await rack.call({ method: "DELETE", path: memberPath(instanceId, groupId) }).catch(unlessGone);
}

function memberPath(instanceId: string, groupId: string): string[] {
  return ["anti-affinity-groups", groupId, "members", "instance", instanceId];
}
