import { bool, type Field, type Schema, string } from "../../../sdk/index.ts";
import { count, flag, one, text, variant } from "../wire.ts";
import { typeName } from "./api.ts";
import type { Block } from "./blocks.ts";

export function reference(description: string): Field<Block[]> {
  return one(description, { ext_id: text("Its id.") });
}

export function notNegative(value: number): string | undefined {
  return value >= 0 ? undefined : "cannot be negative";
}

export function diskAddress(buses: string[] = ["SCSI", "IDE", "PCI", "SATA", "SPAPR"]): Field<Block[]> {
  return one("Where the drive is attached.", {
    bus_type: text("The bus.").oneOf(...buses),
    index: count("The place on the bus, from 0.").check(notNegative),
  });
}

export const dataSource: Field<Block[]> = one("What the contents are copied from.", {
  reference: one("An image or another disk.", {
    image_reference: variant(typeName("ImageReference"), "An image.", { image_ext_id: text("The image's id.") }),
    vm_disk_reference: variant(typeName("VmDiskReference"), "A disk of a VM.", {
      disk_ext_id: text("The disk's id."),
      disk_address: diskAddress(),
      vm_reference: reference("The VM that has the disk."),
    }),
  }),
});

export const vmDisk: Schema = {
  disk_ext_id: string("The id of the stored disk.").computed(),
  disk_size_bytes: count("The size. It can grow, but not shrink.").check(notNegative),
  storage_container: reference("The storage container that holds it."),
  storage_config: one("How it is stored.", { is_flash_mode_enabled: flag("Whether it stays on the fastest tier.") }),
  data_source: dataSource,
  is_migration_in_progress: bool("Whether it is moving to another container.").computed(),
};

export const diskFields: Schema = {
  ext_id: text("The disk's id."),
  disk_address: diskAddress(),
  backing_info: one("What holds the data.", {
    vm_disk: variant(typeName("VmDisk"), "A disk of the VM's own.", vmDisk),
    adfs_volume_group_reference: variant(typeName("ADSFVolumeGroupReference"), "A volume group.", {
      volume_group_ext_id: text("The volume group's id."),
    }),
  }),
};

export const cdRomFields: Schema = {
  ext_id: text("The drive's id."),
  disk_address: diskAddress(["IDE", "SATA"]),
  backing_info: one("The inserted medium.", vmDisk),
  iso_type: text("What the medium is for.").oneOf("OTHER", "GUEST_TOOLS", "GUEST_CUSTOMIZATION"),
};
