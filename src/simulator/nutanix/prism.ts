import type { Clock } from "../core/clock.ts";
import { type Collection, Store } from "./api/collection.ts";
import { Tasks } from "./api/tasks.ts";
import { Networking } from "./networking/tables.ts";
import type * as rows from "./rows.ts";
import type { NutanixSettings } from "./settings.ts";
import { Storage } from "./storage/tables.ts";
import type { Vm } from "./vms/shapes.ts";

/** Everything that the simulated Prism Central holds. Both generations of the API read and write these rows. */
export class Prism {
  readonly store: Store = new Store();
  readonly clusters: Collection<rows.Cluster> = this.store.collection({
    name: "cluster",
    rel: "clustermgmt:config:cluster",
    resourceType: "CLUSTER",
  });
  readonly hosts: Collection<rows.Host> = this.store.collection({
    name: "host",
    rel: "clustermgmt:config:host",
    resourceType: "HOST",
  });
  readonly projects: Collection<rows.Project> = this.store.collection({ name: "project", rel: "prism:config:project" });
  readonly categories: Collection<rows.Category> = this.store.collection({
    name: "category",
    rel: "prism:config:category",
  });
  readonly categoryKeys: Collection<rows.CategoryKey> = this.store.collection({
    name: "category_key",
    rel: "prism:config:category",
  });
  readonly vms: Collection<Vm> = this.store.collection({
    name: "vm",
    rel: "vmm:ahv:config:vm",
    resourceType: "VM",
    notFoundCode: "VMM-30100",
  });
  readonly affinityPolicies: Collection<rows.Policy> = this.store.collection({
    name: "vm_host_affinity_policy",
    rel: "vmm:ahv:policies:vm-host-affinity-policy",
    resourceType: "VM_HOST_AFFINITY_POLICY",
  });
  readonly antiAffinityPolicies: Collection<rows.Policy> = this.store.collection({
    name: "vm_anti_affinity_policy",
    rel: "vmm:ahv:policies:vm-anti-affinity-policy",
    resourceType: "VM_VM_ANTI_AFFINITY_POLICY",
  });
  readonly legacyPins: Collection<rows.LegacyPin> = this.store.collection({
    name: "vm_host_affinity_legacy_policy",
    rel: "vmm:ahv:policies:legacy-vm-host-affinity-policy",
  });
  readonly networking: Networking = new Networking(this.store);
  readonly storage: Storage = new Storage(this.store);
  /** The ids that v3 has issued for new objects, each with the time when it lapses. */
  readonly reservedIds: Map<string, number> = new Map();
  /** Called after a NIC has left its VM, alone or because the VM was deleted. */
  readonly onNicRemoved: ((nicId: string) => void)[] = [];
  readonly settings: NutanixSettings;
  readonly clock: Clock;
  readonly tasks: Tasks;

  constructor(settings: NutanixSettings, clock: Clock) {
    this.settings = settings;
    this.clock = clock;
    const domainManager = { name: "prism_central", rel: "prism:config:domain_manager" };
    this.tasks = new Tasks(clock, { kind: domainManager, id: this.store.newId(), name: "prism-central" });
  }

  /** The ids without repeats, or a 400 if one is no category's. */
  categoryIds(ids: readonly (string | undefined)[] = []): string[] {
    return [...new Set(ids.map((id) => this.categories.referenced(id).id))];
  }
}
