import { int, string } from "../../../../sdk/index.ts";
import type { Prism } from "../../client/index.ts";
import { type NutanixResource, nutanixResource } from "../../declare.ts";
import { twoIds } from "../drafts.ts";
import { volumeGroups } from "./api.ts";
import { alreadyAttached, attach, attachedTo } from "./attachments.ts";

export const vmAttachment: NutanixResource = nutanixResource({
  type: "nutanix_volume_group_vm_v2",
  description: "Attaches a volume group to a VM. A change detaches it and attaches it again; the data stays.",
  schema: {
    volume_group_ext_id: string("The volume group's id.").required().replaces(),
    vm_ext_id: string("The VM's id.").required().replaces(),
    index: int("The group's place on the VM's SCSI bus. By default Prism chooses.")
      .optional()
      .replaces()
      .unreadable()
      .check((index) => (index >= 0 ? undefined : "cannot be negative")),
    ext_id: string("The volume group's id, as is `id`.").computed(),
  },

  async create(prism, { values, save }) {
    const { volume_group_ext_id: group, vm_ext_id: vm, index } = values;
    if (await isAttached(prism, values)) throw alreadyAttached(`VM ${vm}`, group, `${group}/${vm}`);
    await attach(prism, group, "attach-vm", { extId: vm, index: index ?? undefined }, () => save({ id: group }));
  },

  read: async (prism, { state }) => ((await isAttached(prism, state)) ? { ext_id: state.id } : null),

  async delete(prism, { state }) {
    if (!(await isAttached(prism, state))) return;
    await prism.v4.act(volumeGroups, state.volume_group_ext_id, "detach-vm", { extId: state.vm_ext_id });
  },

  import(given) {
    const [id, vm_ext_id] = twoIds(given, "<volume_group_ext_id>/<vm_ext_id>");
    return { id, volume_group_ext_id: id, vm_ext_id };
  },
});

async function isAttached(prism: Prism, ids: { volume_group_ext_id: string; vm_ext_id: string }): Promise<boolean> {
  const { volume_group_ext_id: group, vm_ext_id: vm } = ids;
  return (await attachedTo(prism, group, "vm-attachments", [vm]))?.includes(vm) ?? false;
}
