import type { Memory } from "../../../sdk/index.ts";
import { categories, labelOf } from "../categories/api.ts";
import { type Intent, type Prism, PrismError, type V3Kind } from "../client/index.ts";
import { type Host, hostAffinityPolicies, hosts, idsOf, type Vm, vms } from "./api.ts";
import { hostsWith } from "./host-labels.ts";

interface LegacyPin extends Intent {
  readonly config?: {
    readonly vm_reference?: { readonly uuid?: string };
    readonly host_reference_list?: readonly { readonly uuid?: string }[];
  };
}

const legacyPins: V3Kind<LegacyPin> = {
  noun: "legacy pin",
  kind: "vm_host_affinity_legacy_policy",
  path: "vm_host_affinity_legacy_policies",
};

interface Rule {
  /** Completes "pinned by …". */
  readonly source: string;
  readonly hostIds: readonly (string | undefined)[];
}

/** A sentence if the VM is off and pinned, by us or by anyone, to hosts of which none is up. */
export async function whyOff(prism: Prism, _memory: Readonly<Memory>, vmId: string): Promise<string | undefined> {
  try {
    const vm = await prism.v4.find(vms, vmId);
    if (!vm || vm.powerState === "ON") return undefined;
    const cluster = vm.cluster?.extId;
    const nearby = (await prism.v4.list(hosts)).filter((host) => !cluster || host.cluster?.uuid === cluster);
    if (!nearby.some(troubleWith)) return undefined;

    const rule = (await legacyRule(prism, vmId)) ?? (await policyRule(prism, vm));
    const allowed = nearby.filter(({ extId }) => rule?.hostIds.includes(extId));
    if (!rule || allowed.length === 0 || !allowed.every(troubleWith)) return undefined;
    const troubles = allowed.map((host) => `host ${host.hostName ?? ""} (${host.extId}) ${troubleWith(host)}`);
    return `The VM is off because it is pinned by ${rule.source}, and ${troubles.join(", and ")}.`;
  } catch (error) {
    // This only explains. A user who may not see hosts or policies must still be able to plan.
    if (error instanceof PrismError) return undefined;
    throw error;
  }
}

function troubleWith({ hypervisor }: Host): string | undefined {
  const { state = "", acropolisConnectionState } = hypervisor ?? {};
  if (state.includes("MAINTENANCE_MODE")) return "is in maintenance";
  return acropolisConnectionState === "DISCONNECTED" || state === "HA_FAILOVER_SOURCE" ? "is down" : undefined;
}

async function legacyRule(prism: Prism, vmId: string): Promise<Rule | undefined> {
  const pin = (await prism.v3.list(legacyPins)).find(({ config }) => config?.vm_reference?.uuid === vmId);
  const hostIds = pin?.config?.host_reference_list?.map(({ uuid }) => uuid);
  return hostIds && { source: "a rule made in Prism Element", hostIds };
}

/** Of several policies that cover a VM, the oldest holds it. */
async function policyRule(prism: Prism, vm: Vm): Promise<Rule | undefined> {
  const carried = idsOf(vm.categories);
  const [policy] = (await prism.v4.list(hostAffinityPolicies))
    .filter(({ vmCategories }) => idsOf(vmCategories).some((id) => carried.includes(id)))
    .sort((a, b) => Date.parse(a.createTime ?? "") - Date.parse(b.createTime ?? ""));
  if (!policy) return undefined;
  const wanted = await Promise.all(idsOf(policy.hostCategories).map((id) => prism.v4.get(categories, id)));
  const labels = wanted.filter(({ key, value }) => key && value).map(labelOf);
  return { source: `policy ${policy.name ?? policy.extId}`, hostIds: await hostsWith(prism, labels) };
}
