import { isDeepStrictEqual } from "node:util";
import { UNKNOWN } from "../../../sdk/index.ts";
import { affinityBlock, checkPin, readPin, reportGone, setPin, whyOff } from "../affinity/pin.ts";
import { type NutanixResource, nutanixResource } from "../declare.ts";
import { categoriesFromMap } from "../intent.ts";
import { warnOfMissing } from "../vm/references.ts";
import { vms } from "./api.ts";
import { known, only } from "./drafts.ts";
import { plan, referencesOf, validate } from "./plan.ts";
import { reportDevices, reportShared } from "./report.ts";
import { schema } from "./schema.ts";
import { create, unlessPinned, update } from "./write.ts";

export const virtualMachine: NutanixResource = nutanixResource({
  type: "nutanix_virtual_machine",
  description: "A virtual machine on AHV, through the v3 API.",
  schema,
  upgrades: [categoriesFromMap],

  validate,
  plan,
  create,
  update,

  async review(prism, review) {
    const { config, prior, planned } = review;
    const hostIds = known(only(planned.host_affinity)?.host_ext_ids)?.filter((id) => id !== UNKNOWN) ?? [];
    const isSettled =
      prior?.cluster_uuid === planned.cluster_uuid && isDeepStrictEqual(prior.host_affinity, planned.host_affinity);
    if (!isSettled) await checkPin(prism, known(planned.cluster_uuid), hostIds);
    await warnOfMissing(prism, "v3", referencesOf(config), review);
  },

  async read(prism, { state, memory, imported, warn }) {
    const vm = await prism.v3.find(vms, state.id);
    if (!vm) return reportGone({ memory, warn });
    const report = reportShared(vm);
    const pin = await readPin(prism, memory, state.id, state.host_affinity.length > 0).catch(unlessPinned(state));
    const { hostIds = [], category } = pin ?? {};
    memory.whyOff = report.power_state === "OFF" ? await whyOff(prism, memory, state.id) : undefined;
    if (report.power_state === "ON") delete memory.owesPowerOn;
    return {
      ...report,
      ...reportDevices(vm, state, imported),
      use_hot_add: state.use_hot_add,
      host_affinity: affinityBlock(hostIds),
      categories: report.categories?.filter(({ name, value }) => name !== category?.key || value !== category?.value),
    };
  },

  async delete(prism, { state, memory }) {
    // The pin goes first: once the VM has left the state, nothing would remove it.
    await setPin(prism, memory, state.id, []).catch(unlessPinned(state));
    await prism.v3.remove(vms, state.id);
  },
});
