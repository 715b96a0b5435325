import { type Handler, ok, type Routes, under } from "../api/call.ts";
import { badRequest, fail, faultBody } from "../api/errors.ts";
import { quotaSetRoutes } from "../api/quota-sets.ts";
import type { Service } from "../api/service.ts";
import { ZONE } from "../region.ts";
import { attachmentRoutes } from "./host-actions.ts";
import { metadataRoutes } from "./metadata.ts";
import { qosRoutes } from "./qos.ts";
import { snapshotRoutes } from "./snapshot.ts";
import type { Cinder } from "./state.ts";
import { typeAccessRoutes } from "./type-access.ts";
import { volumeRoutes } from "./volume.ts";
import { volumeTypeRoutes } from "./volume-type.ts";

export function volumeService(cinder: Cinder): Service {
  const max = cinder.region.settings.maxMicroversion.volume;
  const version = {
    id: "v3.0",
    status: "CURRENT",
    version: String(max),
    min_version: "3.0",
    updated: "2023-08-31T00:00:00Z",
    links: [{ rel: "self", href: `${cinder.region.url}/volume/v3/` }],
    "media-types": [{ base: "application/json", type: "application/vnd.openstack.volume+json;version=3" }],
  };
  const routes: Routes = {
    ...volumeRoutes(cinder),
    ...attachmentRoutes(cinder),
    ...metadataRoutes(cinder),
    ...snapshotRoutes(cinder),
    ...volumeTypeRoutes(cinder),
    ...typeAccessRoutes(cinder),
    ...qosRoutes(cinder),
    ...quotaSetRoutes({
      quotas: cinder.quotas,
      policy: "volume_extension:quotas",
      resetStatus: 200,
      usage: (projectId) => cinder.usage(projectId),
    }),
    "GET /os-availability-zone": () =>
      ok({ availabilityZoneInfo: [{ zoneName: ZONE, zoneState: { available: true } }] }),
    "GET /limits": ({ caller }) => ok({ limits: { rate: [], absolute: limits(cinder, caller.projectId) } }),
  };
  return {
    name: "volume",
    catalog: { type: "volumev3", name: "cinder", path: "/v3/{project_id}" },
    microversions: { min: "3.0", max },
    openRoutes: {
      "GET /": () => ({ status: 300, body: { versions: [version] } }),
      "GET /v3": () => ok({ versions: [version] }),
    },
    routes: { ...under("/v3", routes), ...under("/v3/:project{[0-9a-f]+}", inOwnProject(routes)) },
    malformedBody: "Malformed request body",
    errorReply: (error) => ({ status: error.status, body: faultBody(error) }),
  };
}

/** The project in a URL is optional, but must be the token's. */
function inOwnProject(routes: Routes): Routes {
  const guard =
    (handler: Handler): Handler =>
    (call) =>
      call.param("project") === call.caller.projectId ? handler(call) : fail(badRequest("Malformed request url"));
  return Object.fromEntries(Object.entries(routes).map(([route, handler]) => [route, guard(handler)]));
}

function limits(cinder: Cinder, projectId: string): object {
  const [quota, usage] = [cinder.quotas.of(projectId), cinder.usage(projectId)];
  return {
    maxTotalVolumes: quota.volumes,
    maxTotalSnapshots: quota.snapshots,
    maxTotalVolumeGigabytes: quota.gigabytes,
    maxTotalBackups: quota.backups,
    maxTotalBackupGigabytes: quota.backup_gigabytes,
    totalVolumesUsed: usage.volumes,
    totalGigabytesUsed: usage.gigabytes,
    totalSnapshotsUsed: usage.snapshots,
    totalBackupsUsed: 0,
    totalBackupGigabytesUsed: 0,
  };
}
