import type { ByKey, ByMarker, CallOptions, Kind, Query } from "../client/index.ts";

export interface Server {
  readonly id: string;
  readonly status: string;
  readonly name?: string;
  /** "" for a server that booted from a volume. */
  readonly image?: { readonly id: string } | "";
  /** Microversion 2.47 gives the name in place of the id. */
  readonly flavor?: { readonly id?: string; readonly original_name?: string };
  readonly key_name?: string | null;
  readonly metadata?: Readonly<Record<string, string>>;
  readonly tags?: readonly string[];
  readonly security_groups?: readonly { readonly name: string }[];
  readonly addresses?: Readonly<Record<string, readonly ServerAddress[]>>;
  readonly accessIPv4?: string;
  readonly accessIPv6?: string;
  readonly created?: string;
  readonly updated?: string;
  readonly fault?: { readonly message?: string };
  readonly "os-extended-volumes:volumes_attached"?: readonly { id: string; delete_on_termination?: boolean }[];
  readonly "OS-EXT-STS:task_state"?: string | null;
  readonly "OS-EXT-AZ:availability_zone"?: string;
  readonly "OS-EXT-SRV-ATTR:hostname"?: string;
  readonly "OS-EXT-SRV-ATTR:hypervisor_hostname"?: string | null;
  readonly "OS-EXT-SRV-ATTR:user_data"?: string | null;
}

export interface ServerAddress {
  readonly addr?: string;
  readonly "OS-EXT-IPS-MAC:mac_addr"?: string;
}

export interface Flavor {
  readonly id: string;
  readonly name: string;
  readonly ram: number;
  readonly disk: number;
  readonly vcpus: number;
  /** "" for none, before microversion 2.75. */
  readonly swap?: number | "";
  readonly rxtx_factor?: number;
  readonly extra_specs?: Readonly<Record<string, string>>;
  readonly "os-flavor-access:is_public"?: boolean;
}

export interface Aggregate {
  readonly id: number;
  readonly uuid?: string;
  readonly name?: string;
  readonly availability_zone?: string | null;
  readonly hosts?: readonly string[] | null;
  /** The zone is one of its keys. */
  readonly metadata?: Readonly<Record<string, string>> | null;
}

export interface KeyPair {
  readonly name: string;
  readonly public_key?: string;
  readonly fingerprint?: string;
  readonly private_key?: string;
}

export interface ServerGroup {
  readonly id: string;
  readonly name?: string;
  /** Before microversion 2.64. */
  readonly policies?: readonly string[];
  readonly policy?: string;
  readonly members?: readonly string[];
  readonly rules?: { readonly max_server_per_host?: number };
}

export interface VolumeAttachment {
  readonly volumeId: string;
  readonly device?: string | null;
  readonly tag?: string | null;
}

export interface InterfaceAttachment {
  readonly port_id: string;
  readonly net_id?: string;
  readonly fixed_ips?: readonly { readonly ip_address: string }[] | null;
}

function collection<T>(noun: string, path: readonly string[], singular: string, readWith?: string[]): Kind<T> {
  return { service: "compute", noun, path, singular, plural: `${singular}s`, readWith };
}

/** Unlike metadata, a description is not shown to the guest, counts against no quota, and can be edited in any status. */
const serverMarker: ByMarker = {
  by: "marker",
  field: "description",
  blank: null,
  microversion: "2.19",
  // Since 2.75, but the next microversion that we read with is this one.
  isUpdateWhole: "2.90",
  // The filter is a regular expression, in the dialect of Nova's database, so only plain characters are kept.
  filter: ({ name }) => ({
    name: String(name)
      .trim()
      .replace(/[^A-Za-z0-9]+/g, ".*"),
  }),
};

/** Tags come with 2.26, the flavor's name with 2.47 and the host name with 2.90. */
export const servers: Kind<Server> = {
  ...collection<Server>("server", ["servers"], "server", ["2.26", "2.47", "2.90"]),
  listPath: ["servers", "detail"],
  proof: serverMarker,
  // A cell that is down leaves a stub.
  listed: { isWhole: ({ name }) => name !== undefined },
};
/** Servers as the first version of the API shows them, which is the only way to learn their flavor's id. */
export const serversWithFlavorIds: Kind<Server> = collection("server", ["servers"], "server");
export const flavors: Kind<Flavor> = {
  ...collection<Flavor>("flavor", ["flavors"], "flavor", ["2.55", "2.61"]),
  listPath: ["flavors", "detail"],
};
/** Without this filter an administrator sees only the public flavors. */
export const EVERY_FLAVOR: Query = { is_public: "None" };
export const aggregates: Kind<Aggregate> = collection("aggregate", ["os-aggregates"], "aggregate", ["2.41"]);
export const keyPairs: Kind<KeyPair> = {
  ...collection<KeyPair>("key pair", ["os-keypairs"], "keypair"),
  idField: "name",
};
/** A group has no field for a marker, and its name need not be unique, so nothing can prove whose it is. */
export const serverGroups: Kind<ServerGroup> = {
  ...collection<ServerGroup>("server group", ["os-server-groups"], "server_group", ["2.13", "2.64"]),
  listed: {},
};

export function volumeAttachments(serverId: string): Kind<VolumeAttachment> {
  const path = ["servers", serverId, "os-volume_attachments"];
  return {
    ...collection<VolumeAttachment>("volume attachment", path, "volumeAttachment", ["2.70"]),
    idField: "volumeId",
  };
}

export function interfaceAttachments(serverId: string): Kind<InterfaceAttachment> {
  const path = ["servers", serverId, "os-interface"];
  return { ...collection<InterfaceAttachment>("interface", path, "interfaceAttachment"), idField: "port_id" };
}

/** For a create that names its object's id, of which there can be only one. */
export function keyOnId<T>(kind: Kind<T>, id: string, options?: CallOptions): ByKey<T> {
  return {
    by: "key",
    async around(cloud) {
      const holder = await cloud.find(kind, id, options);
      return holder ? [holder] : [];
    },
    holds: () => true,
  };
}

/** Splits the id of something that belongs to a server. */
export function splitId(id: string, second: string): [string, string] {
  const [serverId, childId, ...rest] = id.split("/");
  if (!serverId || !childId || rest.length > 0) {
    throw new Error(`The id must have the form SERVER_ID/${second}; it is ${JSON.stringify(id)}.`);
  }
  return [serverId, childId];
}
