// How a write or a deletion treats what was there, under each kind of versioning.
import { type Container, current, NO_DATA, namesIn, type SwiftObject } from "./state.ts";
import { pathIn, refusal, type Visit } from "./wire.ts";

type Content = Pick<SwiftObject, "data" | "headers" | "isDeleteMarker">;

const MARKER: Content = {
  data: NO_DATA,
  headers: { "content-type": "application/x-deleted;swift_versions_deleted=1" },
};

export function store(visit: Visit, container: Container, name: string, content: Content): SwiftObject {
  const archive = archiveOf(visit, container);
  if (archive) archiveCurrent(visit, container, archive, name);
  return add(visit, container, name, content);
}

/** Returns whether there was anything to delete. */
export function remove(visit: Visit, container: Container, name: string): boolean {
  const versionId = visit.query.get("version-id");
  if (versionId) return drop(container, name, versionId);
  if (isVersioned(container)) return Boolean(add(visit, container, name, { ...MARKER, isDeleteMarker: true }));

  const existed = current(container, name) !== undefined;
  const archive = archiveOf(visit, container);
  if (archive && container.headers["x-history-location"]) {
    archiveCurrent(visit, container, archive, name);
    add(visit, archive, archivePrefix(name) + visit.swift.timestamp(), MARKER);
  } else if (archive) {
    const newest = namesIn(archive, archivePrefix(name)).at(-1) ?? "";
    const previous = current(archive, newest);
    if (previous) return Boolean(add(visit, container, name, previous)) && drop(archive, newest, previous.versionId);
  }
  drop(container, name, "null");
  return existed;
}

function isVersioned(container: Container): boolean {
  return container.headers["x-versions-enabled"] === "True";
}

function add({ swift }: Visit, container: Container, name: string, content: Content): SwiftObject {
  const timestamp = swift.timestamp();
  const object = { ...content, timestamp, versionId: isVersioned(container) ? timestamp : "null" };
  const older = (container.objects.get(name) ?? []).flatMap((version) => {
    if (version.versionId !== "null") return [version];
    return isVersioned(container) ? [{ ...version, versionId: version.timestamp }] : [];
  });
  container.objects.set(name, [object, ...older]);
  return object;
}

function drop(container: Container, name: string, versionId: string): boolean {
  const versions = container.objects.get(name) ?? [];
  const rest = versions.filter((version) => version.versionId !== versionId);
  // An older version does not take the place of the current one.
  const left = rest[0] === versions[0] ? rest : rest.map((version) => ({ ...version, isRetired: true }));
  if (left.length > 0) container.objects.set(name, left);
  else container.objects.delete(name);
  return rest.length < versions.length;
}

function archiveOf({ account }: Visit, { headers }: Container): Container | undefined {
  const location = headers["x-versions-location"] ?? headers["x-history-location"];
  if (!location) return undefined;
  const archive = account.containers.get(pathIn(location)[0]);
  if (!archive) throw refusal(412);
  return archive;
}

function archivePrefix(name: string): string {
  return `${Buffer.byteLength(name).toString(16).padStart(3, "0")}${name}/`;
}

function archiveCurrent(visit: Visit, container: Container, archive: Container, name: string): void {
  const object = current(container, name);
  if (object) add(visit, archive, archivePrefix(name) + object.timestamp, object);
}
