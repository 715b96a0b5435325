import { ApiError, type Rack, unlessGone } from "../../client/index.ts";
import { partsOf } from "../api.ts";

/** The ids of an instance's anti-affinity groups. */
export async function groupsOf(rack: Rack, instanceId: string): Promise<string[]> {
  return (await rack.list(partsOf(instanceId, "anti-affinity-groups", "anti-affinity group"))).map(({ id }) => id);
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
