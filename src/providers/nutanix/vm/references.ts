// Warns in the plan of what a new VM refers to and Prism Central lacks. Both generations' VMs use it.
import type { Reading, Schema } from "../../../sdk/index.ts";
import type { Prism } from "../client/index.ts";

/** A warning is not worth holding up the plan for. */
const PATIENCE_MS = 10_000;

const KINDS = {
  image: { v3: "images", namespace: "vmm", path: ["content", "images"] },
  subnet: { v3: "subnets", namespace: "networking", path: ["config", "subnets"] },
  cluster: { v3: "clusters", namespace: "clustermgmt", path: ["config", "clusters"] },
} as const;

type Api = "v3" | "v4";

export interface Reference {
  readonly noun: keyof typeof KINDS;
  /** Skipped unless it is known. */
  readonly id: unknown;
  readonly argument: string;
}

export async function warnOfMissing(
  prism: Prism,
  api: Api,
  references: readonly Reference[],
  { prior, isReplaced, warn }: Pick<Reading<Schema>, "warn"> & { prior: object | null; isReplaced(): boolean },
): Promise<void> {
  if (prior && !isReplaced()) return;
  const outcome = prior
    ? "Unless create_before_destroy is set, the apply destroys the old VM with its disks first, and then fails to " +
      "make the new one."
    : "The apply will fail to make the VM.";
  const distinct = [...new Map(references.map((reference) => [reference.id, reference])).values()];
  const verdicts = await Promise.all(distinct.map((reference) => isMissing(prism, api, reference)));
  for (const { noun, id, argument } of distinct.filter((_, index) => verdicts[index])) {
    const summary = prior ? "The VM would be destroyed and not rebuilt" : `The VM's ${noun} does not exist`;
    warn(summary, `Prism Central has no ${noun} ${JSON.stringify(id)} that this user can see. ${outcome}`, argument);
  }
}

/** True only if Prism itself says so. */
async function isMissing(prism: Prism, api: Api, { noun, id }: Reference): Promise<boolean> {
  if (typeof id !== "string" || id === "") return false;
  const { v3: collection, namespace, path } = KINDS[noun];
  const ask = async ({ v3, v4 }: Prism): Promise<boolean> =>
    !(await (api === "v3"
      ? v3.find({ noun, kind: noun, path: collection }, id)
      : v4.find({ noun, namespace, path }, id)));
  return prism.lookUp(id, (own) => ask(own.afresh(AbortSignal.timeout(PATIENCE_MS))).catch(() => false));
}
