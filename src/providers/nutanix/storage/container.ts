import { bool, int, string } from "../../../sdk/index.ts";
import type { Kind } from "../client/index.ts";
import { servers } from "../clusters/fields.ts";
import { type NutanixDataSource, type Shape, v4DataSource, v4ListDataSource } from "../declare.ts";
import { identity } from "./fields.ts";

interface Container {
  readonly extId?: string;
  readonly containerExtId?: string;
}

const kind: Kind<Container> = {
  noun: "storage container",
  namespace: "clustermgmt",
  path: ["config", "storage-containers"],
};

const schema = {
  ...identity,
  container_ext_id: string("The same as `ext_id`."),
  name: string("Its name, which is unique in its cluster."),
  owner_ext_id: string("The user who owns it."),
  cluster_ext_id: string("Its cluster's id."),
  cluster_name: string("Its cluster's name."),
  storage_pool_ext_id: string("The pool that it draws on."),
  affinity_host_ext_id: string("The host that keeps its data, where there is only one copy."),
  max_capacity_bytes: int("The most physical space that it can use."),
  logical_advertised_capacity_bytes: int("The size that its users see."),
  logical_explicit_reserved_capacity_bytes: int("The space reserved for it."),
  logical_implicit_reserved_capacity_bytes: int("The space reserved for its disks."),
  replication_factor: int("How many copies of its data are kept."),
  nfs_whitelist_addresses: servers("The NFS clients that may mount it.").wire("nfsWhitelistAddress"),
  is_nfs_whitelist_inherited: bool("Whether that list is the cluster's."),
  erasure_code: string("Erasure coding: `ON`, `OFF` or `NONE`."),
  erasure_code_delay_secs: int("How long data rests before it is coded."),
  is_inline_ec_enabled: bool("Whether data is coded as it is written."),
  has_higher_ec_fault_domain_preference: bool("Whether coding favours wider fault domains over space."),
  cache_deduplication: string("Deduplication in the cache: `ON`, `OFF` or `NONE`."),
  on_disk_dedup: string("Deduplication on disk: `POST_PROCESS`, `OFF` or `NONE`."),
  is_compression_enabled: bool("Whether data is compressed."),
  compression_delay_secs: int("How long data rests before it is compressed."),
  is_encrypted: bool("Whether its data is encrypted."),
  is_software_encryption_enabled: bool("Whether software does the encrypting."),
  is_internal: bool("Whether Nutanix's own services use it."),
  is_marked_for_removal: bool("Whether it is being deleted."),
};

const shape: Shape<typeof schema, Container> = {
  kind,
  schema,
  // Prism may give either name of the id without the other.
  decode: ({ extId, containerExtId }) => ({
    ext_id: extId ?? containerExtId,
    container_ext_id: containerExtId ?? extId,
  }),
};

export const containerLookups: readonly NutanixDataSource[] = [
  v4DataSource({ ...shape, type: "nutanix_storage_container_v2", description: "Reads one storage container." }),
  v4ListDataSource({
    ...shape,
    type: "nutanix_storage_containers_v2",
    description: "Lists the storage containers of all clusters.",
    attribute: "storage_containers",
    options: ["select", "apply"],
  }),
];
