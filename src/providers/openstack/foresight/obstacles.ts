// What would make an apply fail, as far as a plan can tell.
import type { Path, Review, Schema } from "../../../sdk/index.ts";
import type { Kind } from "../client/index.ts";
import { exactName, findImage, images } from "../images/api.ts";
import type { Inquiry } from "./inquiry.ts";

export interface Obstacle {
  readonly path: Path;
  /** Whole sentences. */
  readonly text: string;
}

interface Subject {
  readonly noun: string;
  readonly isReplaced: boolean;
  readonly warn: Review<Schema>["warn"];
}

/** The engine folds warnings with one summary into the first, so those that cost an object have their own. */
export function warnOfObstacles(obstacles: readonly Obstacle[], { noun, isReplaced, warn }: Subject): void {
  for (const { path, text } of obstacles) {
    if (isReplaced) {
      warn(
        `The ${noun} would be destroyed, and its replacement is likely to fail`,
        `${text} Without create_before_destroy, the old ${noun} is destroyed before the cloud refuses the new one.\n\n` +
          "If ignore_changes covers this argument, the replacement gets the configured value, which has not been checked.",
        path,
      );
    } else {
      warn(`The apply is likely to fail for this ${noun}`, text, path);
    }
  }
}

/** How an argument refers to an object. */
export interface Reference {
  readonly path: Path;
  readonly by: "id" | "name" | "name or id";
  readonly value: string;
}

/** `found` is what matches the reference, or `undefined` if the cloud will not say. */
export function unlessOne(
  { noun }: Kind<unknown>,
  { path, by, value }: Reference,
  found: readonly { readonly id: string }[] | undefined,
): Obstacle[] {
  if (!found || found.length === 1) return [];
  const criteria = `the ${by} ${JSON.stringify(value)}`;
  if (found.length === 0) return [{ path, text: `This project sees no ${noun} with ${criteria}.` }];
  return [{ path, text: `${found.length} ${noun}s have ${criteria}. Give the id of one.` }];
}

export async function imageObstacles(inquiry: Inquiry, reference: Reference): Promise<Obstacle[]> {
  const { by, value } = reference;
  if (inquiry.isAnnounced(images, value)) return [];
  const found = await inquiry.ask(images, `${by} ${value}`, async (cloud) => {
    if (by === "id") return [await findImage(cloud, value)].filter((image) => image !== undefined);
    const listed = await cloud.list(images, { query: { name: exactName(value) } });
    return listed.filter(({ name }) => name === value);
  });
  return unlessOne(images, reference, found);
}

/** Whether an argument is set and known. */
export function isGiven(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}
