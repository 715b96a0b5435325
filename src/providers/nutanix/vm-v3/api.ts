import type { Intent, V3Kind } from "../client/index.ts";
import type { Reference } from "../intent.ts";

export interface DiskAddress {
  readonly adapter_type?: string;
  readonly device_index?: number;
}

export interface WireDisk {
  readonly uuid?: string;
  readonly disk_size_bytes?: number;
  readonly disk_size_mib?: number;
  readonly device_properties?: { readonly device_type?: string; readonly disk_address?: DiskAddress };
  readonly data_source_reference?: Reference;
  readonly volume_group_reference?: Reference;
}

export interface WireNic {
  readonly uuid?: string;
  readonly mac_address?: string;
  readonly is_connected?: boolean;
  readonly ip_endpoint_list?: readonly { readonly ip?: string; readonly type?: string }[];
  readonly subnet_reference?: Reference;
  readonly network_function_chain_reference?: Reference;
}

export interface Resources {
  readonly power_state?: string;
  readonly disk_list?: readonly WireDisk[];
  readonly nic_list?: readonly WireNic[];
  readonly host_reference?: Reference;
  readonly parent_reference?: Reference;
  readonly boot_config?: { readonly boot_device?: { readonly disk_address?: DiskAddress } };
  readonly guest_tools?: { readonly nutanix_guest_tools?: Readonly<Record<string, unknown>> };
  readonly guest_customization?: {
    readonly is_overridable?: boolean;
    readonly cloud_init?: {
      readonly user_data?: string;
      readonly meta_data?: string;
      readonly custom_key_values?: Record<string, string>;
    };
    readonly sysprep?: {
      readonly install_type?: string;
      readonly unattend_xml?: string;
      readonly custom_key_values?: Record<string, string>;
    };
  };
}

export interface VmSpec {
  readonly name?: string;
  readonly description?: string;
  readonly cluster_reference?: Reference;
  readonly availability_zone_reference?: Reference;
  readonly resources?: Resources;
}

export type Vm = Intent<VmSpec, VmSpec & { readonly message_list?: readonly object[] }>;

export const vms: V3Kind<Vm> = { noun: "VM", kind: "vm", path: "vms" };

/** What the VM has. After a failed change `spec` still holds the wish, so it only fills the gaps in `status`. */
export function resourcesOf({ spec, status }: Vm): Resources {
  const merged = { ...spec?.resources, ...status?.resources };
  const fill = <T extends { readonly uuid?: string }>(found?: readonly T[], asked: readonly T[] = []) =>
    found?.map((device) => ({ ...asked.find(({ uuid }) => uuid && uuid === device.uuid), ...device }));
  return {
    ...merged,
    disk_list: fill(merged.disk_list, spec?.resources?.disk_list),
    nic_list: fill(merged.nic_list, spec?.resources?.nic_list),
  };
}
