import { z } from "zod";
import { etagOf } from "./api/collection.ts";
import { notFound, unsupported } from "./api/errors.ts";
import type { Router } from "./api/router.ts";
import { GIB, MIB } from "./api/shapes.ts";
import { serveV3 } from "./api/v3.ts";
import { page } from "./api/v4.ts";
import { CLUSTERMGMT, showAddress } from "./clusters.ts";
import { enforceSoon } from "./policies/placement.ts";
import type { Prism } from "./prism.ts";
import type { Host } from "./rows.ts";

const HARDWARE = { cpuModel: "Simulated CPU", sockets: 2, cores: 32, hertz: 2_500_000_000, memoryBytes: 512 * GIB };
const FILTERABLE = ["hostName", "hostType", "nodeStatus", "cluster/name", "cluster/uuid", "hypervisor/type"];

const hostSpec = z.strictObject({ name: z.string().optional(), resources: z.looseObject({}) });

export function serveHosts(api: Router, prism: Prism): void {
  const { hosts, clusters } = prism;
  const show = (host: Host) => showV4(prism, host);

  api.v4("GET", "clustermgmt/config/hosts", (call) => page(call, hosts.all().map(show), FILTERABLE));
  api.v4("GET", "clustermgmt/config/clusters/:cluster/hosts", (call) => {
    const cluster = clusters.find(call.param("cluster"));
    return page(call, hosts.where("clusterId", cluster.id).map(show), FILTERABLE);
  });
  api.v4("GET", "clustermgmt/config/clusters/:cluster/hosts/:id", (call) => {
    const cluster = clusters.find(call.param("cluster"));
    const host = hosts.find(call.param("id"));
    if (host.clusterId !== cluster.id) throw notFound(`The host ${host.id} of the cluster ${cluster.name}`);
    return { data: show(host), etag: etagOf(host) };
  });

  // No v4 call puts a category on a host.
  serveV3(api, prism, {
    path: "hosts",
    rows: hosts,
    show: (host) => showV3(prism, host),
    update(intent, host) {
      const { name = host.name } = intent.spec(hostSpec);
      if (name !== host.name) throw unsupported("renaming a host");
      return () => {
        hosts.change(host, { categoryIds: intent.row.categoryIds });
        enforceSoon(prism);
      };
    },
  });
}

function showV4(prism: Prism, host: Host): object {
  const cluster = prism.clusters.find(host.clusterId);
  return {
    $objectType: `${CLUSTERMGMT}.Host`,
    extId: host.id,
    hostName: host.name,
    hostType: "HYPER_CONVERGED",
    nodeStatus: "NORMAL",
    maintenanceState: "normal",
    cluster: { $objectType: `${CLUSTERMGMT}.ClusterReference`, uuid: cluster.id, name: cluster.name },
    controllerVm: {
      $objectType: `${CLUSTERMGMT}.ControllerVmReference`,
      externalAddress: showAddress(host.controllerAddress),
    },
    hypervisor: {
      $objectType: `${CLUSTERMGMT}.HypervisorReference`,
      type: "AHV",
      fullName: "AHV",
      externalAddress: showAddress(host.address),
      numberOfVms: prism.vms.count("hostId", host.id),
      state: host.isUp ? "ACROPOLIS_NORMAL" : "HA_FAILOVER_SOURCE",
      acropolisConnectionState: host.isUp ? "CONNECTED" : "DISCONNECTED",
    },
    cpuModel: HARDWARE.cpuModel,
    numberOfCpuSockets: HARDWARE.sockets,
    numberOfCpuCores: HARDWARE.cores,
    cpuFrequencyHz: HARDWARE.hertz,
    cpuCapacityHz: HARDWARE.hertz * HARDWARE.cores,
    memorySizeBytes: HARDWARE.memoryBytes,
  };
}

function showV3(prism: Prism, host: Host): { spec: object; status: object } {
  const controller_vm = { ip: host.controllerAddress };
  const resources = {
    controller_vm,
    host_type: "HYPER_CONVERGED",
    hypervisor: { ip: host.address, hypervisor_full_name: "AHV", num_vms: prism.vms.count("hostId", host.id) },
    cpu_model: HARDWARE.cpuModel,
    num_cpu_sockets: HARDWARE.sockets,
    num_cpu_cores: HARDWARE.cores,
    cpu_capacity_hz: HARDWARE.hertz * HARDWARE.cores,
    memory_capacity_mib: HARDWARE.memoryBytes / MIB,
  };
  return {
    spec: { name: host.name, resources: { controller_vm } },
    status: { name: host.name, cluster_reference: { kind: "cluster", uuid: host.clusterId }, resources },
  };
}
