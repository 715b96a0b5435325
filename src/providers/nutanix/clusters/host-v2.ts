import { computedOnly, string } from "../../../sdk/index.ts";
import type { Kind } from "../client/index.ts";
import { type NutanixDataSource, nutanixDataSource, v4ListDataSource } from "../declare.ts";
import { count, flag, many, one, text, v4 } from "../wire.ts";
import { address, addresses, entity, texts } from "./fields.ts";

interface Host {
  readonly cluster?: { readonly uuid?: string };
}

const kind: Kind<Host> = { noun: "host", namespace: "clustermgmt", path: ["config", "hosts"] };

const schema = {
  ...entity,
  cluster_ext_id: text("Its cluster's id.").local(),
  cluster: one("Its cluster.", { uuid: text("The id."), name: text("The name.") }),
  host_name: text("Its name."),
  host_type: text("Whether it gives compute, storage or both."),
  node_status: text("Its place in the cluster's life, such as `NORMAL`."),
  maintenance_state: text("Whether it is in maintenance."),
  is_degraded: flag("Whether the cluster finds it too slow."),
  is_reboot_pending: flag("Whether it awaits a restart."),
  is_secure_booted: flag("Whether it booted securely."),
  is_hardware_virtualized: flag("Whether its processors assist virtualisation."),
  has_csr: flag("Whether it has a certificate signing request."),
  boot_time_usecs: count("When it booted, in microseconds."),

  block_model: text("Its chassis's model."),
  block_serial: text("Its chassis's serial number."),
  rackable_unit_uuid: text("Its chassis's id."),
  cpu_model: text("Its processors' model."),
  cpu_capacity_hz: count("The speed of all its cores together."),
  cpu_frequency_hz: count("The speed of one."),
  number_of_cpu_sockets: count("How many processors it has."),
  number_of_cpu_cores: count("How many cores."),
  number_of_cpu_threads: count("How many threads."),
  memory_size_bytes: count("Its memory."),
  gpu_list: texts("Its GPUs."),
  gpu_driver_version: text("Their driver's version."),
  disk: many("Its physical disks.", {
    uuid: text("The id."),
    serial_id: text("The serial number."),
    mount_path: text("Where the controller VM mounts it."),
    size_in_bytes: count("The size."),
    storage_tier: text("The kind of medium."),
  }),

  hypervisor: one("Its hypervisor.", {
    type: text("The product."),
    full_name: text("The product, with its version."),
    state: text("Its state."),
    acropolis_connection_state: text("Whether the cluster is in touch with it."),
    external_address: address("Its address."),
    user_name: text("Its administrator."),
    number_of_vms: count("How many VMs run on it."),
  }),
  controller_vm: one("Its controller VM.", {
    id: count("Its number, where Prism gives one."),
    maintenance_mode: flag("Whether it is in maintenance.").wire("isInMaintenanceMode"),
    external_address: address("Its address."),
    backplane_address: address("Its address for storage traffic."),
    rdma_backplane_address: addresses("Its addresses for RDMA."),
    nat_ip: address("The address by which it is reached through NAT."),
    nat_port: count("The port that goes with that."),
  }),
  ipmi: one("Its management controller.", { ip: address("The address."), username: text("The user.") }),
  key_management_device_to_cert_status: many("Its key servers.", {
    key_management_server_name: text("The name."),
    is_certificate_present: flag("Whether the host has a certificate for it."),
  }),

  default_vhd_container_uuid: text("Under Hyper-V, the container for new disks."),
  default_vhd_location: text("Under Hyper-V, the folder for new disks."),
  default_vm_container_uuid: text("Under Hyper-V, the container for new VMs."),
  default_vm_location: text("Under Hyper-V, the folder for new VMs."),
  failover_cluster_fqdn: text("Under Hyper-V, the failover cluster's name."),
  failover_cluster_node_status: text("Under Hyper-V, its status there."),
};

export const hostV2: NutanixDataSource = nutanixDataSource({
  type: "nutanix_host_v2",
  description: "Reads one host by its id and its cluster's.",
  schema: {
    ...computedOnly(schema),
    ext_id: string("The host's id.").required(),
    cluster_ext_id: string("Its cluster's id.").required(),
  },
  async read(prism, { config: { ext_id, cluster_ext_id } }) {
    const host = await prism.v4.get({ ...kind, path: ["config", "clusters", cluster_ext_id, "hosts"] }, ext_id);
    return { ...v4.decode(schema, host), id: ext_id };
  },
});

export const hostsV2: NutanixDataSource = v4ListDataSource({
  type: "nutanix_hosts_v2",
  description: "Lists the hosts of every cluster. `filter = \"cluster/uuid eq '…'\"` narrows it to one.",
  attribute: "host_entities",
  options: ["select", "apply"],
  kind,
  schema,
  decode: ({ cluster }) => ({ cluster_ext_id: cluster?.uuid }),
});
