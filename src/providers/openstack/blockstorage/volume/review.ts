import { type Path, type Review, UNKNOWN } from "../../../../sdk/index.ts";
import { isUuid } from "../../checks.ts";
import type { Cloud } from "../../client/index.ts";
import { Inquiry } from "../../foresight/inquiry.ts";
import { imageObstacles, isGiven, type Obstacle, unlessOne, warnOfObstacles } from "../../foresight/obstacles.ts";
import { quotaObstacles } from "../../quotas/limits.ts";
import { volumeTypes } from "../api.ts";
import type { VolumeSchema } from "./schema.ts";

export async function reviewVolume(cloud: Cloud, review: Review<VolumeSchema>): Promise<void> {
  const { config, prior, changes, isReplaced, signal, warn } = review;
  if ("region" in config && config.region === UNKNOWN) return;
  const inquiry = new Inquiry(cloud, signal);
  const isNew = !prior || isReplaced();
  const obstacles = await Promise.all([
    isNew ? sourceObstacles(inquiry, config.image_id) : [],
    isNew || changes("volume_type") ? typeObstacles(inquiry, ["volume_type"], config.volume_type) : [],
    isNew || changes("size") ? sizeObstacles(inquiry, ["size"], config.size, config.volume_type) : [],
  ]);
  warnOfObstacles(obstacles.flat(), { noun: "volume", isReplaced: isReplaced(), warn });
}

/** Cinder also takes an image's name, or a URL that ends in its id. */
async function sourceObstacles(inquiry: Inquiry, image: unknown): Promise<Obstacle[]> {
  if (!isGiven(image)) return [];
  const id = image.slice(image.lastIndexOf("/") + 1);
  const path = ["image_id"];
  return imageObstacles(inquiry, isUuid(id) ? { path, by: "id", value: id } : { path, by: "name", value: image });
}

export async function typeObstacles(inquiry: Inquiry, path: Path, type: unknown): Promise<Obstacle[]> {
  if (!isGiven(type) || inquiry.isAnnounced(volumeTypes, type)) return [];
  // Without this filter an administrator sees only the public types.
  const all = await inquiry.ask(volumeTypes, "all", (cloud) =>
    cloud.list(volumeTypes, { query: { is_public: "None" } }),
  );
  // Cinder's database may ignore case.
  const found = all?.filter(({ id, name }) => [id, name].some((text) => text?.toLowerCase() === type.toLowerCase()));
  return unlessOne(volumeTypes, { path, by: "name or id", value: type }, found?.slice(0, 1));
}

export async function sizeObstacles(inquiry: Inquiry, path: Path, size: unknown, type: unknown): Promise<Obstacle[]> {
  if (typeof size !== "number") return [];
  const quotas = ["per_volume_gigabytes", "gigabytes", ...(isGiven(type) ? [`gigabytes_${type}`] : [])];
  const demands = quotas.map((quota) => ({ quota, amount: size, unit: "GiB" }));
  return quotaObstacles(inquiry, "block-storage", { path, what: "The volume" }, demands);
}
