import { isSimulated } from "../../../http/guards.ts";
import { Transport, type TransportOptions } from "../../../http/transport.ts";
import { configure } from "../auth/configuration.ts";
import type { Host, Settings } from "../auth/settings.ts";
import { overridesOf } from "./catalog.ts";
import type { Cloud } from "./cloud.ts";
import { Commons } from "./commons.ts";
import { Discovery } from "./discovery.ts";
import { regionalCloud } from "./regional-cloud.ts";
import { Session } from "./session.ts";

export { type Host, SettingError, type Settings } from "../auth/settings.ts";
export { ApiError } from "./api-error.ts";
export type * from "./cloud.ts";
export { type ByKey, type ByMarker, type Fields, neutronMarker, type Proof } from "./proof.ts";

/** One provider configuration's connection to a cloud. */
export interface OpenStack {
  /** The cloud for one operation, in `region` or else the provider's. A refresh shares its reads with others. */
  in(region: string | null | undefined, signal: AbortSignal, isRefresh?: boolean): Cloud;
  /** Whether FREEHOLD_SIM is set. */
  readonly simulated: boolean;
  /** Without credentials. */
  readonly authUrl: string;
  /** Drops idle sockets. */
  close(): void;
}

/** What tests replace, to stay quick and off the machine's own network and files. */
export interface Surroundings extends Pick<TransportOptions, "limits" | "lookup"> {
  /** Where clouds.yaml and its companions are looked for. */
  readonly configFolders?: readonly string[];
}

/** Resolves the settings. It logs in only if `delayed_auth` is false; otherwise the first call does. */
export async function connect(settings: Settings, host: Host, surroundings: Surroundings = {}): Promise<OpenStack> {
  const configuration = await configure(settings, host, surroundings.configFolders);
  const overrides = overridesOf(settings, host);
  const transport = new Transport({
    env: host.env,
    headers: { "user-agent": host.userAgent, "cache-control": configuration.noCacheHeader ? "no-cache" : undefined },
    tls: configuration.tls,
    trustAdvice: "Check the URL's host name. If the cloud has a private CA, name it in cacert_file or OS_CACERT.",
    maxRetries: configuration.maxRetries,
    trace: configuration.logging ? (line) => host.log("debug", line) : undefined,
    limits: surroundings.limits,
    lookup: surroundings.lookup,
  });
  const session = new Session(configuration, transport);
  const discovery = new Discovery(session, configuration.interface, overrides);
  const connection = {
    env: host.env,
    transport,
    commons: new Commons(),
    session,
    discovery,
    computeCeiling: configuration.computeCeiling,
  };

  if (!configuration.delayedAuth) await session.identity(new AbortController().signal);
  return {
    in: (region, signal, isRefresh = false) =>
      regionalCloud(connection, region || configuration.region, signal, isRefresh),
    simulated: isSimulated(host.env),
    authUrl: configuration.authUrl,
    close: () => transport.close(),
  };
}
