// A provider's schema as the engine reports it, flattened for comparison.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** By path, such as `resource compute_instance_v2.network.uuid`, what is compared. */
export type Outline = ReadonlyMap<string, Readonly<Record<string, string>>>;

type Attributes = Readonly<Record<string, Attribute>>;

interface Attribute extends Partial<Record<"required" | "optional" | "computed" | "sensitive", boolean>> {
  readonly type?: unknown;
  readonly nested_type?: { readonly nesting_mode: string; readonly attributes: Attributes };
}

interface Block {
  readonly attributes?: Attributes;
  readonly block_types?: Readonly<Record<string, NestedBlock>>;
}

interface NestedBlock {
  readonly nesting_mode: string;
  readonly min_items?: number;
  readonly max_items?: number;
  readonly block: Block;
}

type Schemas = Readonly<Record<string, { readonly version?: number; readonly block: Block }>>;

export interface ProviderSchema {
  readonly provider: { readonly block: Block };
  readonly resource_schemas?: Schemas;
  readonly data_source_schemas?: Schemas;
}

const SOURCE = "registry.terraform.io/terraform-provider-openstack/openstack";

/** Asks the engine for the schema of the provider in `folder`. It works in `scratch`. */
export function schemaOf(engine: string, folder: string, scratch: string): ProviderSchema {
  mkdirSync(scratch, { recursive: true });
  const override = `dev_overrides {\n${JSON.stringify(SOURCE)} = ${JSON.stringify(folder)}\n}`;
  const mirror = `filesystem_mirror { path = ${JSON.stringify(scratch)} }`;
  writeFileSync(join(scratch, "cli.tfrc"), `provider_installation {\n${override}\n${mirror}\n}\n`);
  const required_providers = { openstack: { source: SOURCE } };
  writeFileSync(join(scratch, "main.tf.json"), JSON.stringify({ terraform: { required_providers } }));
  const env = { PATH: process.env.PATH, HOME: scratch, CHECKPOINT_DISABLE: "1", TF_CLI_CONFIG_FILE: "cli.tfrc" };
  const text = execFileSync(engine, ["providers", "schema", "-json"], { cwd: scratch, env, maxBuffer: 2 ** 26 });
  return JSON.parse(String(text)).provider_schemas[SOURCE];
}

type Entry = [string, Record<string, string>];

export function outlineOf({ provider, resource_schemas = {}, data_source_schemas = {} }: ProviderSchema): Outline {
  const types = (word: string, schemas: Schemas): Entry[] =>
    Object.entries(schemas).flatMap(([type, { version = 0, block }]): Entry[] => {
      const path = `${word} ${type.replace(/^openstack_/, "")}`;
      return [[path, { version: String(version) }], ...entriesOf(path, block)];
    });
  return new Map([
    ...entriesOf("provider", provider.block),
    ...types("resource", resource_schemas),
    ...types("data", data_source_schemas),
  ]);
}

function entriesOf(parent: string, { attributes = {}, block_types = {} }: Block): Entry[] {
  const plain = Object.entries(attributes).map(([name, attribute]): Entry => {
    const use = (["required", "optional", "computed"] as const).filter((flag) => attribute[flag]).join("+");
    // Only what the user may set is written differently for being nested.
    const syntax = attribute.nested_type && use !== "computed" ? "nested " : "";
    const type = syntax + JSON.stringify(typeOf(attribute)).replaceAll('"', "");
    return [`${parent}.${name}`, { type, use, sensitive: String(attribute.sensitive === true) }];
  });
  const nested = Object.entries(block_types).flatMap(([name, { block, ...nesting }]): Entry[] => {
    const { nesting_mode, min_items = 0, max_items = "any" } = nesting;
    const facts = { type: `${nesting_mode} block`, least: String(min_items), most: String(max_items) };
    return [[`${parent}.${name}`, facts], ...entriesOf(`${parent}.${name}`, block)];
  });
  return [...plain, ...nested];
}

function typeOf({ type, nested_type }: Attribute): unknown {
  if (!nested_type) return type;
  const fields = Object.entries(nested_type.attributes).map(([name, attribute]) => [name, typeOf(attribute)]);
  const object = ["object", Object.fromEntries(fields)];
  return nested_type.nesting_mode === "single" ? object : [nested_type.nesting_mode, object];
}

/** A line for each thing of theirs that we lack or declare otherwise, and for each of ours that they lack. */
export function differences(theirs: Outline, ours: Outline): string[] {
  const only = (these: Outline, those: Outline, word: string): string[] =>
    [...these.keys()]
      .filter((path) => !those.has(path))
      // What is inside a missing type or block needs no line of its own.
      .filter((path) => !path.includes(".") || !isAbsent(path.slice(0, path.lastIndexOf(".")), those))
      .map((path) => `${path}: ${word}`);
  const changed = [...theirs].flatMap(([path, facts]) =>
    Object.entries(facts).flatMap(([fact, value]) => {
      const own = ours.get(path)?.[fact];
      return own === undefined || own === value ? [] : [`${path}: ${fact} is ${own}, not ${value}`];
    }),
  );
  return [...only(theirs, ours, "missing"), ...changed, ...only(ours, theirs, "added")];
}

function isAbsent(path: string, outline: Outline): boolean {
  return path !== "provider" && !outline.has(path);
}
