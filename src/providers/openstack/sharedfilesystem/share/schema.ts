import { bool, int, map, string } from "../../../../sdk/index.ts";
import { atLeast } from "../../checks.ts";
import { export_locations } from "./export-locations.ts";

export const schema = {
  name: string("A name, which need not be unique.").required(),
  description: string("Free text.").optional(),
  share_proto: string("The protocol, such as `NFS`, `CIFS` or `CEPHFS`.")
    .required()
    .replaces()
    .comparedAs((protocol) => protocol.toUpperCase()),
  size: int("The size in GiB. A change extends or shrinks the share.").required().check(atLeast(1)),
  share_type: string("The name or id of its type.").optional().computed().replaces(),
  share_network_id: string("The share network, for a type that needs one.").optional().computed().replaces(),
  availability_zone: string("The zone's name.").optional().computed().replaces(),
  // It is also computed, so that dropping it from the configuration does not replace the share.
  snapshot_id: string("A snapshot to fill it from.").optional().computed().replaces(),
  is_public: bool("Whether every project can see it. Usually only an administrator may set this.").default(false),
  metadata: map(string(), "Keys and values. Keys that others have set are left alone.").optional(),

  all_metadata: map(string(), "All its keys and values.").computed().wire("metadata"),
  export_locations,
  project_id: string("The project that owns it.").computed(),
  has_replicas: bool("Whether it has replicas.").computed(),
  replication_type: string("How its type replicates, if it does.").computed(),
  host: string("The back end, for administrators.").computed(),
  share_server_id: string("The share server, for administrators.").computed(),
};

export type ShareSchema = typeof schema;
