import { unlessGone } from "../../client/index.ts";
import { type OxideResource, oxideResource } from "../../declare.ts";
import { instances } from "../api.ts";
import { create } from "./create.ts";
import { plan } from "./plan.ts";
import { inTurnOf, stop } from "./power.ts";
import { read } from "./read.ts";
import { review } from "./review.ts";
import { schema, validate } from "./schema.ts";
import { update } from "./update.ts";
import { upgrades } from "./upgrades.ts";

export const instance: OxideResource = oxideResource({
  type: "oxide_instance",
  description:
    "A virtual machine. Its disks are attached in the order written. It is stopped only for a change that needs it, " +
    "and then returns to the power state that it had.",
  schema,
  conflicts: [["hostname", "host_name"]],
  derived: { time_modified: "always", attached_network_interfaces: ["network_interfaces"] },
  upgrades,
  validate,
  plan,
  review,
  create,
  read,
  update,
  delete: (rack, { state }) =>
    inTurnOf(rack, state.id, async () => {
      await stop(rack, state.id).catch(unlessGone);
      await rack.remove(instances, state.id);
    }),
});
