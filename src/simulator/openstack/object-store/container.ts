import { accepted, created, noContent, type Reply } from "../api/call.ts";
import { ApiError, badRequest, fail } from "../api/errors.ts";
import { isTrue } from "../api/values.ts";
import { listedTime, listing, type Row } from "./listing.ts";
import { byBytes, type Container, current, type Stored, type SwiftObject, usageOf } from "./state.ts";
import { pathIn, refusal, type Visit, withMetadata } from "./wire.ts";

const POLICY = "Policy-0";
const OWNERS_ONLY = /^x-container-(read|write|sync-to|sync-key|meta-temp-url-key(-2)?)$/;

export function serveContainer(visit: Visit, name: string): Reply {
  const { request, account } = visit;
  if (request.method === "PUT") return put(visit, name);
  const container = account.containers.get(name) ?? fail(refusal(404));
  if (request.method === "POST") {
    container.headers = configured(container.headers, request.headers);
    return noContent();
  }
  if (request.method !== "DELETE") return show(visit, container);

  const hasVersions = [...container.objects.values()].flat().some(({ versionId }) => versionId !== "null");
  if (hasVersions) throw new ApiError(409, "Delete all versions before deleting container.");
  if (usageOf(container).count > 0) throw refusal(409);
  account.containers.delete(name);
  return noContent();
}

function put({ request, account, swift }: Visit, name: string): Reply {
  const length = Buffer.byteLength(name);
  if (length > 256) throw badRequest(`Container name length of ${length} longer than 256`);
  const policy = request.headers.get("X-Storage-Policy");
  if (policy && policy.toLowerCase() !== POLICY.toLowerCase()) throw badRequest(`Invalid X-Storage-Policy '${policy}'`);

  const existing = account.containers.get(name);
  const container: Container = existing ?? { timestamp: swift.timestamp(), headers: {}, objects: new Map() };
  container.headers = configured(container.headers, request.headers);
  account.containers.set(name, container);
  return existing ? accepted() : created();
}

function show(visit: Visit, container: Container): Reply {
  const { count, bytes } = usageOf(container);
  const headers = {
    ...Object.fromEntries(Object.entries(container.headers).filter(([key]) => visit.isOwner || !OWNERS_ONLY.test(key))),
    "x-timestamp": container.timestamp,
    "x-storage-policy": POLICY,
    "x-container-object-count": String(count),
    "x-container-bytes-used": String(bytes),
  };
  const rowsOf = (name: string): Row[] => {
    const object = current(container, name);
    if (!visit.query.has("versions")) return object ? [rowOf(name, object)] : [];
    return (container.objects.get(name) ?? []).map((version, index) => ({
      ...rowOf(name, version),
      version_id: version.versionId,
      is_latest: index === 0,
    }));
  };
  return listing(visit, headers, () => [...container.objects.keys()].sort(byBytes).flatMap(rowsOf));
}

function rowOf(name: string, { data, headers, timestamp }: SwiftObject): Row {
  const last_modified = listedTime(timestamp);
  return { name, bytes: data.size, hash: data.md5, content_type: headers["content-type"], last_modified };
}

/** A container's headers after a PUT or a POST. */
function configured(before: Stored, headers: Headers): Stored {
  const after = { ...before };
  for (const setting of ["read", "write", "sync-to", "sync-key"]) {
    const value = headers.has(`x-remove-container-${setting}`) ? "" : headers.get(`x-container-${setting}`);
    if (value !== null) after[`x-container-${setting}`] = setting.startsWith("sync") ? value : cleanAcl(setting, value);
  }
  const target = headers.get("X-Container-Sync-To");
  if (target?.startsWith("//")) throw badRequest(`No realm key for '${target.split("/")[2]}'`);
  return withMetadata({ ...after, ...versioning(before, headers) }, headers, "container");
}

function versioning(before: Stored, headers: Headers): Stored {
  const enabled = headers.get("X-Versions-Enabled");
  if (enabled !== null) {
    const refuse = (why: string) => badRequest(`Cannot enable object versioning on a container ${why}.`);
    if (before["x-container-sync-to"]) throw refuse("configured as source of container syncing");
    if (before["x-versions-location"] || before["x-history-location"]) {
      throw refuse("that is already using the legacy versioned writes feature");
    }
    return { "x-versions-enabled": isTrue(enabled) ? "True" : "False" };
  }
  const [versions, history] = [headers.get("X-Versions-Location"), headers.get("X-History-Location")];
  if (versions && history) throw badRequest("Only one of x-versions-location or x-history-location may be specified");
  if (pathIn(versions || history || "")[1]) throw new ApiError(412, "Container name cannot contain slashes");
  const isRemoved = headers.has("X-Remove-Versions-Location") || headers.has("X-Remove-History-Location");
  if (versions === null && history === null && !isRemoved) return {};
  return { "x-versions-location": versions ?? "", "x-history-location": history ?? "" };
}

function cleanAcl(kind: string, acl: string): string {
  const rules = acl.split(",").map((rule) => rule.trim());
  const cleaned = rules.filter(Boolean).map((rule) => {
    const [designator = "", ...rest] = rule.split(":").map((part) => part.trim());
    if (!designator.startsWith(".") || rest.length === 0) return rule;
    if (![".r", ".ref", ".referer", ".referrer"].includes(designator)) {
      throw badRequest(`Unknown designator '${designator}' in ACL: '${rule}'`);
    }
    if (kind === "write") throw badRequest(`Referrers not allowed in write ACL: '${rule}'`);
    return `.r:${rest.join(":").replace(/^(-?)\*(?=.)/, "$1")}`;
  });
  return cleaned.join(",");
}
