import { isRecord } from "../../../http/message.ts";
import { at, type Block, blocksOf, textAt } from "./blocks.ts";

/** Carries over what Prism cannot tell: the order of devices, their images, and the customization. A read adds the rest. */
export function fromV3(state: Block): Block {
  const drives = blocksOf(state.disk_list);
  const isCdRom = (drive: Block): boolean => at(drive, "device_properties.device_type") === "CDROM";
  return {
    id: state.id,
    name: state.name,
    host_affinity: state.host_affinity,
    disks: drives.filter((drive) => !isCdRom(drive) && !textAt(drive, "volume_group_reference.uuid")).map(diskOf),
    nics: blocksOf(state.nic_list).map(({ uuid }) => ({ ext_id: uuid })),
    guest_customization: customizationOf(state),
  };
}

function diskOf(disk: Block): Block {
  const isCopy = at(disk, "data_source_reference.kind") === "image";
  const reference = [{ image_reference: [{ image_ext_id: at(disk, "data_source_reference.uuid") }] }];
  return { ext_id: disk.uuid, backing_info: isCopy ? [{ vm_disk: [{ data_source: [{ reference }] }] }] : [] };
}

function customizationOf(state: Block): Block[] {
  const script = (name: string, text: string | undefined, values: unknown): Block[] => {
    const entries = Object.entries(isRecord(values) ? values : {});
    const key_value_pairs = entries.map(([key, string]) => ({ name: key, value: [{ string }] }));
    if (text) return [{ [name]: [{ value: text }] }];
    return entries.length > 0 ? [{ custom_key_values: [{ key_value_pairs }] }] : [];
  };
  const text = (path: string): string | undefined => textAt(state, `guest_customization_${path}`);

  const sysprepValues = state.guest_customization_sysprep_custom_key_values;
  const sysprep_script = script("unattend_xml", text("sysprep.unattend_xml"), sysprepValues);
  if (sysprep_script.length > 0) {
    return [{ config: [{ sysprep: [{ install_type: text("sysprep.install_type") ?? "PREPARED", sysprep_script }] }] }];
  }
  const cloudInitValues = state.guest_customization_cloud_init_custom_key_values;
  const cloud_init_script = script("user_data", text("cloud_init_user_data"), cloudInitValues);
  const metadata = text("cloud_init_meta_data");
  return metadata || cloud_init_script.length > 0
    ? [{ config: [{ cloud_init: [{ metadata, cloud_init_script }] }] }]
    : [];
}
