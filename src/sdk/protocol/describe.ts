import type { MessageInitShape as Init } from "@bufbuild/protobuf";
import type { Provider, ProviderFunction } from "../provider.ts";
import { identityFields } from "../runtime/identity.ts";
import { engineType, type Fields, nestedFields, type Spec } from "../schema/spec.ts";
import {
  type AttributeSchema,
  type BlockSchema,
  type IdentitySchemasResponseSchema,
  Nesting,
  type SchemaResponseSchema,
  type SignatureSchema,
  TextKind,
  type VersionedBlockSchema,
} from "./tfplugin6_pb.ts";

interface Described {
  readonly definition: { type: string; description: string; legacy?: boolean; upgrades?: readonly unknown[] };
  readonly fields: Fields;
}

export function describeProvider({ definition, fields }: Provider): Init<typeof SchemaResponseSchema> {
  return {
    provider: { block: describeBlock(fields, definition.description, true) },
    resourceSchemas: describeTypes(definition.resources),
    dataSourceSchemas: describeTypes(definition.dataSources),
    ephemeralResourceSchemas: describeTypes(definition.ephemeralResources),
    listResourceSchemas: describeTypes(definition.listResources),
    functions: describeFunctions(definition.functions),
    serverCapabilities: {
      planDestroy: true,
      getProviderSchemaOptional: true,
      moveResourceState: true,
      generateResourceConfig: true,
    },
  };
}

/** Their version is always 0: an engine refuses to give state with a higher one to a provider without identities. */
export function describeIdentities({ definition }: Provider): Init<typeof IdentitySchemasResponseSchema> {
  const entries = (definition.resources ?? []).flatMap((resource) => {
    const attributes = Object.entries(identityFields(resource) ?? {}).map(([name, spec]) => ({
      name,
      type: typeBytes(spec),
      description: spec.description,
      requiredForImport: spec.required,
      optionalForImport: !spec.required,
    }));
    return attributes.length > 0 ? [[resource.definition.type, { attributes }]] : [];
  });
  return { identitySchemas: Object.fromEntries(entries) };
}

export function describeFunctions(
  functions: readonly ProviderFunction[] = [],
): Record<string, Init<typeof SignatureSchema>> {
  const entries = functions.map(({ definition, parameters, returns }) => [
    definition.name,
    {
      description: definition.description,
      return: { type: typeBytes(returns) },
      parameters: Object.entries(parameters).map(([name, spec]) => ({
        name,
        type: typeBytes(spec),
        description: spec.description,
        allowNullValue: !spec.required,
      })),
    },
  ]);
  return Object.fromEntries(entries);
}

function describeTypes(types: readonly Described[] = []): Record<string, Init<typeof VersionedBlockSchema>> {
  const entries = types.map(({ definition: { type, description, legacy = false, upgrades = [] }, fields }) => [
    type,
    { version: BigInt(upgrades.length), block: describeBlock(fields, description, legacy) },
  ]);
  return Object.fromEntries(entries);
}

/** `freeDefaults`: the engine accepts a default for an attribute that is not marked as computed. */
function describeBlock(fields: Fields, description: string, freeDefaults: boolean): Init<typeof BlockSchema> {
  const entries = Object.entries(fields);
  return {
    description,
    descriptionKind: TextKind.MARKDOWN,
    attributes: entries
      .filter(([, spec]) => !spec.block)
      .map(([name, spec]) => describeAttribute(name, spec, freeDefaults)),
    blockTypes: entries
      .filter(([, spec]) => spec.block)
      .map(([typeName, spec]) => ({
        typeName,
        nesting: nestingOf(spec),
        maxItems: BigInt(spec.maxItems ?? 0),
        block: describeBlock(nestedFields(spec) ?? {}, spec.description, freeDefaults),
      })),
  };
}

function describeAttribute(name: string, spec: Spec, freeDefaults: boolean): Init<typeof AttributeSchema> {
  const nested = nestedFields(spec);
  const attributes = Object.entries(nested ?? {}).map(([inner, field]) =>
    describeAttribute(inner, field, freeDefaults),
  );
  return {
    name,
    ...(nested ? { nestedType: { nesting: nestingOf(spec), attributes } } : { type: typeBytes(spec) }),
    description: spec.description,
    descriptionKind: TextKind.MARKDOWN,
    required: spec.required,
    optional: spec.optional,
    computed: spec.computed || (spec.default !== undefined && !freeDefaults),
    sensitive: spec.sensitive,
    writeOnly: spec.writeOnly,
    deprecated: spec.deprecated !== undefined,
  };
}

function nestingOf({ shape: { kind } }: Spec): Nesting {
  if (kind === "list") return Nesting.LIST;
  if (kind === "set") return Nesting.SET;
  return kind === "map" ? Nesting.MAP : Nesting.SINGLE;
}

function typeBytes(spec: Spec): Uint8Array {
  return Buffer.from(JSON.stringify(engineType(spec)));
}
