import { Microversion } from "./api/microversion.ts";
import { EXTENSIONS, RETIRED_EXTENSIONS } from "./network/extensions.ts";

export interface OpenStackOptions {
  /** Plays an older cloud, such as `{ compute: "2.60" }`. */
  maxMicroversion?: { compute?: string; volume?: string };
  /** Aliases of Neutron extensions to leave out, with their attributes and paths. */
  withoutExtensions?: readonly string[];
  /** Also serves LBaaS v1 and FWaaS v1, which no current OpenStack does. */
  retiredApis?: boolean;
  /** The most objects in one page of a list. */
  pageSize?: number;
  /** The first is the default. Each region holds its own objects. */
  regions?: readonly string[];
}

export interface Settings {
  readonly maxMicroversion: { readonly compute: Microversion; readonly volume: Microversion };
  readonly extensions: ReadonlySet<string>;
  readonly pageSize: number;
  readonly regions: readonly [string, ...string[]];
}

/** Fills in the defaults, and refuses options that describe no cloud. */
export function resolveSettings(options: OpenStackOptions = {}): Settings {
  const { withoutExtensions = [], pageSize = 1000, regions = ["RegionOne"] } = options;
  if (!Number.isInteger(pageSize) || pageSize < 1) {
    throw new Error(`The page size must be a positive whole number, not ${pageSize}.`);
  }
  const [first, ...others] = new Set(regions);
  if (first === undefined || !regions.every((region) => /^\w[\w.-]*$/.test(region))) {
    throw new Error("Name at least one region, using only letters, digits, dots, hyphens and underscores.");
  }
  const offered = options.retiredApis ? [...EXTENSIONS, ...RETIRED_EXTENSIONS] : EXTENSIONS;
  const unknown = withoutExtensions.find((alias) => !offered.includes(alias));
  if (unknown !== undefined) {
    throw new Error(`The simulator has no Neutron extension "${unknown}". It has: ${offered.join(", ")}.`);
  }
  return {
    maxMicroversion: {
      compute: ceiling("compute", options.maxMicroversion?.compute, "2.1", "2.100"),
      volume: ceiling("volume", options.maxMicroversion?.volume, "3.0", "3.71"),
    },
    extensions: new Set(offered.filter((alias) => !withoutExtensions.includes(alias))),
    pageSize,
    regions: [first, ...others],
  };
}

function ceiling(service: string, wanted: string | undefined, oldest: string, newest: string): Microversion {
  const version = Microversion.parse(wanted ?? newest);
  if (!version?.atLeast(oldest) || version.above(newest)) {
    throw new Error(`The highest ${service} microversion must be between ${oldest} and ${newest}, not "${wanted}".`);
  }
  return version;
}
