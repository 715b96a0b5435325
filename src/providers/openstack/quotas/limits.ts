import type { Path } from "../../../sdk/index.ts";
import type { Cloud, Kind } from "../client/index.ts";
import type { Inquiry } from "../foresight/inquiry.ts";
import type { Obstacle } from "../foresight/obstacles.ts";

/** Nova's or Cinder's limits by project. */
export function quotaSetsOf(service: "compute" | "block-storage"): Kind<Readonly<Record<string, unknown>>> {
  return { service, noun: "quota set", path: ["os-quota-sets"], singular: "quota_set", plural: "quota_sets" };
}

export async function ownProject(cloud: Cloud): Promise<string> {
  const { project } = await cloud.identity();
  if (!project) throw new Error("The login has no project.");
  return project.id;
}

/** What one object takes of one quota. */
export interface Demand {
  /** The quota's name in the API. */
  readonly quota: string;
  readonly amount: number;
  readonly unit: string;
}

/** Finds the demands that even an empty project could not meet. Usage is no guide, since the apply may free some. */
export async function quotaObstacles(
  inquiry: Inquiry,
  service: "compute" | "block-storage",
  { path, what }: { readonly path: Path; readonly what: string },
  demands: readonly Demand[],
): Promise<Obstacle[]> {
  const kind = quotaSetsOf(service);
  const answer = await inquiry.ask(kind, "limits", async (cloud) => {
    const project = await ownProject(cloud);
    return { project, limits: await cloud.get(kind, project) };
  });
  if (!answer || inquiry.isAnnounced(kind, answer.project)) return [];
  const sentences = demands.flatMap(({ quota, amount, unit }) => {
    const limit = answer.limits[quota];
    const isOver = typeof limit === "number" && limit >= 0 && amount > limit;
    return isOver ? `${what} needs ${amount} ${unit}, but the project's whole ${quota} quota is ${limit}.` : [];
  });
  return sentences.length > 0 ? [{ path, text: sentences.join(" ") }] : [];
}
