import { ArgumentError, type Provider, provider } from "../../sdk/index.ts";
import { type Cloud, connect, SettingError } from "./client/index.ts";
import type { Types } from "./declare.ts";
import { schema } from "./schema.ts";

/** The provider with these types. */
export function providerWith(types: Types): Provider {
  return provider<Cloud, typeof schema>({
    name: "openstack",
    description: "Manages servers, networks, load balancers and storage on an OpenStack cloud.",
    schema,
    ...types,

    async configure(settings, { env, log, warn }) {
      // The build puts its version here.
      const userAgent = `freehold/${process.env.FREEHOLD_VERSION ?? "source"}`;
      const connection = await connect(settings, { env, log, warn, userAgent }).catch((error: unknown) => {
        throw error instanceof SettingError && error.argument
          ? new ArgumentError(error.argument, error.message)
          : error;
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
}
