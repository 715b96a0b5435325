import { Table } from "../../core/table.ts";
import { type Call, type Caller, owns } from "../api/call.ts";
import { badRequest, fail, forbidden, notFound } from "../api/errors.ts";
import { Quotas } from "../api/quotas.ts";
import { timestamp } from "../api/values.ts";
import type { Glance } from "../image/state.ts";
import type { Neutron } from "../network/state.ts";
import type { Region } from "../region.ts";
import type { Cinder } from "../volume/state.ts";
import type {
  Aggregate,
  BlockDevice,
  Flavor,
  InstanceAction,
  Interface,
  KeyPair,
  Server,
  ServerGroup,
} from "./model.ts";

export const HOSTS: readonly string[] = ["compute1", "compute2"];

type Usage = Record<"instances" | "cores" | "ram", number>;

const DEFAULT_QUOTAS = {
  instances: 10_000,
  cores: 100_000,
  ram: 100_000_000,
  key_pairs: 10_000,
  metadata_items: 128,
  server_groups: 10_000,
  server_group_members: 10_000,
  injected_files: 5,
  injected_file_content_bytes: 10_240,
  injected_file_path_bytes: 255,
  fixed_ips: -1,
  floating_ips: -1,
  security_groups: -1,
  security_group_rules: -1,
};

/** One region's compute objects, and the services that Nova calls. */
export class Nova {
  readonly region: Region;
  readonly neutron: Neutron;
  readonly cinder: Cinder;
  readonly glance: Glance;
  readonly flavors: Table<Flavor> = new Table();
  readonly aggregates: Table<Aggregate> = new Table();
  readonly keyPairs: Table<KeyPair> = new Table();
  readonly groups: Table<ServerGroup> = new Table();
  readonly servers: Table<Server> = new Table();
  readonly interfaces: Table<Interface> = new Table();
  readonly blockDevices: Table<BlockDevice> = new Table();
  readonly actions: Table<InstanceAction> = new Table();
  readonly quotas: Quotas<keyof typeof DEFAULT_QUOTAS> = new Quotas(DEFAULT_QUOTAS);
  #lastNumber = 0;

  constructor(neutron: Neutron, cinder: Cinder) {
    this.region = neutron.region;
    this.neutron = neutron;
    this.cinder = cinder;
    this.glance = cinder.glance;
  }

  /** Stands in for a database's row numbers, which a few fields show. */
  nextNumber(): number {
    return ++this.#lastNumber;
  }

  requireProject(id: string): void {
    if (!this.region.hasProject(id)) throw badRequest(`Project ID ${id} is not a valid project.`);
  }

  /** The server that the route's `:id` names. */
  findServer({ param, caller }: Call): Server {
    const server = this.servers.get(param("id"));
    return server && owns(caller, server.projectId)
      ? server
      : fail(notFound(`Instance ${param("id")} could not be found.`));
  }

  findFlavor(id: string, caller: Caller): Flavor {
    const flavor = this.flavors.get(id);
    const isVisible = flavor?.isPublic || flavor?.projects.includes(caller.projectId) || caller.isAdmin;
    return flavor && isVisible ? flavor : fail(notFound(`Flavor ${id} could not be found.`));
  }

  change(server: Server, changes: Partial<Server>): Server {
    return this.servers.update(server, { ...changes, updated: timestamp() });
  }

  links(collection: string, id: string): object[] {
    const path = `${collection}/${encodeURIComponent(id)}`;
    return [
      { rel: "self", href: `${this.region.url}/compute/v2.1/${path}` },
      { rel: "bookmark", href: `${this.region.url}/compute/${path}` },
    ];
  }

  usage(projectId: string): Usage {
    const flavors = this.servers.where("projectId", projectId).map((server) => server.flavor);
    return {
      instances: flavors.length,
      cores: flavors.reduce((sum, flavor) => sum + flavor.vcpus, 0),
      ram: flavors.reduce((sum, flavor) => sum + flavor.ram, 0),
    };
  }

  checkQuota(projectId: string, more: Usage): void {
    const [limits, used] = [this.quotas.of(projectId), this.usage(projectId)];
    const over = (["cores", "instances", "ram"] as const).filter(
      (name) => more[name] > 0 && !this.quotas.allows(projectId, name, used[name] + more[name]),
    );
    if (over.length === 0) return;
    const list = (values: Usage): string => over.map((name) => values[name]).join(", ");
    throw forbidden(
      `Quota exceeded for ${over.join(", ")}: Requested ${list(more)}, but already used ${list(used)} of ${list(limits)} ${over.join(", ")}`,
    );
  }
}
