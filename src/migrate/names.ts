// What a provider has, by name alone.
import nutanix from "../../compat/nutanix.json" with { type: "json" };
import openstack from "../../compat/openstack.json" with { type: "json" };
import oxide from "../../compat/oxide.json" with { type: "json" };

/**
 * By `provider`, or by kind and type as in `data oxide_image`, the paths of the attributes, such as `network.uuid`.
 * Each path says whether a configuration may set it.
 */
export type Names = ReadonlyMap<string, ReadonlyMap<string, boolean>>;

type Types = Readonly<Record<string, readonly string[]>>;

interface Release {
  readonly resources: Types;
  readonly "data-sources": Types;
  readonly functions?: Types;
}

export interface Incumbent extends Release {
  readonly source: string;
  /** The release that the names are from. */
  readonly version: string;
  readonly provider: readonly string[];
  /** The types that only earlier major versions have. */
  readonly retired?: Release;
}

const INCUMBENTS: Record<string, Incumbent> = { openstack, nutanix, oxide };

export function incumbentOf(name: string): Incumbent {
  const incumbent = INCUMBENTS[name];
  if (!incumbent) throw new Error(`No incumbent is known for ${name}.`);
  return { ...incumbent, version: incumbent.version.replace(/^v/, "") };
}

/** The incumbent's names, without the incumbent. `version` is the release in question, if that is known. */
export function incumbentNames(name: string, version: string | undefined): Names {
  const { retired, ...current } = incumbentOf(name);
  const isOld = version !== undefined && Number.parseInt(version, 10) < Number.parseInt(current.version, 10);
  const settable = (paths: readonly string[]) => new Map(paths.map((path) => [path, true]));
  const entries = (kind: string, types: Types = {}) =>
    Object.entries(types).map(([type, paths]) => [`${kind} ${type}`, settable(paths)] as const);
  return new Map([
    ["provider", settable(current.provider)],
    ...[...(isOld && retired ? [retired] : []), current].flatMap((release) => [
      ...entries("resource", release.resources),
      ...entries("data", release["data-sources"]),
      ...entries("function", release.functions),
    ]),
  ]);
}

interface Block {
  attributes?: Record<string, { required?: boolean; optional?: boolean; nested_type?: Block }>;
  block_types?: Record<string, { block: Block }>;
}

const KINDS = {
  resource_schemas: "resource",
  data_source_schemas: "data",
  ephemeral_resource_schemas: "ephemeral",
  list_resource_schemas: "list",
  functions: "function",
} as const;

/** One provider's part of `providers schema -json`. */
export type Schema = { provider?: { block?: Block } } & {
  [Kind in keyof typeof KINDS]?: Record<string, { block?: Block }>;
};

export function namesIn(schema: Schema): Names {
  const names = new Map([["provider", new Map(pathsOf(schema.provider?.block))]]);
  for (const [key, kind] of Object.entries(KINDS)) {
    for (const [type, { block }] of Object.entries(schema[key as keyof typeof KINDS] ?? {})) {
      names.set(`${kind} ${type}`, new Map(pathsOf(block)));
    }
  }
  return names;
}

function pathsOf({ attributes = {}, block_types = {} }: Block = {}, parent = ""): [string, boolean][] {
  const field = (name: string, isSettable: boolean, inner: Block | undefined): [string, boolean][] => [
    [parent + name, isSettable],
    ...pathsOf(inner, `${parent}${name}.`),
  ];
  return [
    ...Object.entries(attributes).flatMap(([name, { required, optional, nested_type }]) =>
      field(name, Boolean(required || optional), nested_type),
    ),
    ...Object.entries(block_types).flatMap(([name, { block }]) => field(name, true, block)),
  ];
}
