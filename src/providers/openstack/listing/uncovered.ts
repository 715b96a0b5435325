import { snapshots } from "../blockstorage/api.ts";
import type { Kind } from "../client/index.ts";
import { images } from "../images/api.ts";
import { policies as qosPolicies } from "../qos/api.ts";
import { services as vpnServices } from "../vpn/api.ts";
import type { Listing } from "./listing.ts";
import type { Survey } from "./survey.ts";

interface Named {
  readonly id: string;
  readonly name?: string | null;
}

function uncovered(type: string, kind: Kind<Named>, leftOut: string, extension?: string): Listing {
  const list = (survey: Survey): Promise<readonly Named[]> =>
    kind === images ? survey.cloud.list(kind, { query: { owner: survey.projectId } }) : survey.own(kind);
  return {
    type,
    service: kind.service,
    extension,
    find: async (survey) => (await list(survey)).map(({ id, name }) => ({ id, name, leftOut })),
  };
}

/** What is only listed, as it stands next to what is adopted and may hold up its deletion. */
export const uncoveredListings: readonly Listing[] = [
  uncovered("openstack_images_image_v2", images, "An image's source cannot be read back"),
  uncovered("volume snapshot", snapshots, "Snapshots are not adopted. Cinder deletes no volume that has one"),
  uncovered("openstack_networking_qos_policy_v2", qosPolicies, "QoS policies are not adopted", "qos"),
  uncovered(
    "openstack_vpnaas_service_v2",
    vpnServices,
    "VPNs are not adopted. Neutron deletes no router that has one",
    "vpnaas",
  ),
];
