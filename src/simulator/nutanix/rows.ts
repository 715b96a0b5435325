import type { Row } from "./api/collection.ts";

/** Its `name` is `key:value`. */
export interface Category extends Row {
  readonly key: string;
  value: string;
  description: string;
}

/** Only v3 shows keys. */
export interface CategoryKey extends Row {
  description: string;
  cardinality?: number;
  /** Made for a v4 category, and gone with its last value. */
  isImplicit: boolean;
}

export interface Cluster extends Row {
  /** The first three parts of its addresses. */
  readonly network: string;
}

export interface Host extends Row {
  readonly clusterId: string;
  readonly address: string;
  readonly controllerAddress: string;
  isUp: boolean;
}

export interface Project extends Row {
  readonly description: string;
}

/** Its `categoryIds` are the VMs' and the hosts' together. */
export interface Policy extends Row {
  description: string;
  vmCategoryIds: readonly string[];
  /** Empty for anti-affinity. */
  hostCategoryIds: readonly string[];
}

/** A pin made in Prism Element. */
export interface LegacyPin extends Row {
  readonly vmId: string;
  readonly hostIds: readonly string[];
}
