import type { Cloud } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { unlessGone } from "../errors.ts";
import { grantResource } from "../grant.ts";
import { qosAssociations, qosSpecs } from "./api.ts";

/** Both are GETs, and harmless if repeated. Neither touches a type that has other specs. */
function act(cloud: Cloud, action: "associate" | "disassociate", qosId: string, vol_type_id: string): Promise<void> {
  return cloud.call("block-storage", {
    method: "GET",
    path: [...qosSpecs.path, qosId, action],
    query: { vol_type_id },
  });
}

export const qosAssociation: OpenStackResource = grantResource({
  type: "openstack_blockstorage_qos_association_v3",
  description: "Gives QoS specs to a volume type, which can have one set of them.",
  noun: "QoS association",
  parent: ["qos_id", "The QoS specs."],
  holder: ["volume_type_id", "The volume type."],

  async holders(cloud, qosId) {
    const types = await cloud.list(qosAssociations(qosId)).catch(unlessGone);
    return types?.map(({ id }) => id) ?? [];
  },
  add: (cloud, qosId, typeId) => act(cloud, "associate", qosId, typeId),
  remove: (cloud, qosId, typeId) => act(cloud, "disassociate", qosId, typeId).catch(unlessGone),
});
