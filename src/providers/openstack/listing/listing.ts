import type { Service } from "../client/index.ts";
import type { Survey } from "./survey.ts";

/** What an argument can refer to. */
export type Target =
  | "address"
  | "address group"
  | "address scope"
  | "container"
  | "firewall policy"
  | "firewall rule"
  | "flavor"
  | "floating IP"
  | "image"
  | "key pair"
  | "L7 policy"
  | "listener"
  | "load balancer"
  | "load balancer flavor"
  | "network"
  | "pool"
  | "port"
  | "public address"
  | "QoS policy"
  | "router"
  /** The router interface on the subnet with this id. */
  | "route to"
  | "security group"
  | "server"
  | "server group"
  | "subnet"
  | "subnet pool"
  /** The trunk whose parent is the port with this id. */
  | "trunk on"
  | "volume"
  | "zone";

/** An object, by the id, name or address that an argument holds. */
export type Key = readonly [target: Target, text: string | null | undefined];

/** A text by which others refer to an object, and the attribute of its resource that holds that text. */
export type Handle = readonly [target: Target, text: string | null | undefined, attribute: string];

export type Arguments = Readonly<Record<string, unknown>>;

/** One object of a project. */
export interface Found {
  /** Its import id. */
  readonly id: string;
  readonly name?: string | null;
  readonly tags?: readonly string[];
  /** Why it is not adopted. It holds for its parts too, unless `hasUserParts` is set. */
  readonly leftOut?: string;
  readonly hasUserParts?: boolean;
  /** What it is a part of. A filter that selects the parent selects the part. */
  readonly parent?: Key;
  /** What to call it if it has no name. A key stands for that object's name. */
  readonly words?: readonly Word[];
  /** What tells it from others of the same name, if its parent does not. */
  readonly qualifier?: Word;
  /** Besides its id. */
  readonly handles?: readonly Handle[];
  /** What must exist as long as it does, though none of its arguments says so. */
  readonly needs?: readonly Key[];
  /** A comment for its block. */
  readonly note?: string;
  /** Arguments to write in place of those that an import reads. Null leaves one out. */
  arrange?(imported: Arguments): Arguments | Promise<Arguments>;
}

export type Word = string | number | null | undefined | Key;

/** How to find a project's objects of one type, and what the type's schema does not say about writing them down. */
export interface Listing {
  readonly type: string;
  readonly service: Service;
  /** The Neutron extension that it needs. */
  readonly extension?: string;
  /** What its id refers to. */
  readonly target?: Target;
  /** By an argument's path, such as `network.uuid`, what it may refer to. */
  readonly references?: Readonly<Record<string, Target | readonly Target[]>>;
  /** Arguments whose values the cloud chooses. */
  readonly chosen?: readonly string[];
  /** The values that clouds give an argument that is left out. For one that is not named, those are false and 0. */
  readonly usual?: Readonly<Record<string, readonly unknown[]>>;
  find(survey: Survey): Promise<readonly Found[]>;
}

interface Plain {
  readonly id: string;
  readonly name?: string | null;
  readonly tags?: readonly string[];
}

/** The id, name and tags of an object. */
export function found({ id, name, tags }: Plain): Found {
  return { id, name, tags };
}
