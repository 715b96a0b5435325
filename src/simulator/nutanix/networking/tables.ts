import type { Collection, Row, Store } from "../api/collection.ts";

export interface Ipam {
  readonly network: string;
  readonly prefixLength: number;
  readonly gateway?: string;
  readonly dhcpServer?: string;
  readonly pools: readonly { readonly first: string; readonly last: string }[];
}

export interface Subnet extends Row {
  readonly type: "VLAN" | "OVERLAY";
  /** Only VMs of this cluster can use it. An overlay has none. */
  readonly clusterId?: string;
  vlanId?: number;
  readonly isExternal: boolean;
  /** Null if the subnet is unmanaged. */
  ipam: Ipam | null;
  /** By address, the id of the NIC or other object that holds it. */
  readonly leases: Map<string, string>;
}

export class Networking {
  readonly subnets: Collection<Subnet>;

  constructor(store: Store) {
    this.subnets = store.collection({ name: "subnet", rel: "networking:config:subnet", resourceType: "SUBNET" });
  }
}
