import type { JsonObject } from "../../core/json.ts";
import type { Image } from "../image/state.ts";
import type { Volume } from "../volume/state.ts";

export type Metadata = Readonly<Record<string, string>>;

export type Flavor = Readonly<{
  id: string;
  name: string;
  description: string | null;
  vcpus: number;
  ram: number;
  disk: number;
  ephemeral: number;
  swap: number;
  rxtxFactor: number;
  isPublic: boolean;
  extraSpecs: Metadata;
  /** Those that may use it although it is private. */
  projects: readonly string[];
}>;

export type Aggregate = Readonly<{
  /** A row number. */
  id: string;
  uuid: string;
  name: string;
  hosts: readonly string[];
  /** Its zone is the key `availability_zone`. */
  metadata: Metadata;
  createdAt: string;
  updatedAt: string | null;
}>;

export type KeyPair = Readonly<{
  /** The user's id and the name, joined by a slash. */
  id: string;
  number: number;
  userId: string;
  name: string;
  type: string;
  publicKey: string;
  fingerprint: string;
  createdAt: string;
}>;

export type ServerGroup = Readonly<{
  id: string;
  name: string;
  projectId: string;
  userId: string;
  policy: string;
  rules: Readonly<{ max_server_per_host?: number }>;
}>;

export type VmState =
  | "building"
  | "active"
  | "stopped"
  | "paused"
  | "suspended"
  | "rescued"
  | "resized"
  | "shelved"
  | "shelved_offloaded"
  | "error";

export type Server = Readonly<{
  id: string;
  number: number;
  name: string;
  description: string | null;
  hostname: string;
  projectId: string;
  userId: string;
  vmState: VmState;
  taskState: string | null;
  /** A copy, which outlives the flavor. */
  flavor: Flavor;
  /** A copy too. Null for a server that was made without `imageRef`. */
  image: Image | null;
  keyName: string | null;
  userData: string | null;
  configDrive: boolean;
  diskConfig: string;
  accessIPv4: string;
  accessIPv6: string;
  metadata: Metadata;
  tags: readonly string[];
  requestedZone: string | null;
  schedulerHints: JsonObject;
  groupId: string | null;
  host: string | null;
  /** What a resize that awaits confirmation would be reverted to. */
  beforeResize: Pick<Server, "flavor" | "host" | "vmState"> | null;
  fault: Readonly<{ code: number; message: string; created: string }> | null;
  created: string;
  updated: string;
  launchedAt: string | null;
}>;

/** What Nova knows of a port beyond Neutron's record. Its id is the port's. */
export type Interface = Readonly<{
  id: string;
  tag: string | null;
  /** Nova deletes the ports that it made, and only unbinds the others. */
  isMadeByNova: boolean;
}>;

/** A volume's place on a server. Its id is that of Cinder's attachment. */
export type BlockDevice = Readonly<{
  id: string;
  uuid: string;
  server: Server;
  volume: Volume;
  device: string;
  tag: string | null;
  isRoot: boolean;
  deleteOnTermination: boolean;
}>;

/** An entry of a server's history. Its id is that of the request. */
export type InstanceAction = Readonly<{
  id: string;
  server: Server;
  action: string;
  userId: string;
  projectId: string;
  startedAt: string;
  finishedAt: string | null;
  failure: string | null;
}>;
