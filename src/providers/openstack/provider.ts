import { ArgumentError, type Provider, provider } from "../../sdk/index.ts";
import { computeZones, volumeZones } from "./availability-zones.ts";
import { volumeData } from "./blockstorage/data/volume.ts";
import { volume } from "./blockstorage/volume/resource.ts";
import { type Cloud, connect, SettingError } from "./client/index.ts";
import { flavorData } from "./compute/data/flavor.ts";
import { instanceData } from "./compute/data/instance.ts";
import { keyPairData } from "./compute/data/key-pair.ts";
import { serverGroupData } from "./compute/data/server-group.ts";
import { instance } from "./compute/instance/resource.ts";
import { interfaceAttach } from "./compute/interface-attach.ts";
import { keyPair } from "./compute/key-pair.ts";
import { serverGroup } from "./compute/server-group.ts";
import { volumeAttach } from "./compute/volume-attach.ts";
import { authScope } from "./identity/data/auth-scope.ts";
import { imageData, imageIds } from "./images/data/image.ts";
import { image } from "./images/image/resource.ts";
import { floatingIpData } from "./networking/data/floating-ip.ts";
import { networkData } from "./networking/data/network.ts";
import { portData, portIds } from "./networking/data/port.ts";
import { routerData } from "./networking/data/router.ts";
import { securityGroupData } from "./networking/data/security-group.ts";
import { subnetData, subnetIds } from "./networking/data/subnet.ts";
import { floatingIp } from "./networking/floating-ip.ts";
import { floatingIpAssociate } from "./networking/floating-ip-associate.ts";
import { network } from "./networking/network.ts";
import { port } from "./networking/port/resource.ts";
import { router } from "./networking/router.ts";
import { routerInterface } from "./networking/router-interface.ts";
import { securityGroup } from "./networking/security-group.ts";
import { securityGroupRule } from "./networking/security-group-rule.ts";
import { subnet } from "./networking/subnet.ts";
import { schema } from "./schema.ts";

export const openstack: Provider = provider<Cloud, typeof schema>({
  name: "openstack",
  description: "Manages servers, networks, volumes and images on an OpenStack cloud.",
  schema,
  resources: [
    volume,
    instance,
    interfaceAttach,
    keyPair,
    serverGroup,
    volumeAttach,
    image,
    floatingIp,
    floatingIpAssociate,
    network,
    port,
    router,
    routerInterface,
    securityGroup,
    securityGroupRule,
    subnet,
  ],
  dataSources: [
    volumeData,
    volumeZones,
    computeZones,
    flavorData,
    instanceData,
    keyPairData,
    serverGroupData,
    authScope,
    imageData,
    imageIds,
    floatingIpData,
    networkData,
    portData,
    portIds,
    routerData,
    securityGroupData,
    subnetData,
    subnetIds,
  ],

  async configure(settings, { env, log, warn }) {
    // The build puts its version here.
    const userAgent = `freehold/${process.env.FREEHOLD_VERSION ?? "source"}`;
    const connection = await connect(settings, { env, log, warn, userAgent }).catch((error: unknown) => {
      throw error instanceof SettingError && error.argument ? new ArgumentError(error.argument, error.message) : error;
    });
    return {
      simulated: connection.simulated,
      client: ({ region }, signal) => connection.in(typeof region === "string" ? region : undefined, signal),
      locate: async (cloud) => ({
        // Each run of the simulator has a port of its own.
        cloud: connection.simulated ? "" : new URL(connection.authUrl).host,
        region: cloud.region,
        project: (await cloud.identity()).project?.id ?? "",
      }),
      close: () => connection.close(),
    };
  },
});
