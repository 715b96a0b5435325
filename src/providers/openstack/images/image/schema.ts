import { bool, int, map, set, string } from "../../../../sdk/index.ts";
import { atLeast, isUuid } from "../../checks.ts";
import { writeOnlyForm } from "../../write-only.ts";
import { isReserved } from "../api.ts";

function hasOnlyUserKeys(properties: Record<string, string>): string | undefined {
  const key = Object.keys(properties).find(isReserved);
  return key && `cannot set ${JSON.stringify(key)}, which Glance reserves`;
}

/** What Glance says of any image. */
export const facts = {
  checksum: string("The MD5 of the data.").computed(),
  size_bytes: int("The size of the data.").computed().wire("size"),
  created_at: string("When the image was created.").computed(),
  updated_at: string("When it last changed.").computed(),
  file: string("The API path of the data.").computed(),
  schema: string("The API path of the image's JSON schema.").computed(),
  metadata: map(string(), "A field that current versions of Glance leave empty; see `properties`.").computed().local(),
};

export const schema = {
  name: string("A name, which need not be unique.").required(),
  image_id: string("The id to give the image.")
    .optional()
    .computed()
    .replaces()
    .wire("id")
    .check((text) => (isUuid(text) ? undefined : "must be a UUID")),
  container_format: string("Such as `bare` or `ova`.").required().replaces(),
  disk_format: string("Such as `qcow2`, `raw` or `iso`.").required().replaces(),
  min_disk_gb: int("The smallest disk that can boot it.").default(0).wire("min_disk").check(atLeast(0)),
  min_ram_mb: int("The least memory that can boot it.").default(0).wire("min_ram").check(atLeast(0)),
  visibility: string("Who can use it.").default("private").oneOf("private", "shared", "community", "public"),
  hidden: bool("Whether lists leave it out.").default(false).wire("os_hidden"),
  protected: bool("Whether Glance refuses to delete it.").default(false),
  tags: set(string(), "All its tags.").optional(),
  properties: map(string(), "Keys and values, such as `os_distro`. Leaving it out keeps what is there.")
    .optional()
    .computed()
    .local()
    .check(hasOnlyUserKeys),

  local_file_path: string("A file to upload.").optional().replaces().unreadable().local(),
  image_source_url: string("A URL to download from.").optional().replaces().unreadable().local(),
  image_source_username: string("The user name for that URL.").optional().unreadable().local(),
  image_source_password: string("The password for that URL.").optional().sensitive().unreadable().local(),
  // It has no version: only a create uses it, and a new password is no reason to replace an image.
  image_source_password_wo: writeOnlyForm("image_source_password"),
  image_cache_path: string(
    "The folder that holds a download until it is uploaded; `~/.terraform/image_cache` unless set. Nothing is kept there.",
  )
    .optional()
    .computed()
    .unreadable()
    .local(),
  decompress: bool("Whether to unpack gzip, or, with the program of that name on PATH, `bzip2`, `xz` or `zstd`.")
    .optional()
    .replaces()
    .unreadable()
    .local(),
  verify_checksum: bool("Whether to compare Glance's checksum with that of what was sent. True unless set.")
    .optional()
    .unreadable()
    .local(),
  web_download: bool("Whether Glance itself fetches `image_source_url`.").optional().unreadable().local(),

  owner: string("The owning project.").computed(),
  status: string("Such as `active`.").computed(),
  ...facts,
};

export type ImageSchema = typeof schema;
