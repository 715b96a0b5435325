import { blockSet, bool, string } from "../../../../sdk/index.ts";
import { writeOnlyForm, writeOnlyVersion } from "../../write-only.ts";
import { fitsHeader, isContainerName } from "../checks.ts";
import { metadata } from "../metadata.ts";

const header = (description: string) => string(description).optional().check(fitsHeader);
const fixed = (description: string) => header(description).computed().replaces().comparedAs(lowerCase);

export const schema = {
  name: string("A name that is unique in the account.").required().replaces().check(isContainerName),
  container_read: header("Who may read, such as `.r:*,.rlistings` or `PROJECT_ID:USER_ID`.").comparedAs(cleanAcl),
  container_write: header("Who may write, as `PROJECT_ID:USER_ID` with commas between.").comparedAs(cleanAcl),
  container_sync_to: header("The container to which objects are copied."),
  // Marked sensitive, it would break outputs of whole containers, and plan an update for anyone who switches back.
  container_sync_key: string("The secret that both ends of a synchronisation share. Wrap it in `sensitive()`.")
    .optional()
    .unreadable(),
  container_sync_key_wo: writeOnlyForm("container_sync_key").check(fitsHeader),
  container_sync_key_wo_version: writeOnlyVersion(
    "container_sync_key",
    "sends the key again, or removes it if there is none",
  ),
  content_type: header("Sent with the container's requests. Swift does not store it.").unreadable(),
  metadata,
  temp_url_key_wo: string("In place of `Temp-URL-Key` in `metadata`, and kept out of plans and state.")
    .optional()
    .writeOnly()
    .check(fitsHeader),
  temp_url_key_wo_version: writeOnlyVersion("temp_url_key", "sends the key again, or removes it if there is none"),
  versioning: bool("Whether overwritten and deleted objects are kept as versions.").default(false),
  versioning_legacy: blockSet("The older kind of versioning, which keeps versions in another container.", {
    type: string("`history` archives an object on deletion, and `versions` brings back the one before it.")
      .required()
      .check((type) => (/^(versions|history)$/i.test(type) ? undefined : 'must be "versions" or "history"'))
      .comparedAs(lowerCase),
    location: string("The container that holds the versions.").required().check(isContainerName),
  }).atMost(1),
  storage_policy: fixed("The storage policy. The cloud's default, unless set."),
  storage_class: fixed("The storage class of new objects. Only Ceph's gateway has them."),
  force_destroy: bool("Whether destroying the container deletes every object and version in it.").default(false),
};

export type ContainerSchema = typeof schema;

function lowerCase(text: string): string {
  return text.toLowerCase();
}

/** Swift drops blanks, and shortens a referrer's rule. */
function cleanAcl(acl: string): string {
  return acl
    .split(",")
    .map((rule) => rule.trim().replace(/^\.(?:r|ref|referr?er)\s*:\s*(-?)\s*(?:\*\s*(?=.))?/, ".r:$1"))
    .filter(Boolean)
    .join(",");
}
