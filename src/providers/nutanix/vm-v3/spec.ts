// Values to requests.
import type { Update } from "../../../sdk/index.ts";
import { overlay } from "../declare.ts";
import { encodeReference } from "../intent.ts";
import { type Body, v3 } from "../wire.ts";
import type { VmSpec } from "./api.ts";
import { editDisks, encodeAddress, encodeDisk } from "./disks.ts";
import { isStated } from "./drafts.ts";
import { editNics, encodeNic } from "./nics.ts";
import { GUEST_TOOLS_SETTINGS, settings, type VmSchema, type VmValues } from "./schema.ts";

/** A new VM's spec. It starts off, so that its disks and its pin are in place for the first boot. */
export function newSpec(values: VmValues): Body {
  const { boot_device_disk_address: bootDisk, disk_list, nic_list } = values;
  return {
    name: values.name,
    description: values.description || undefined,
    cluster_reference: encodeReference({ uuid: values.cluster_uuid }, "cluster"),
    availability_zone_reference: encodeReference(values.availability_zone_reference, "availability_zone"),
    resources: nest({
      ...v3.encode(settings, values),
      ...customization(values),
      ...stated({
        "boot_config.boot_device.disk_address": encodeAddress(bootDisk),
        parent_reference: encodeReference(values.parent_reference, "vm"),
        disk_list: disk_list.map(encodeDisk),
        nic_list: nic_list.map(encodeNic),
      }),
      power_state: "OFF",
    }),
  };
}

/** The spec that was read, with an update's changes but for the power state and the guest tools. */
export function editedSpec(found: VmSpec, { prior, values, changed }: Update<VmSchema>): Body {
  const { disk_list = [], nic_list = [] } = found.resources ?? {};
  const resources = v3.encode(settings, values, changed);
  if (changed.has("serial_port_list")) resources.serial_port_list ??= [];
  if (changed.has("disk_list")) resources.disk_list = editDisks(disk_list, prior.disk_list, values.disk_list);
  if (changed.has("nic_list")) resources.nic_list = editNics(nic_list, prior.nic_list, values.nic_list);
  if (changed.has("boot_device_disk_address") || changed.has("boot_device_mac_address")) {
    // There is one boot device, so naming a disk drops the interface, and the reverse.
    const disk_address = changed.has("boot_device_disk_address")
      ? encodeAddress(values.boot_device_disk_address)
      : undefined;
    const mac_address = changed.has("boot_device_mac_address")
      ? values.boot_device_mac_address || undefined
      : undefined;
    resources["boot_config.boot_device"] = disk_address || mac_address ? { disk_address, mac_address } : undefined;
  }

  const spec = overlay(found, { resources: nest(resources) });
  if (changed.has("name")) spec.name = values.name;
  if (changed.has("description")) spec.description = values.description;
  if (changed.has("availability_zone_reference")) {
    spec.availability_zone_reference = encodeReference(values.availability_zone_reference, "availability_zone");
  }
  return spec;
}

/** What the user asks of the guest tools, if anything. */
export function guestTools({
  nutanix_guest_tools,
  ngt_enabled_capability_list,
  ngt_credentials,
}: VmValues): Body | undefined {
  const tools = stated({
    ...Object.fromEntries(GUEST_TOOLS_SETTINGS.map((key) => [key, nutanix_guest_tools?.[key]])),
    credentials: ngt_credentials,
  });
  if (ngt_enabled_capability_list && (isStated(tools) || isStated(ngt_enabled_capability_list))) {
    tools.enabled_capability_list = ngt_enabled_capability_list;
  }
  return isStated(tools) ? { guest_tools: { nutanix_guest_tools: tools } } : undefined;
}

export function isCustomized(values: VmValues): boolean {
  return isStated(customization(values));
}

function customization(values: VmValues): Body {
  return stated({
    "guest_customization.is_overridable": values.guest_customization_is_overridable,
    "guest_customization.cloud_init": stated({
      user_data: values.guest_customization_cloud_init_user_data,
      meta_data: values.guest_customization_cloud_init_meta_data,
      custom_key_values: values.guest_customization_cloud_init_custom_key_values,
    }),
    "guest_customization.sysprep": stated({
      ...values.guest_customization_sysprep,
      custom_key_values: values.guest_customization_sysprep_custom_key_values,
    }),
  });
}

function stated(body: Body): Body {
  return Object.fromEntries(Object.entries(body).filter(([, value]) => isStated(value)));
}

/** Turns `{ "a.b": 1 }` into `{ a: { b: 1 } }`. */
function nest(flat: Body): Body {
  let body: Body = {};
  for (const [path, value] of Object.entries(flat)) {
    body = overlay(body, path.split(".").reduceRight((inner, key) => ({ [key]: inner }), value) as Body);
  }
  return body;
}
