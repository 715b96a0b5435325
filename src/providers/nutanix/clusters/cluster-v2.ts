import { computedOnly, string } from "../../../sdk/index.ts";
import type { Kind } from "../client/index.ts";
import { type NutanixDataSource, nutanixDataSource, v4ListDataSource } from "../declare.ts";
import { count, flag, many, one, text, v4 } from "../wire.ts";
import { address, entity, ipv4, server, servers, texts } from "./fields.ts";

const kind: Kind<object> = { noun: "cluster", namespace: "clustermgmt", path: ["config", "clusters"] };

const login = {
  port: count("The port."),
  username: text("The user to log in as."),
  password: text("That user's password.").sensitive(),
};

const config = one("How it is set up.", {
  incarnation_id: count("When it was formed, in microseconds."),
  timezone: text("Its time zone."),
  cluster_arch: text("Its hosts' processor architecture."),
  cluster_function: texts("What it is for: `AOS` runs VMs, and `PRISM_CENTRAL` does not."),
  hypervisor_types: texts("Its hosts' hypervisors."),
  operation_mode: text("Whether it runs normally or is, say, read-only."),
  redundancy_factor: count("How many copies of the data it keeps."),
  is_available: flag("Whether Prism Central can reach it."),
  is_lts: flag("Whether its release has long-term support."),
  is_password_remote_login_enabled: flag("Whether SSH takes passwords."),
  is_remote_support_enabled: flag("Whether the vendor's support may connect."),
  encryption_in_transit_status: text("Whether traffic between hosts is encrypted."),
  encryption_option: texts("How stored data is encrypted."),
  encryption_scope: texts("What is encrypted."),
  authorized_public_key_list: many("The SSH keys that may log in.", { name: text("A label."), key: text("The key.") }),
  build_info: one("The build that it runs.", {
    build_type: text("Its type."),
    version: text("Its version."),
    full_version: text("Its whole name."),
    commit_id: text("Its commit."),
    short_commit_id: text("The same, shortened."),
  }),
  cluster_software_map: many("Its software.", { software_type: text("The product."), version: text("Its version.") }),
  fault_tolerance_state: one("What it can lose without losing data.", {
    current_max_fault_tolerance: count("How many failures it can bear now."),
    desired_max_fault_tolerance: count("How many it should bear."),
    current_cluster_fault_tolerance: text("The present level, in nodes and disks."),
    desired_cluster_fault_tolerance: text("The wanted level."),
    domain_awareness_level: text("What copies are spread over: nodes, blocks or racks."),
    redundancy_status: one("The progress towards the wanted level.", {
      is_cassandra_preparation_done: flag("Whether the metadata store is ready."),
      is_zookeeper_preparation_done: flag("Whether the configuration store is ready."),
    }),
  }),
  pulse_status: one("Its reports to the vendor.", {
    is_enabled: flag("Whether they are sent."),
    pii_scrubbing_level: text("How much personal data is removed first."),
  }),
});

const network = one("Its own networking.", {
  fqdn: text("Its host name."),
  external_address: address("Its virtual address."),
  external_data_services_ip: address("The address of its iSCSI targets.").wire("externalDataServiceIp"),
  external_subnet: text("The range of its outward addresses."),
  internal_subnet: text("The range between hypervisors and controller VMs."),
  masquerading_ip: address("The address by which it is reached through NAT."),
  masquerading_port: count("The port that goes with that."),
  nfs_subnet_white_list: texts("The ranges that may mount its storage.").wire("nfsSubnetWhitelist"),
  name_server_ip_list: servers("Its name servers."),
  ntp_server_ip_list: servers("Its time servers."),
  key_management_server_type: text("Where its encryption keys are kept."),
  backplane: one("A separate network for storage traffic.", {
    is_segmentation_enabled: flag("Whether there is one."),
    vlan_tag: count("Its VLAN."),
    subnet: ipv4("Its network address."),
    netmask: ipv4("Its mask."),
  }),
  http_proxy_list: many("Its proxies.", {
    name: text("A label."),
    ip_address: address("The address."),
    proxy_types: texts("The protocols that it serves."),
    ...login,
  }),
  http_proxy_white_list: many("What it reaches without a proxy.", {
    target: text("An address, range or name."),
    target_type: text("Which of those it is."),
  }),
  management_server: one("Its vCenter, if it has one.", {
    ip: address("The address."),
    type: text("The product."),
    is_drs_enabled: flag("Whether that balances VMs."),
    is_in_use: flag("Whether that manages a host."),
    is_registered: flag("Whether the cluster is registered there."),
  }),
  smtp_server: one("How it sends mail.", {
    email_address: text("The sender."),
    type: text("The kind of connection."),
    server: one("The server.", { ip_address: server("Its address."), ...login }),
  }),
});

const schema = {
  ...entity,
  name: text("Its name."),
  categories: texts("The ids of its categories."),
  cluster_profile_ext_id: text("The profile that it follows."),
  container_name: text("Its default storage container."),
  upgrade_status: text("How its last upgrade stands."),
  vm_count: count("How many VMs it has."),
  inefficient_vm_count: count("How many of those are badly sized."),
  backup_eligibility_score: count("How fit it is to hold Prism Central's backup."),
  nodes: one("Its hosts.", {
    number_of_nodes: count("How many there are."),
    node_list: many("Each one.", {
      node_uuid: text("The host's id."),
      host_ip: address("The hypervisor's address."),
      controller_vm_ip: address("The controller VM's address."),
    }),
  }),
  config,
  network,
};

export const clusterV2: NutanixDataSource = nutanixDataSource({
  type: "nutanix_cluster_v2",
  description: "Reads one cluster by its id.",
  schema: {
    ...computedOnly(schema),
    ext_id: string("The cluster's id.").required(),
    expand: string("The related objects to include.").optional(),
  },
  async read(prism, { config: { ext_id, expand } }) {
    return { ...v4.decode(schema, await prism.v4.get(kind, ext_id, { $expand: expand || null })), id: ext_id };
  },
});

export const clustersV2: NutanixDataSource = v4ListDataSource({
  type: "nutanix_clusters_v2",
  description: "Lists clusters. Prism Central lists itself among them.",
  attribute: "cluster_entities",
  options: ["select", "expand", "apply"],
  kind,
  schema: { ...schema, expand: text("Always empty.").local() },
});
