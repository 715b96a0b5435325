import { computedOnly, type Report, string, type Values } from "../../../sdk/index.ts";
import type { Intent, V3Kind } from "../client/index.ts";
import { type NutanixDataSource, nutanixDataSource } from "../declare.ts";
import { decodeIntent, decodeReference, intentFields, nameOf, type Reference } from "../intent.ts";
import { type Body, count, flag, many, text, v3 } from "../wire.ts";
import { asTexts, referenceFields, textMap, texts } from "./fields.ts";
import { v3Inventory } from "./inventory.ts";

interface Status {
  readonly cluster_reference?: Reference;
  readonly resources?: Body & {
    readonly rackable_unit_reference?: Reference;
    readonly gpu_list?: readonly { readonly consumer_reference?: Reference }[];
  };
}

type Host = Intent<object, Status>;

const kind: V3Kind<Host> = { noun: "host", kind: "host", path: "hosts" };

const gpuFields = {
  uuid: text("The id."),
  name: text("The model."),
  vendor: text("The maker."),
  device_id: count("The model's PCI id."),
  pci_address: text("Its PCI address."),
  index: count("Its position in the host."),
  numa_node: count("The NUMA node that it is on."),
  mode: text("Whether it is passed through or shared."),
  status: text("Whether it is in use."),
  assignable: flag("Whether a VM can have it."),
  consumer_reference: textMap("The VM that has it."),
  fraction: count("The share of the physical GPU that it is."),
  num_vgpus_allocated: count("How many virtual GPUs are made from it."),
  num_virtual_display_heads: count("How many displays it drives."),
  max_resolution: text("Their greatest resolution."),
  frame_buffer_size_mib: count("Its memory."),
  guest_driver_version: text("The driver that guests need."),
  license_list: texts("The licences that it needs."),
};

const resourceFields = {
  host_type: text("Whether it gives compute, storage or both."),
  serial_number: text("Its serial number."),
  monitoring_state: text("Whether it is monitored."),
  cpu_model: text("Its processors' model."),
  cpu_capacity_hz: count("The speed of all its cores together."),
  num_cpu_sockets: count("How many processors it has."),
  num_cpu_cores: count("How many cores."),
  memory_capacity_mib: count("Its memory."),
  gpu_driver_version: text("The version of its GPU driver."),
  host_nics_id_list: texts("The ids of its network cards."),
  host_disks_reference_list: many("Its physical disks.", referenceFields),
};

const { state: _, ...envelope } = intentFields;

const schema = {
  ...envelope,
  ...resourceFields,
  name: text("Its name."),
  cluster_reference: textMap("Its cluster's `uuid`."),
  rackable_unit_reference: textMap("Its chassis's `uuid`."),
  block: textMap("Its chassis's `block_model` and `block_serial_number`."),
  hypervisor: textMap("Its hypervisor's `ip`, `hypervisor_full_name` and `num_vms`."),
  controller_vm: textMap("Its controller VM's `ip`, and more."),
  ipmi: textMap("Its management controller's `ip`."),
  failover_cluster: textMap("Under Hyper-V, its failover cluster, without the login."),
  windows_domain: textMap("Under Hyper-V, its domain, without the login."),
  gpu_list: many("Its GPUs.", gpuFields),
};

function report(host: Host): Report<Values<typeof schema>> {
  const { resources = {}, cluster_reference } = host.status ?? {};
  const { state: _, ...intent } = decodeIntent(host);
  return {
    ...intent,
    ...v3.decode(resourceFields, resources),
    name: nameOf(host),
    cluster_reference: decodeReference(cluster_reference),
    rackable_unit_reference: decodeReference(resources.rackable_unit_reference),
    block: asTexts(resources.block),
    hypervisor: asTexts(resources.hypervisor),
    controller_vm: asTexts(resources.controller_vm),
    ipmi: asTexts(resources.ipmi),
    failover_cluster: withoutLogin(resources.failover_cluster),
    windows_domain: withoutLogin(resources.windows_domain),
    gpu_list: resources.gpu_list?.map((gpu) => ({
      ...v3.decode(gpuFields, gpu),
      consumer_reference: decodeReference(gpu.consumer_reference),
    })),
  };
}

function withoutLogin(object: unknown): Record<string, string> {
  return Object.fromEntries(Object.entries(asTexts(object)).filter(([key]) => !key.startsWith("domain_credential")));
}

export const host: NutanixDataSource = nutanixDataSource({
  type: "nutanix_host",
  description: "Reads one host by its id.",
  schema: { ...computedOnly(schema), host_id: string("The host's id.").required() },
  read: async (prism, { config: { host_id } }) => ({ ...report(await prism.v3.get(kind, host_id)), id: host_id }),
});

export const allHosts: NutanixDataSource = v3Inventory("nutanix_hosts", kind, schema, report);
