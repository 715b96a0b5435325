import { isRecord } from "../../../http/message.ts";
import type { Rack } from "./rack.ts";

export type Resource = "cpus" | "memory" | "storage";

export interface Utilization {
  readonly capacity: Readonly<Record<Resource, number>>;
  readonly provisioned: Readonly<Record<Resource, number>>;
}

const RESOURCES: readonly Resource[] = ["cpus", "memory", "storage"];

/** The silo's quotas and their use, or `undefined` if the rack will not say. */
export function utilizationOf(rack: Rack): Promise<Utilization | undefined> {
  return rack.ifAnswered(async (asking) => {
    const reply = await asking.call<Utilization>({ method: "GET", path: ["utilization"] });
    const isCounted = (counts: unknown): boolean =>
      isRecord(counts) && RESOURCES.every((resource) => typeof counts[resource] === "number");
    return isCounted(reply.capacity) && isCounted(reply.provisioned) ? reply : undefined;
  });
}

/** Such as "4 vCPUs" or "16 GiB of memory". */
export function amountOf(resource: Resource, amount: number): string {
  if (resource === "cpus") return `${amount} ${amount === 1 ? "vCPU" : "vCPUs"}`;
  return `${inUnits(resource, amount)} GiB of ${resource}`;
}

export function describeUse({ capacity, provisioned }: Utilization): string {
  const uses = RESOURCES.map((each) => `${inUnits(each, provisioned[each])} of ${amountOf(each, capacity[each])}`);
  return `Of its quotas, the silo uses ${uses.join(", ")}.`;
}

function inUnits(resource: Resource, amount: number): number {
  return resource === "cpus" ? amount : Number((amount / 2 ** 30).toFixed(2));
}
