// A member is one object in Glance with two sides: the owner offers the image, and the member answers.
import { type Field, string } from "../../../sdk/index.ts";
import type { Cloud, Kind } from "../client/index.ts";
import { splitPair } from "../grant.ts";
import { findImage, images } from "./api.ts";

export interface Member {
  readonly member_id: string;
  readonly status?: string;
}

export function membersOf(imageId: string): Kind<Member> {
  const path = [...images.path, imageId, "members"];
  return { service: "image", noun: "image member", path, plural: "members", idField: "member_id" };
}

export const status = (description: string): Field<string | null> =>
  string(description).oneOf("accepted", "rejected", "pending");

export const facts: Readonly<Record<"created_at" | "updated_at" | "schema", Field<string | null>>> = {
  created_at: string("When the image was offered.").computed(),
  updated_at: string("When the status was last set.").computed(),
  schema: string("The path of Glance's JSON schema for members.").computed(),
};

export function splitId(id: string): [string, string] {
  return splitPair(id, ["image_id", "member_id"]);
}

/** While an image's visibility is not `shared`, Glance keeps its members but says that they are not found. */
export async function findMember(cloud: Cloud, id: string): Promise<Member | "hidden" | undefined> {
  const [imageId, memberId] = splitId(id);
  const member = await cloud.find(membersOf(imageId), memberId);
  if (member) return member;
  const visibility = (await findImage(cloud, imageId))?.visibility ?? "shared";
  return visibility === "shared" ? undefined : "hidden";
}

export const WHILE_HIDDEN: string =
  "Glance cannot change it while the image's visibility is not shared. It holds again if the image is shared again.";

export function setStatus(cloud: Cloud, id: string, status: string | null): Promise<void> {
  const [imageId, memberId] = splitId(id);
  return cloud.update(membersOf(imageId), memberId, { status });
}
