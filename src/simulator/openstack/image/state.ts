import { Table } from "../../core/table.ts";
import { type Caller, owns } from "../api/call.ts";
import { fail, forbidden, notFound } from "../api/errors.ts";
import { timestamp } from "../api/values.ts";
import type { Region } from "../region.ts";

export type Image = Readonly<{
  id: string;
  name: string | null;
  status: "queued" | "saving" | "importing" | "active";
  owner: string | null;
  visibility: string;
  protected: boolean;
  os_hidden: boolean;
  disk_format: string | null;
  container_format: string | null;
  min_disk: number;
  min_ram: number;
  tags: readonly string[];
  size: number | null;
  virtual_size: number | null;
  checksum: string | null;
  os_hash_algo: string | null;
  os_hash_value: string | null;
  created_at: string;
  updated_at: string;
  /** On the wire these sit beside the other fields. */
  properties: Readonly<Record<string, string>>;
}>;

/** A project with which an image is shared. */
export type Member = Readonly<{
  /** The image's id and the project's, joined by a slash. */
  id: string;
  image_id: string;
  member_id: string;
  status: string;
  created_at: string;
  updated_at: string;
}>;

/** The one store that holds, or would hold, image data. */
export const STORE: string = "file";

/** One region's images. */
export class Glance {
  readonly region: Region;
  readonly images: Table<Image> = new Table();
  readonly members: Table<Member> = new Table();
  /** Glance keeps the rows of deleted images, so an id can never be used again. */
  readonly usedIds: Set<string> = new Set();

  constructor(region: Region) {
    this.region = region;
  }

  visible(id: string, caller: Caller): Image | undefined {
    const image = this.images.get(id);
    if (!image || owns(caller, image.owner) || ["public", "community"].includes(image.visibility)) return image;
    return this.membership(image, caller) && image;
  }

  /** Whatever its status, it lets the project read and use the image. */
  membership({ id, visibility }: Image, { projectId }: Caller): Member | undefined {
    return visibility === "shared" ? this.members.get(`${id}/${projectId}`) : undefined;
  }

  find(id: string, caller: Caller): Image {
    return this.visible(id, caller) ?? fail(notFound(`No image found with ID ${id}`));
  }

  findToChange(id: string, caller: Caller, action: string): Image {
    const image = this.find(id, caller);
    return owns(caller, image.owner) ? image : fail(notAuthorized(action));
  }

  change(image: Image, changes: Partial<Image>): Image {
    return this.images.update(image, { ...changes, updated_at: timestamp() });
  }
}

export function notAuthorized(action: string): Error {
  return forbidden(`You are not authorized to complete ${action} action.`);
}

export function blankImage(id: string, owner: string): Image {
  return {
    id,
    name: null,
    status: "queued",
    owner,
    visibility: "shared",
    protected: false,
    os_hidden: false,
    disk_format: null,
    container_format: null,
    min_disk: 0,
    min_ram: 0,
    tags: [],
    size: null,
    virtual_size: null,
    checksum: null,
    os_hash_algo: null,
    os_hash_value: null,
    created_at: timestamp(),
    updated_at: timestamp(),
    properties: {},
  };
}

export function imageView({ properties, ...fields }: Image): Record<string, unknown> {
  const self = `/v2/images/${fields.id}`;
  return {
    ...properties,
    ...fields,
    self,
    file: `${self}/file`,
    schema: "/v2/schemas/image",
    ...(fields.status === "active" && { stores: STORE }),
  };
}

/** The gibibytes that a disk needs to hold the image's data. */
export function imageGigabytes(image: Image): number {
  return Math.ceil((image.virtual_size ?? image.size ?? 0) / 2 ** 30);
}
