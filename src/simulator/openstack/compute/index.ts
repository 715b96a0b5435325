import { type Call, ok, requireAdmin, under } from "../api/call.ts";
import { faultBody } from "../api/errors.ts";
import { quotaSetRoutes } from "../api/quota-sets.ts";
import type { Service } from "../api/service.ts";
import { ZONE } from "../region.ts";
import { aggregateRoutes } from "./aggregate.ts";
import { flavorRoutes, seedFlavors } from "./flavor.ts";
import { flavorAccessRoutes } from "./flavor-access.ts";
import { hypervisorRoutes } from "./hypervisor.ts";
import { keyPairRoutes } from "./key-pair.ts";
import { historyRoutes } from "./server/history.ts";
import { serverRoutes } from "./server/index.ts";
import { interfaceRoutes } from "./server/interfaces.ts";
import { metadataRoutes } from "./server/metadata.ts";
import { tagRoutes } from "./server/tags.ts";
import { volumeAttachmentRoutes } from "./server/volume-attachments.ts";
import { serverGroupRoutes } from "./server-group.ts";
import { HOSTS, type Nova } from "./state.ts";

export function computeService(nova: Nova): Service {
  seedFlavors(nova);
  const max = nova.region.settings.maxMicroversion.compute;
  const version = {
    id: "v2.1",
    status: "CURRENT",
    version: String(max),
    min_version: "2.1",
    updated: "2013-07-23T11:33:21Z",
    links: [{ rel: "self", href: `${nova.region.url}/compute/v2.1/` }],
  };
  return {
    name: "compute",
    catalog: { type: "compute", name: "nova", path: "/v2.1" },
    microversions: { min: "2.1", max },
    openRoutes: { "GET /": () => ok({ versions: [version] }), "GET /v2.1": () => ok({ version }) },
    routes: under("/v2.1", {
      ...aggregateRoutes(nova),
      ...hypervisorRoutes(nova),
      ...flavorRoutes(nova),
      ...flavorAccessRoutes(nova),
      ...keyPairRoutes(nova),
      ...serverGroupRoutes(nova),
      ...serverRoutes(nova),
      ...under("/servers/:id/metadata", metadataRoutes(nova)),
      ...under("/servers/:id/tags", tagRoutes(nova)),
      ...under("/servers/:id/os-interface", interfaceRoutes(nova)),
      ...under("/servers/:id/os-volume_attachments", volumeAttachmentRoutes(nova)),
      ...under("/servers/:id/os-instance-actions", historyRoutes(nova)),
      ...quotaSetRoutes({
        quotas: nova.quotas,
        policy: "os_compute_api:os-quota-sets",
        resetStatus: 202,
        retired: {
          "2.36": ["fixed_ips", "floating_ips", "security_groups", "security_group_rules"],
          "2.57": ["injected_files", "injected_file_content_bytes", "injected_file_path_bytes"],
        },
        requireProject: (id) => nova.requireProject(id),
        usage: (projectId) => ({ ...nova.usage(projectId), server_groups: nova.groups.count("projectId", projectId) }),
      }),
      "GET /limits": (call) => ok({ limits: { rate: [], absolute: limits(nova, call) } }),
      "GET /os-availability-zone": () => ok(zones(null)),
      "GET /os-availability-zone/detail": ({ caller }) => {
        requireAdmin(caller, "os_compute_api:os-availability-zone:detail");
        const services = { "nova-compute": { available: true, active: true, updated_at: null } };
        return ok(zones(Object.fromEntries(HOSTS.map((host) => [host, services]))));
      },
    }),
    malformedBody: "Malformed request body",
    errorReply: (error) => ({ status: error.status, body: faultBody(error) }),
  };
}

function zones(hosts: object | null): object {
  return { availabilityZoneInfo: [{ zoneName: ZONE, zoneState: { available: true }, hosts }] };
}

function limits(nova: Nova, { caller, query, version }: Call): object {
  const projectId = query.get("tenant_id") ?? caller.projectId;
  if (query.has("tenant_id")) requireAdmin(caller, "os_compute_api:limits:other_project");
  const [quota, usage] = [nova.quotas.of(projectId), nova.usage(projectId)];
  return {
    maxTotalInstances: quota.instances,
    maxTotalCores: quota.cores,
    maxTotalRAMSize: quota.ram,
    maxServerMeta: quota.metadata_items,
    maxTotalKeypairs: quota.key_pairs,
    maxServerGroups: quota.server_groups,
    maxServerGroupMembers: quota.server_group_members,
    totalRAMUsed: usage.ram,
    totalCoresUsed: usage.cores,
    totalInstancesUsed: usage.instances,
    totalServerGroupsUsed: nova.groups.count("projectId", projectId),
    ...version.before("2.36", {
      maxTotalFloatingIps: quota.floating_ips,
      maxSecurityGroups: quota.security_groups,
      maxSecurityGroupRules: quota.security_group_rules,
      totalFloatingIpsUsed: 0,
      totalSecurityGroupsUsed: 0,
    }),
    ...version.before("2.39", { maxImageMeta: quota.metadata_items }),
    ...version.before("2.57", {
      maxPersonality: quota.injected_files,
      maxPersonalitySize: quota.injected_file_content_bytes,
    }),
  };
}
