import { bool, int, string } from "../../../../sdk/index.ts";
import { atLeast } from "../../checks.ts";
import { splitPath } from "../api.ts";
import { fitsHeader, isContainerName, isObjectName } from "../checks.ts";
import { metadata } from "../metadata.ts";

const header = (description: string) =>
  string(description)
    .optional()
    .computed()
    .check(fitsHeader)
    .comparedAs((text) => text.trim());

export const schema = {
  container_name: string("The container.").required().replaces().check(isContainerName),
  name: string("A name that is unique in the container. It may hold slashes.")
    .required()
    .replaces()
    .check(isObjectName),
  content: string("The data, as text.").optional().unreadable(),
  source: string("A file to upload. Set `etag` too, to have a change of its data noticed.").optional().unreadable(),
  copy_from: string("An object to copy, as `container/name`.").optional().unreadable().check(isSourcePath),
  object_manifest: string("Makes the object the join of all whose paths start with this `container/prefix`.")
    .optional()
    .computed()
    .check((path) => (path === "" || /^[^/]+\/./.test(path) ? undefined : "must have the form container/prefix")),
  etag: string("The data's MD5, as `filemd5` gives it. If Swift has another, the data is uploaded again.")
    .optional()
    .computed()
    .comparedAs(bareEtag),
  content_type: header("The media type. Swift guesses it from the name, unless set."),
  detect_content_type: bool("Whether each upload or copy has its type guessed anew, if `content_type` is not set.")
    .default(false)
    .unreadable(),
  content_disposition: header("The `Content-Disposition` header of downloads."),
  content_encoding: header("The `Content-Encoding` header of downloads."),
  delete_at: string("When Swift deletes the object, in RFC 3339 form.")
    .optional()
    .computed()
    .check(isTime)
    .comparedAs((time) => String(secondsOf(time))),
  delete_after: int("After how many seconds Swift deletes the object, from each upload or change of this value.")
    .optional()
    .unreadable()
    .check(atLeast(0)),
  metadata,
  content_length: int("The size in bytes.").computed(),
  last_modified: string("When the object last changed.").computed(),
  date: string("When the object was read after its last apply or import.").computed(),
  trans_id: string("Swift's id for that read.").computed(),
};

export type ObjectSchema = typeof schema;

/** Swift quotes the ETag of a large object, and of any object if it is set up to. */
export function bareEtag(etag: string): string {
  return etag.replaceAll('"', "").toLowerCase();
}

export function secondsOf(time: string): number {
  return Math.floor(Date.parse(time) / 1000);
}

/** The container and name in `copy_from`, which may start with a slash. */
export function sourceOf(path: string): [container: string, object: string] {
  return splitPath(path.replace(/^\//, ""));
}

function isSourcePath(path: string): string | undefined {
  return path === "" || sourceOf(path).every(Boolean) ? undefined : "must have the form container/name";
}

function isTime(time: string): string | undefined {
  const [, day] = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/.exec(time) ?? [];
  // JavaScript reads 30 February as a day in March.
  const isReal = day && !Number.isNaN(secondsOf(time)) && new Date(day).toISOString().startsWith(day);
  return time === "" || isReal ? undefined : "must be a time such as 2030-01-31T12:00:00Z";
}
