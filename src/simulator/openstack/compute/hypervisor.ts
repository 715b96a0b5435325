import { type Call, ok, type Reply, type Routes, requireAdmin } from "../api/call.ts";
import { fixedUuid } from "../api/values.ts";
import { HOST_SIZE } from "./scheduler.ts";
import { HOSTS, type Nova } from "./state.ts";

export function hypervisorRoutes(nova: Nova): Routes {
  function summary({ version }: Call, host: string): { id: string | number } & Record<string, unknown> {
    const id = version.atLeast("2.53") ? fixedUuid(nova.region.name, host) : HOSTS.indexOf(host) + 1;
    return { id, hypervisor_hostname: host, state: "up", status: "enabled" };
  }

  function detail(call: Call, host: string): object {
    const brief = summary(call, host);
    return {
      ...brief,
      hypervisor_type: "fake",
      hypervisor_version: 1000,
      host_ip: "127.0.0.1",
      service: { id: brief.id, host, disabled_reason: null },
      ...call.version.before("2.88", {
        vcpus: HOST_SIZE.vcpus,
        memory_mb: HOST_SIZE.ram,
        local_gb: HOST_SIZE.disk,
        running_vms: nova.servers.count("host", host),
      }),
    };
  }

  function list(call: Call, rule: string, view: typeof detail): Reply {
    requireAdmin(call.caller, `os_compute_api:os-hypervisors:${rule}`);
    return ok({ hypervisors: HOSTS.map((host) => view(call, host)) });
  }

  return {
    "GET /os-hypervisors": (call) => list(call, "list", summary),
    "GET /os-hypervisors/detail": (call) => list(call, "list-detail", detail),
  };
}
