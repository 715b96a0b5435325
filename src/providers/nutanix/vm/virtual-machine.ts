import type { Report, Schema, State } from "../../../sdk/index.ts";
import { host_affinity, setPin } from "../affinity/pin.ts";
import { type NutanixResource, nutanixResource } from "../declare.ts";
import { vms } from "./api.ts";
import { blocksOf } from "./blocks.ts";
import { checkWithPrism, referencesOf } from "./checks.ts";
import { fromV3 } from "./moved.ts";
import { inBothSpellings } from "./nics.ts";
import { plan, validate } from "./plan.ts";
import { read } from "./read.ts";
import { warnOfMissing } from "./references.ts";
import { vmFields } from "./schema.ts";
import { create, update } from "./write.ts";

export const virtualMachine: NutanixResource = nutanixResource<Schema>({
  type: "nutanix_virtual_machine_v2",
  description: "A VM on AHV, with its disks, NICs and other devices.",
  schema: { ...vmFields, host_affinity },
  derived: { update_time: "always" },
  // Version 0 has NICs in the older spelling only.
  upgrades: [(state) => ({ ...state, nics: blocksOf(state.nics).map(inBothSpellings) })],
  movedFrom: { nutanix_virtual_machine: fromV3 },
  validate,
  plan,
  async review(prism, review) {
    await checkWithPrism(prism, review.config, review.prior);
    await warnOfMissing(prism, "v4", referencesOf(review.config), review);
  },
  create,
  read: (prism, reading) => read(prism, reading) as Promise<Report<State<Schema>> | null>,
  update,
  async delete(prism, { state, memory }) {
    // The pin goes first: once the VM has left the state, nothing would remove it.
    await setPin(prism, memory, state.id, []);
    await prism.v4.remove(vms, state.id);
  },
});
