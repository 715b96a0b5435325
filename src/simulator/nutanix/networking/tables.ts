import type { Collection, Row, Store } from "../api/collection.ts";
import type { FloatingIpBody, SubnetBody, VpcBody } from "./shapes.ts";

export interface Ipam {
  readonly network: string;
  readonly prefixLength: number;
  readonly gateway?: string;
  readonly dhcpServer?: string;
  readonly reserved: readonly string[];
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
  /** All its settings. The fields above follow from it. */
  body: SubnetBody;
}

export interface Vpc extends Row {
  body: VpcBody;
}

export interface FloatingIp extends Row {
  readonly subnetId: string;
  readonly address: string;
  body: FloatingIpBody;
}

export class Networking {
  readonly subnets: Collection<Subnet>;
  readonly vpcs: Collection<Vpc>;
  readonly floatingIps: Collection<FloatingIp>;

  constructor(store: Store) {
    this.subnets = store.collection({ name: "subnet", rel: "networking:config:subnet", resourceType: "SUBNET" });
    this.vpcs = store.collection({ name: "vpc", rel: "networking:config:vpc", resourceType: "VPC" });
    this.floatingIps = store.collection({
      name: "floating_ip",
      rel: "networking:config:floating-ip",
      resourceType: "FLOATING_IP",
    });
  }
}
