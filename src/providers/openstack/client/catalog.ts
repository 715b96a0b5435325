import { parseHttpUrl } from "../../../http/url.ts";
import { type Host, SettingError, type Settings } from "../auth/settings.ts";
import type { Identity, Service } from "./cloud.ts";
import { services } from "./services.ts";

/** For each overridden service, its URL, another catalogue type, or why it must not be used. */
export type Overrides = ReadonlyMap<Service, URL | string | Error>;

export function overridesOf(settings: Settings, host: Pick<Host, "warn">): Overrides {
  const given = new Map(Object.entries(settings.endpoint_overrides ?? {}).filter(([, value]) => value));
  const overrides = new Map<Service, URL | string | Error>();
  for (const service of Object.keys(services) as Service[]) {
    const key = services[service].overrideKeys.find((name) => given.has(name));
    const value = key && given.get(key)?.trim();
    if (!value) continue;
    const override = /^[\w-]+$/.test(value) ? value : parseHttpUrl(value);
    if (!override) {
      const complaint = "is neither an http:// or https:// URL nor a service type";
      throw new SettingError(`The value for ${key} in endpoint_overrides ${complaint}.`, "endpoint_overrides");
    }
    overrides.set(service, override);
  }
  if (settings.use_octavia === false) {
    // Octavia would call the load balancers of Neutron's own API gone.
    const advice = "If the cloud has Octavia, remove the argument.";
    const refusal = `use_octavia = false asks for Neutron's own load balancers, which are not supported. ${advice}`;
    overrides.set("load-balancer", new Error(refusal));
  }

  const known = Object.values(services).flatMap((facts) => facts.overrideKeys);
  const unknown = [...given.keys()].filter((key) => !known.includes(key));
  if (unknown.length > 0) {
    host.warn(
      "An endpoint override is ignored",
      `No resource uses these keys of endpoint_overrides: ${unknown.join(", ")}. The keys in use are ${known.join(", ")}.`,
    );
  }
  return overrides;
}

export interface Wanted {
  readonly types: readonly string[];
  readonly interface: string;
  /** "" for any. */
  readonly region: string;
}

/** Picks an endpoint from the catalogue, or says what it offers instead. */
export function catalogUrl(identity: Identity, wanted: Wanted): URL {
  const name = wanted.types[0];
  if (identity.catalog.length === 0) {
    throw new SettingError(
      identity.project
        ? `The cloud's catalogue is empty. Name the ${name} endpoint in endpoint_overrides.`
        : `The login has no project, so there is no catalogue in which to find ${name}. Set tenant_name or tenant_id.`,
    );
  }

  const offered = wanted.types.flatMap((type) =>
    identity.catalog
      .filter((entry) => entry.type === type)
      .flatMap((entry) => entry.endpoints.map((endpoint) => ({ ...endpoint, type }))),
  );
  if (offered.length === 0) {
    const types = listOf(identity.catalog.filter((entry) => entry.endpoints.length > 0).map((entry) => entry.type));
    const advice = identity.project ? "endpoint_overrides can name another." : "It may need a login with a project.";
    throw new SettingError(`The cloud's catalogue has no ${name} service, only: ${types}. ${advice}`);
  }

  const regionOf = (endpoint: (typeof offered)[number]) => endpoint.region_id ?? endpoint.region ?? "";
  const inRegion = offered.filter(({ region, region_id }) => ["", region, region_id].includes(wanted.region));
  if (inRegion.length === 0) {
    const regions = listOf(offered.map(regionOf));
    throw new SettingError(
      `The cloud has no ${name} endpoint in region ${JSON.stringify(wanted.region)}. Its regions are: ${regions}.`,
    );
  }

  const matching = inRegion.filter((endpoint) => endpoint.interface === wanted.interface);
  const [first] = matching;
  if (!first) {
    const interfaces = listOf(inRegion.map((endpoint) => endpoint.interface));
    throw new SettingError(
      `The cloud has no ${wanted.interface} endpoint for ${name}, only: ${interfaces}. Set endpoint_type.`,
      "endpoint_type",
    );
  }
  const isRival = (other: typeof first) =>
    other.type === first.type && regionOf(other) !== regionOf(first) && other.url !== first.url;
  if (!wanted.region && matching.some(isRival)) {
    throw new SettingError(
      `The cloud offers ${name} in several regions: ${listOf(matching.map(regionOf))}. Set region, or OS_REGION_NAME.`,
      "region",
    );
  }

  const url = parseHttpUrl(first.url);
  if (!url) throw new Error(`The catalogue's ${name} endpoint is not an HTTP URL. endpoint_overrides can replace it.`);
  return url;
}

function listOf(names: readonly string[]): string {
  return [...new Set(names.map((name) => name || "(none)"))].sort().join(", ");
}
