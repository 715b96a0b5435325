import type { Router } from "./api/router.ts";
import { showIpv4 } from "./api/shapes.ts";
import { serveV3 } from "./api/v3.ts";
import { serveV4 } from "./api/v4.ts";
import type { Prism } from "./prism.ts";
import type { Cluster } from "./rows.ts";

export const CLUSTERMGMT: string = "clustermgmt.v4.config";

export function showAddress(value: string): object {
  return { $objectType: "common.v1.config.IPAddress", ipv4: showIpv4(value) };
}

export function serveClusters(api: Router, prism: Prism): void {
  const rows = prism.clusters;
  serveV4(api, prism, {
    path: "clustermgmt/config/clusters",
    rows,
    filterable: [
      "name",
      "vmCount",
      "upgradeStatus",
      "config/clusterFunction",
      "config/hypervisorTypes",
      "config/isAvailable",
    ],
    show: (cluster) => showV4(prism, cluster),
  });
  serveV3(api, prism, { path: "clusters", rows, show: (cluster) => showV3(prism, cluster) });
}

function aosVersion({ settings }: Prism): string {
  return settings.version === "v4.0" ? "7.0" : "7.5";
}

function showV4(prism: Prism, { id, name, network, categoryIds }: Cluster): object {
  const hosts = prism.hosts.where("clusterId", id);
  const version = aosVersion(prism);
  return {
    $objectType: `${CLUSTERMGMT}.Cluster`,
    name,
    categories: categoryIds.length > 0 ? categoryIds : undefined,
    vmCount: prism.vms.count("clusterId", id),
    upgradeStatus: "SUCCEEDED",
    nodes: {
      $objectType: `${CLUSTERMGMT}.NodeReference`,
      numberOfNodes: hosts.length,
      nodeList: hosts.map((host) => ({
        $objectType: `${CLUSTERMGMT}.NodeListItemReference`,
        nodeUuid: host.id,
        hostIp: showAddress(host.address),
        controllerVmIp: showAddress(host.controllerAddress),
      })),
    },
    network: {
      $objectType: `${CLUSTERMGMT}.ClusterNetworkReference`,
      externalAddress: showAddress(`${network}.2`),
      externalDataServiceIp: showAddress(`${network}.3`),
      externalSubnet: `${network}.0/255.255.255.0`,
    },
    config: {
      $objectType: `${CLUSTERMGMT}.ClusterConfigReference`,
      buildInfo: { $objectType: `${CLUSTERMGMT}.BuildReference`, buildType: "release", version },
      clusterSoftwareMap: [{ $objectType: `${CLUSTERMGMT}.SoftwareMapReference`, softwareType: "NOS", version }],
      clusterFunction: ["AOS"],
      clusterType: "HYPER_CONVERGED",
      clusterArch: "X86_64",
      hypervisorTypes: ["AHV"],
      operationMode: "NORMAL",
      redundancyFactor: 2,
      timezone: "UTC",
      isAvailable: true,
    },
  };
}

function showV3(prism: Prism, { id, name, network: prefix }: Cluster): { spec: object; status: object } {
  const version = aosVersion(prism);
  const config = {
    operation_mode: "NORMAL",
    redundancy_factor: 2,
    timezone: "UTC",
    software_map: { NOS: { software_type: "NOS", status: "INSTALLED", version } },
  };
  const network = {
    external_ip: `${prefix}.2`,
    external_data_services_ip: `${prefix}.3`,
    external_subnet: `${prefix}.0/255.255.255.0`,
  };
  const servers = prism.hosts.where("clusterId", id).map((host) => ({ ip: host.address, type: "AHV" }));
  const resources = {
    config: { ...config, service_list: ["AOS"], cluster_arch: "X86_64", is_available: true },
    network,
    nodes: { hypervisor_server_list: servers },
  };
  return { spec: { name, resources: { config, network } }, status: { name, resources } };
}
