// How an object is shown to be ours when the reply to its create has been lost.
import type { Query } from "../../../http/paths.ts";
import type { Cloud } from "./cloud.ts";

/** A create request's fields, as on the wire. */
export type Fields = Readonly<Record<string, unknown>>;

export type Proof<T> = ById | ByMarker | ByKey<T> | NoProof<T>;

/** The API lets the client choose the id. */
export interface ById {
  readonly by: "id";
}

/** The object carries a random text from its create until the operation ends. */
export interface ByMarker {
  readonly by: "marker";
  readonly field: "description" | "tags" | "freehold_marker";
  /** What the field is reset to if the request had none. An empty text or list, unless set. */
  readonly blank?: null;
  /** The microversion that brought the field. */
  readonly microversion?: string;
  /** The Neutron extension that brought the field. */
  readonly extension?: string;
  /** Whether the reply to an update shows the object as a read does, or since which microversion. It then saves a read. */
  readonly isUpdateWhole?: true | string;
  /** Narrows the list, where the API cannot filter by the marker's field. */
  filter?(fields: Fields): Query;
}

/** The cloud allows one object for each key. Its holder is ours only if it did not exist before the request. */
export interface ByKey<T> {
  readonly by: "key";
  /** Reads, afresh, at least the objects that hold the key of any of these requests. */
  around(cloud: Cloud, requests: readonly Fields[]): Promise<readonly T[]>;
  holds(object: T, fields: Fields): boolean;
  /** Whether the holder also has the rest of what was sent. By default its name and description are compared. */
  isAsSent?(object: T, fields: Fields): boolean;
  /** Requests for which this is equal go in one bulk POST. It must be one transaction, and answer in order. */
  bulkGroupOf?(fields: Fields): string;
}

/** Nothing can show it. The create is sent again if there is no candidate, and otherwise fails and names them. */
export interface NoProof<T> {
  readonly by: "nothing";
  /** By default, the objects of the collection with the request's name and parents. */
  candidates?(cloud: Cloud, fields: Fields): Promise<readonly T[]>;
}

/** For Neutron's objects with standard attributes. */
export const neutronMarker: ByMarker = { by: "marker", field: "description", extension: "standard-attr-description" };
