import { ApiError, badRequest } from "./errors.ts";

export class Microversion {
  readonly #text: string;

  private constructor(text: string) {
    this.#text = text;
  }

  /** The version of a call to a service that has no microversions. */
  static readonly NONE: Microversion = new Microversion("0.0");

  static parse(text: string): Microversion | undefined {
    return /^[1-9]\d{0,3}\.(0|[1-9]\d{0,3})$/.test(text) ? new Microversion(text) : undefined;
  }

  atLeast(other: string): boolean {
    return rank(this.#text) >= rank(other);
  }

  above(other: string): boolean {
    return rank(this.#text) > rank(other);
  }

  /** The fields from that version on, and none before it. Meant for spreading. */
  since<Fields extends object>(first: string, fields: Fields): Fields {
    return this.atLeast(first) ? fields : ({} as Fields);
  }

  /** The fields until that version removed them. */
  before<Fields extends object>(removal: string, fields: Fields): Fields {
    return this.atLeast(removal) ? ({} as Fields) : fields;
  }

  toString(): string {
    return this.#text;
  }
}

function rank(text: string): number {
  const [major, minor] = text.split(".");
  return Number(major) * 10_000 + Number(minor);
}

export interface VersionRange {
  readonly min: string;
  readonly max: Microversion;
}

/** What the client asked of the service, as it wrote it. */
export function requestedVersion(headers: Headers, service: string): string | undefined {
  if (service === "share") return headers.get("X-OpenStack-Manila-API-Version") ?? undefined;
  for (const entry of headers.get("OpenStack-API-Version")?.split(",") ?? []) {
    const [name, version] = entry.trim().split(/\s+/);
    if (name?.toLowerCase() === service) return version;
  }
  return service === "compute" ? (headers.get("X-OpenStack-Nova-API-Version") ?? undefined) : undefined;
}

export function negotiate(requested: string | undefined, { min, max }: VersionRange): Microversion {
  if (requested === "latest") return max;
  const version = Microversion.parse(requested ?? min);
  if (!version) {
    throw badRequest(`API Version String ${requested} is of invalid format. Must be of format MajorNum.MinorNum.`);
  }
  if (!version.atLeast(min) || version.above(String(max))) {
    throw new ApiError(406, `Version ${version} is not supported by the API. Minimum is ${min} and maximum is ${max}.`);
  }
  return version;
}
