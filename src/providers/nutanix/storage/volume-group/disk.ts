import { string } from "../../../../sdk/index.ts";
import { type NutanixResource, nutanixResource } from "../../declare.ts";
import { cannotChange, twoIds } from "../drafts.ts";
import { disksOf } from "./api.ts";
import { createDisk, decodeDisk, refuseLoss, updateDisk, validateDisk } from "./disks.ts";
import { diskFields } from "./schema.ts";

export const volumeDisk: NutanixResource = nutanixResource({
  type: "nutanix_volume_group_disk_v2",
  description: "A disk in a volume group. No edit replaces it: one that would lose its data is refused.",
  schema: { volume_group_ext_id: string("The volume group, which cannot change.").required(), ...diskFields },
  validate: (config) => validateDisk(config),

  plan({ prior, config, memory }) {
    if (!prior) return;
    const group = config.volume_group_ext_id;
    if (typeof group === "string" && group !== prior.volume_group_ext_id) {
      const reason = `The disk is in volume group ${prior.volume_group_ext_id}, and Prism cannot move it.`;
      throw cannotChange("volume_group_ext_id", reason);
    }
    refuseLoss(prior, config, memory);
  },

  async create(prism, { values, config, memory, save }) {
    // The plan takes an index of 0 for none.
    const disk = { ...values, index: config.index };
    await createDisk(prism, values.volume_group_ext_id, disk, memory, (id) => save({ id, ext_id: id }));
  },

  async read(prism, { state }) {
    const found = await prism.v4.find(disksOf(state.volume_group_ext_id), state.id);
    return found ? { ...decodeDisk(found, state), ext_id: state.id } : null;
  },

  update: (prism, { prior, values }) =>
    updateDisk(prism, prior.volume_group_ext_id, { ...prior, ext_id: prior.id }, values),
  delete: (prism, { state }) => prism.v4.remove(disksOf(state.volume_group_ext_id), state.id),

  import(given) {
    const [volume_group_ext_id, id] = twoIds(given, "<volume_group_ext_id>/<ext_id>");
    return { id, volume_group_ext_id };
  },
});
