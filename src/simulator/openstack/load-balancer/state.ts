import { Table } from "../../core/table.ts";
import { type Caller, owns } from "../api/call.ts";
import { badRequest, conflict, fail, forbidden } from "../api/errors.ts";
import { Quotas } from "../api/quotas.ts";
import { preciseTimestamp } from "../api/values.ts";
import type { Barbican } from "../key-manager/index.ts";
import type { Neutron } from "../network/state.ts";
import { missing, notAllowed } from "./errors.ts";
import type * as model from "./model.ts";

const QUOTA_NAMES = ["load_balancer", "listener", "pool", "member", "health_monitor", "l7policy", "l7rule"] as const;
type QuotaName = (typeof QUOTA_NAMES)[number];

export class Store<Row extends model.Standard> extends Table<Row> {
  readonly noun: string;
  readonly quota: QuotaName;

  constructor(noun: string, quota: QuotaName) {
    super();
    this.noun = noun;
    this.quota = quota;
  }

  /** Unlike Neutron, Octavia admits that another project's object exists. */
  find(id: string, caller: Caller): Row {
    const row = this.get(id) ?? fail(missing(this.noun, id));
    return owns(caller, row.project_id) ? row : fail(notAllowed());
  }

  /** Changes what every row has. */
  mark(row: Row, provisioning_status: string): void {
    this.update(row, { provisioning_status, updated_at: now() } as Partial<Row>);
  }
}

/** One region's load balancers. */
export class Octavia {
  readonly neutron: Neutron;
  readonly barbican: Barbican;
  readonly quotas: Quotas<string> = new Quotas(Object.fromEntries(QUOTA_NAMES.map((name) => [name, -1])));
  readonly loadBalancers: Store<model.LoadBalancer> = new Store("Load Balancer", "load_balancer");
  readonly listeners: Store<model.Listener> = new Store("Listener", "listener");
  readonly pools: Store<model.Pool> = new Store("Pool", "pool");
  readonly members: Store<model.Member> = new Store("Member", "member");
  readonly monitors: Store<model.Monitor> = new Store("Health Monitor", "health_monitor");
  readonly l7Policies: Store<model.L7Policy> = new Store("L7Policy", "l7policy");
  readonly l7Rules: Store<model.L7Rule> = new Store("L7Rule", "l7rule");
  readonly flavorProfiles: Table<model.FlavorProfile> = new Table();
  readonly flavors: Table<model.Flavor> = new Table();

  constructor(neutron: Neutron, barbican: Barbican) {
    this.neutron = neutron;
    this.barbican = barbican;
  }

  checkQuota<Row extends model.Standard>(store: Store<Row>, projectId: string, wanted = 1): void {
    if (wanted > 0 && !this.quotas.allows(projectId, store.quota, store.count("project_id", projectId) + wanted)) {
      throw forbidden(`Quota has been met for resources: ${store.noun}`);
    }
  }

  /** The load balancer of an object, if it takes changes now. */
  mutable({ loadbalancer_id: id }: Pick<model.Standard, "loadbalancer_id">): model.LoadBalancer {
    const loadBalancer = this.loadBalancers.get(id) ?? fail(missing(this.loadBalancers.noun, id));
    if (loadBalancer.provisioning_status !== "ACTIVE") {
      throw conflict(`Load Balancer ${id} is immutable and cannot be updated.`);
    }
    return loadBalancer;
  }

  /** Keeps the load balancer pending until the worker has run `finish`. */
  carryOut(loadBalancer: model.LoadBalancer, finish: () => void): void {
    if (loadBalancer.provisioning_status === "ACTIVE") this.loadBalancers.mark(loadBalancer, "PENDING_UPDATE");
    this.neutron.region.clock.later(() => {
      finish();
      this.loadBalancers.mark(loadBalancer, "ACTIVE");
    });
  }
}

export interface Context {
  readonly octavia: Octavia;
  readonly caller: Caller;
}

export function requireProvider(name: string): void {
  if (!["amphora", "octavia"].includes(name)) throw badRequest(`Provider '${name}' is not enabled.`);
}

export const now = (): string => preciseTimestamp().slice(0, 19);

export const references = (rows: readonly { readonly id: string }[]): object[] => rows.map(({ id }) => ({ id }));
