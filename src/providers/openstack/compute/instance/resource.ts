import { type OpenStackResource, openstackResource } from "../../declare.ts";
import { createInstance } from "./create.ts";
import { deleteInstance } from "./delete.ts";
import { planInstance, validateInstance } from "./plan.ts";
import { readInstance } from "./read.ts";
import { reviewInstance } from "./review.ts";
import { schema } from "./schema.ts";
import { updateInstance } from "./update.ts";

export const instance: OpenStackResource = openstackResource({
  type: "openstack_compute_instance_v2",
  description: "A server.",
  schema,
  timeouts: { create: "30m", update: "30m", delete: "30m" },
  conflicts: [
    ["network", "network_mode"],
    ["availability_zone", "availability_zone_hints"],
    ["admin_pass", "admin_pass_wo"],
  ],
  derived: {
    flavor_id: ["flavor_name"],
    flavor_name: ["flavor_id"],
    image_id: ["image_name"],
    image_name: ["image_id"],
    hypervisor_hostname: ["flavor_id", "flavor_name", "power_state"],
    addresses: ["network"],
    all_metadata: ["metadata"],
    all_tags: ["tags"],
    updated: "always",
  },
  validate: validateInstance,
  plan: planInstance,
  review: reviewInstance,
  create: createInstance,
  read: readInstance,
  update: updateInstance,
  delete: deleteInstance,
});
