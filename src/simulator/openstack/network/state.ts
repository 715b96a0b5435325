import type { Caller } from "../api/call.ts";
import { conflict } from "../api/errors.ts";
import { Quotas } from "../api/quotas.ts";
import type { Region } from "../region.ts";
import { Collection } from "./collection.ts";
import { Firewalls } from "./firewall/state.ts";
import { Ipam } from "./ipam.ts";
import { LbaasV1 } from "./lbaas-v1/state.ts";
import type * as model from "./model.ts";
import { RbacPolicies } from "./rbac-state.ts";

const QUOTA = 10_000;

const qosRules = (): Collection<model.QosRule> =>
  new Collection("QosRule", "QoS rule {id} for policy {parent} could not be found.");

/** What service plugins check before a router's connections change. Each throws to refuse that. */
interface RouterGuards {
  readonly addInterface: ((router: model.Router, networkId: string) => void)[];
  readonly removeInterface: ((router: model.Router, subnet: model.Subnet) => void)[];
  readonly removeGateway: ((router: model.Router) => void)[];
}

/** One region's networking objects. */
export class Neutron {
  readonly region: Region;
  readonly ipam: Ipam = new Ipam();
  /** Named like the kinds' `singular`. */
  readonly quotas: Quotas<string> = new Quotas({
    network: QUOTA,
    subnet: QUOTA,
    subnetpool: QUOTA,
    port: QUOTA,
    router: QUOTA,
    floatingip: QUOTA,
    security_group: QUOTA,
    security_group_rule: QUOTA,
    rbac_policy: QUOTA,
    trunk: QUOTA,
  });

  readonly rbac: RbacPolicies = new RbacPolicies();
  readonly #isShared = (row: model.Standard, caller: Caller): boolean => this.rbac.allows(row, caller.projectId);

  readonly networks: Collection<model.Network> = new Collection(
    "Network",
    "Network {id} could not be found.",
    (network, caller) =>
      this.#isShared(network, caller) || this.rbac.allows(network, caller.projectId, "access_as_external"),
  );
  readonly subnets: Collection<model.Subnet> = new Collection(
    "Subnet",
    "Subnet {id} could not be found.",
    (subnet, caller) => this.networks.isVisible(this.networks.referenced(subnet.network_id), caller),
  );
  readonly ports: Collection<model.Port> = new Collection(
    "Port",
    "Port {id} could not be found.",
    (port, caller) => this.networks.referenced(port.network_id).project_id === caller.projectId,
  );
  readonly segments: Collection<model.Segment> = new Collection("Segment", "Segment {id} could not be found.");
  readonly subnetPools: Collection<model.SubnetPool> = new Collection(
    "SubnetPool",
    "Subnet pool {id} could not be found.",
    this.#isShared,
  );
  readonly addressScopes: Collection<model.AddressScope> = new Collection(
    "AddressScope",
    "Address scope {id} could not be found.",
    this.#isShared,
  );
  readonly trunks: Collection<model.Trunk> = new Collection("Trunk", "Trunk {id} could not be found.");
  readonly portForwardings: Collection<model.PortForwarding> = new Collection(
    "PortForwarding",
    "Port Forwarding {id} could not be found.",
  );
  readonly routers: Collection<model.Router> = new Collection("Router", "Router {id} could not be found");
  readonly floatingIps: Collection<model.FloatingIp> = new Collection(
    "FloatingIP",
    "Floating IP {id} could not be found",
  );
  readonly securityGroups: Collection<model.SecurityGroup> = new Collection(
    "SecurityGroup",
    "Security group {id} does not exist",
    this.#isShared,
  );
  readonly rules: Collection<model.SecurityGroupRule> = new Collection(
    "SecurityGroupRule",
    "Security group rule {id} does not exist",
    (rule, caller) => this.securityGroups.get(rule.security_group_id)?.project_id === caller.projectId,
  );
  readonly addressGroups: Collection<model.AddressGroup> = new Collection(
    "AddressGroup",
    "Address group {id} could not be found.",
    this.#isShared,
  );
  readonly qosPolicies: Collection<model.QosPolicy> = new Collection(
    "QosPolicy",
    "QoS policy {id} could not be found.",
    this.#isShared,
  );
  readonly qosRules: Readonly<Record<model.QosRuleType, Collection<model.QosRule>>> = {
    bandwidth_limit: qosRules(),
    dscp_marking: qosRules(),
    minimum_bandwidth: qosRules(),
  };
  readonly routerGuards: RouterGuards = { addInterface: [], removeInterface: [], removeGateway: [] };
  readonly fwaas: Firewalls = new Firewalls();
  readonly lbaas: LbaasV1 = new LbaasV1();
  readonly #plugins = new Map<unknown, unknown>();

  constructor(region: Region) {
    this.region = region;
    const { networks, subnetPools, addressScopes, addressGroups, securityGroups, qosPolicies } = this;
    for (const { cascades } of [networks, subnetPools, addressScopes, addressGroups, securityGroups, qosPolicies]) {
      cascades.push((row: model.Standard) => this.rbac.forget(row));
    }
  }

  /** A service plugin's state, which is made when it is first asked for. */
  plugin<State>(Plugin: new (neutron: Neutron) => State): State {
    if (!this.#plugins.has(Plugin)) this.#plugins.set(Plugin, new Plugin(this));
    return this.#plugins.get(Plugin) as State;
  }

  has(extension: string | undefined): boolean {
    return extension === undefined || this.region.settings.extensions.has(extension);
  }

  /** Refuses if the project, which has `used` of the resource, may not have `wanted` more. */
  checkQuota(projectId: string, resource: string, used: number, wanted = 1): void {
    if (resource in this.quotas.defaults && !this.quotas.allows(projectId, resource, used + wanted)) {
      throw conflict(`Quota exceeded for resources: ['${resource}'].`, "OverQuota");
    }
  }
}

/** On whose behalf an object is changed. */
export interface Context {
  readonly neutron: Neutron;
  readonly caller: Caller;
}
