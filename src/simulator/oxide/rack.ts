import { createHash } from "node:crypto";
import type { Clock } from "../core/clock.ts";
import { Table } from "../core/table.ts";
import { Collection, type CollectionOptions, type Named } from "./api/collection.ts";
import { GIB } from "./api/shapes.ts";
import type * as rows from "./rows.ts";

/** Everything that the simulated rack holds. Its one user, and so every project, belongs to `silo`. */
export class Rack {
  readonly projects: Collection<Named> = this.#collection("project");
  readonly sshKeys: Collection<rows.SshKey> = this.#collection("ssh-key");
  readonly disks: Collection<rows.Disk> = this.#collection("disk", {
    parent: { collection: this.projects, field: "project_id" },
  });
  readonly snapshots: Collection<rows.Snapshot> = this.#collection("snapshot", {
    parent: { collection: this.projects, field: "project_id" },
  });
  readonly images: Collection<rows.Image> = this.#collection("image", {
    parent: { collection: this.projects, field: "project_id" },
  });
  readonly instances: Collection<rows.Instance> = this.#collection("instance", {
    parent: { collection: this.projects, field: "project_id" },
  });
  readonly affinityGroups: Collection<rows.Group> = this.#collection("affinity-group", {
    parent: { collection: this.projects, field: "project_id" },
  });
  readonly antiAffinityGroups: Collection<rows.Group> = this.#collection("anti-affinity-group", {
    parent: { collection: this.projects, field: "project_id" },
  });
  readonly floatingIps: Collection<rows.FloatingIp> = this.#collection("floating-ip", {
    parent: { collection: this.projects, field: "project_id" },
  });
  readonly externalSubnets: Collection<rows.ExternalSubnet> = this.#collection("external-subnet", {
    parent: { collection: this.projects, field: "project_id" },
  });
  readonly vpcs: Collection<rows.Vpc> = this.#collection("vpc", {
    parent: { collection: this.projects, field: "project_id" },
  });
  readonly interfaces: Collection<rows.NetworkInterface> = this.#collection("instance-network-interface", {
    parent: { collection: this.instances, field: "instance_id" },
  });
  readonly subnets: Collection<rows.Subnet> = this.#collection("vpc-subnet", {
    parent: { collection: this.vpcs, field: "vpc_id" },
  });
  readonly routers: Collection<rows.VpcRouter> = this.#collection("vpc-router", {
    parent: { collection: this.vpcs, field: "vpc_id" },
    selector: "router",
  });
  readonly routes: Collection<rows.Route> = this.#collection("router-route", {
    parent: { collection: this.routers, field: "vpc_router_id" },
  });
  readonly gateways: Collection<rows.InVpc> = this.#collection("internet-gateway", {
    parent: { collection: this.vpcs, field: "vpc_id" },
    selector: "gateway",
  });
  readonly gatewayPools: Collection<rows.GatewayPool> = this.#collection("internet-gateway-ip-pool", {
    parent: { collection: this.gateways, field: "internet_gateway_id" },
  });
  readonly gatewayAddresses: Collection<rows.GatewayAddress> = this.#collection("internet-gateway-ip-address", {
    parent: { collection: this.gateways, field: "internet_gateway_id" },
  });
  readonly ipPools: Collection<rows.IpPool> = this.#collection("ip-pool");
  readonly subnetPools: Collection<rows.Pool> = this.#collection("subnet-pool");
  readonly silos: Collection<rows.Silo> = this.#collection("silo");
  readonly samlProviders: Collection<rows.SamlProvider> = this.#collection("saml-identity-provider", {
    parent: { collection: this.silos, field: "silo_id" },
  });
  readonly addressLots: Collection<rows.AddressLot> = this.#collection("address-lot");
  readonly instanceIps: Table<rows.InstanceIp> = new Table();
  readonly ipRanges: Table<rows.IpPoolRange> = new Table();
  readonly subnetPoolMembers: Table<rows.SubnetPoolMember> = new Table();

  readonly clock: Clock;
  readonly silo: rows.Silo;
  readonly userId: string;
  readonly #seed: number;
  #draws = 0;

  constructor(seed: number, clock: Clock) {
    this.#seed = seed;
    this.clock = clock;
    this.userId = this.newId();
    this.silo = this.silos.create({
      name: "demo",
      description: "The simulator's silo",
      discoverable: true,
      identity_mode: "local_only",
      admin_group_name: null,
      mapped_fleet_roles: { admin: ["admin"] },
      internal: { quotas: { cpus: 100_000, memory: 1_000_000 * GIB, storage: 1_000_000 * GIB } },
    });
  }

  /** Up to 64 hexadecimal digits, which follow from the seed. */
  randomHex(digits: number): string {
    return createHash("sha256")
      .update(`${this.#seed}/${this.#draws++}`)
      .digest("hex")
      .slice(0, digits);
  }

  newId(): string {
    return this.randomHex(30).replace(/(.{8})(.{4})(.{3})(.{3})/, "$1-$2-4$3-8$4-");
  }

  #collection<Row extends Named>(
    kind: string,
    options: Pick<CollectionOptions<Row>, "parent" | "selector"> = {},
  ): Collection<Row> {
    return new Collection<Row>({ kind, ...options, newId: () => this.newId() });
  }
}
