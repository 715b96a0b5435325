import type { Call, Cloud, Kind } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { unlessGone } from "../errors.ts";
import { grantResource } from "../grant.ts";
import { volumeTypes } from "./api.ts";

function grantsOf(typeId: string): Kind<{ readonly project_id: string }> {
  const path = [...volumeTypes.path, typeId, "os-volume-type-access"];
  return { service: "block-storage", noun: "volume type access", path, plural: "volume_type_access" };
}

function act(cloud: Cloud, typeId: string, call: Omit<Call, "method" | "path">): Promise<void> {
  return cloud.call("block-storage", { method: "POST", path: [...volumeTypes.path, typeId, "action"], ...call });
}

export const volumeTypeAccess: OpenStackResource = grantResource({
  type: "openstack_blockstorage_volume_type_access_v3",
  description: "Lets a project use a private volume type.",
  noun: "volume type access",
  parent: ["volume_type_id", "The volume type."],
  holder: ["project_id", "The project. Cinder does not check that it exists."],

  async holders(cloud, typeId) {
    const grants = await cloud.list(grantsOf(typeId)).catch(unlessGone);
    if (grants) return grants.map(({ project_id }) => project_id);
    // A public type's list is "not found" too.
    return (await cloud.find(volumeTypes, typeId)) ? undefined : [];
  },
  whileHidden: "Cinder cannot remove it while the type is public. It holds again if the type is made private.",

  add: (cloud, typeId, project, tookEffect) =>
    act(cloud, typeId, { body: { addProjectAccess: { project } }, tookEffect }),
  remove: (cloud, typeId, project) =>
    act(cloud, typeId, { body: { removeProjectAccess: { project } }, repeatable: true }).catch(unlessGone),
});
