import { ArgumentError, type Provider, provider } from "../../sdk/index.ts";
import { blockStorage } from "./blockstorage/index.ts";
import { type Cloud, connect, SettingError } from "./client/index.ts";
import { compute } from "./compute/index.ts";
import { firewalls } from "./firewall/index.ts";
import { identity } from "./identity/index.ts";
import { images } from "./images/index.ts";
import { legacy } from "./legacy/index.ts";
import { loadBalancing } from "./loadbalancer/index.ts";
import { networking } from "./networking/index.ts";
import { objectStorage } from "./objectstorage/index.ts";
import { revived } from "./revived/index.ts";
import { schema } from "./schema.ts";
import { withUnversionedNames } from "./unversioned.ts";

const current = [blockStorage, compute, firewalls, identity, images, loadBalancing, networking, objectStorage];
const types = [...current.map(withUnversionedNames), revived, legacy];

export const openstack: Provider = provider<Cloud, typeof schema>({
  name: "openstack",
  description: "Manages servers, networks, load balancers and storage on an OpenStack cloud.",
  schema,
  resources: types.flatMap(({ resources }) => resources),
  dataSources: types.flatMap(({ dataSources }) => dataSources),

  async configure(settings, { env, log, warn }) {
    // The build puts its version here.
    const userAgent = `freehold/${process.env.FREEHOLD_VERSION ?? "source"}`;
    const connection = await connect(settings, { env, log, warn, userAgent }).catch((error: unknown) => {
      throw error instanceof SettingError && error.argument ? new ArgumentError(error.argument, error.message) : error;
    });
    return {
      simulated: connection.simulated,
      client: ({ region }, signal, { isRefresh }) =>
        connection.in(typeof region === "string" ? region : undefined, signal, isRefresh),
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
