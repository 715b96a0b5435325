import type { MessageInitShape as Init, MessageShape } from "@bufbuild/protobuf";
import { Diagnostics, type Path } from "../diagnostics.ts";
import type { Catalogue } from "../provider.ts";
import type { Resource, StoredState } from "../resource.ts";
import { identityFields, identityToStore } from "../runtime/identity.ts";
import { query } from "../runtime/importing.ts";
import { Lifecycle } from "../runtime/lifecycle.ts";
import { callFunction, Leases, readDataSource } from "../runtime/lookups.ts";
import { planChange, planDeletion } from "../runtime/plan-change.ts";
import { decodePrivateState, emptyPrivateState, encodePrivateState } from "../runtime/private-state.ts";
import type { Session } from "../runtime/session.ts";
import { moveState, upgradeState } from "../runtime/stored-state.ts";
import { type Validated, validateConfig } from "../runtime/validate-config.ts";
import { configurationOf } from "../schema/configuration.ts";
import { engineType, type Fields, objectSpec, storable } from "../schema/spec.ts";
import type { EngineType, Value, ValueObject } from "../values.ts";
import { decodeValue, encodeValue, parseState, readState } from "./codec.ts";
import { describeFunctions, describeIdentities, describeProvider } from "./describe.ts";
import {
  type AttributePathSchema,
  Diagnostic_Severity,
  type DiagnosticSchema,
  type DynamicValue,
  type Identity,
  type IdentitySchema,
  type Provider as ProviderService,
} from "./tfplugin6_pb.ts";

type Methods = (typeof ProviderService)["method"];
type Message<Name extends keyof Methods> = Init<Methods[Name]["output"]>;
type Reply<Name extends keyof Methods> = Methods[Name]["methodKind"] extends "unary" ? Message<Name> : Message<Name>[];

/** The protocol's calls. None of them throws: every failure is part of its reply. */
export type Service = {
  readonly [Name in keyof Methods]: (request: MessageShape<Methods[Name]["input"]>) => Promise<Reply<Name>>;
};

interface Typed {
  readonly fields: Fields;
}

export function createService(session: Session): Service {
  const { provider } = session;
  const { functions = [] } = provider.definition;
  const around = async (name: string): Promise<Catalogue> =>
    (await provider.typesAround?.(name)) ?? provider.definition;
  const resource = finderOf("resource", async (name) => (await around(name)).resources);
  const dataSource = finderOf("data source", async (name) => (await around(name)).dataSources);
  const ephemeral = finderOf("ephemeral resource", async (name) => (await around(name)).ephemeralResources);
  const lister = finderOf(
    "list resource",
    async () => provider.loadListResources?.() ?? provider.definition.listResources,
  );
  const leases = new Leases(session);

  return {
    getProviderSchema: () => reply("Could not describe the provider", () => describeProvider(provider)),
    getFunctions: () => reply("Could not describe the provider", () => ({ functions: describeFunctions(functions) })),
    getResourceIdentitySchemas: () => reply("Could not describe the provider", () => describeIdentities(provider)),

    validateProviderConfig: ({ config }) => validate("provider", () => ({ ...provider, definition: {} }), config),
    configureProvider: ({ config }) =>
      reply(`Could not configure the ${provider.definition.name} provider`, async (diagnostics) => {
        await session.configure(decode(provider, config) ?? {}, diagnostics);
        return {};
      }),
    stopProvider: async () => {
      session.stop();
      return {};
    },

    validateResourceConfig: ({ typeName, config, clientCapabilities }) =>
      validate(typeName, resource, config, clientCapabilities?.writeOnlyAttributesAllowed ?? false),

    upgradeResourceState: ({ typeName, version, rawState }) =>
      reply(`Could not open the state of ${typeName}`, async () => {
        const type = await resource(typeName);
        return { state: encodeStored(type, upgradeState(type, parseState(rawState?.json), Number(version))) };
      }),

    upgradeResourceIdentity: ({ typeName, rawState }) =>
      reply(`Could not open the identity of ${typeName}`, async () => {
        const type = await resource(typeName);
        const stored = readState(typeOf({ fields: identityFields(type) ?? {} }), parseState(rawState?.json));
        return { identity: encodeIdentity(type, stored) };
      }),

    // The source's identity may be another type's or provider's. The read that follows gives the object its own.
    moveResourceState: ({ sourceTypeName, sourceSchemaVersion, sourceState, sourcePrivate, targetTypeName }) =>
      reply(`Could not move state to ${targetTypeName}`, async () => {
        const type = await resource(targetTypeName);
        const moved = moveState(type, sourceTypeName, parseState(sourceState?.json), Number(sourceSchemaVersion));
        return { state: encodeStored(type, moved), private: sourcePrivate };
      }),

    importResourceState: ({ typeName, id, identity }) =>
      reply(`Could not import ${typeName}`, async (diagnostics) => {
        const type = await resource(typeName);
        const privateState = emptyPrivateState();
        const given = decodeIdentity(type, identity);
        const state = await new Lifecycle(session, type, privateState, diagnostics).import(given ?? { id });
        const imported = {
          typeName,
          state: encode(type, state),
          identity: encodeIdentity(type, given),
          private: encodePrivateState(privateState, diagnostics),
        };
        return { importedResources: state ? [imported] : [] };
      }),

    readResource: (request) =>
      reply(`Could not read ${request.typeName}`, async (diagnostics) => {
        const type = await resource(request.typeName);
        const privateState = decodePrivateState(request.private);
        const prior = decode(type, request.currentState);
        // The identity that an import was given may lack its scope.
        const stored = privateState.imported ? null : decodeIdentity(type, request.currentIdentity);
        const state = prior && (await new Lifecycle(session, type, privateState, diagnostics).read(prior));
        return {
          state: encode(type, state),
          identity: identityAfter(type, state, stored, diagnostics),
          private: encodePrivateState(privateState, diagnostics),
        };
      }),

    planResourceChange: (request) =>
      reply(`Could not plan ${request.typeName}`, async (diagnostics) => {
        const type = await resource(request.typeName);
        const config = decode(type, request.config);
        const prior = decode(type, request.priorState);
        const privateState = decodePrivateState(request.priorPrivate);
        const change =
          config && planChange(type, { config, prior, privateState, settings: session.settings }, diagnostics);
        if (change) await new Lifecycle(session, type, privateState, diagnostics).review(config, prior, change);
        else if (prior) planDeletion(type, prior, privateState, diagnostics);
        return {
          plannedState: encode(type, change?.planned ?? null),
          plannedIdentity: prior && change ? request.priorIdentity : undefined,
          requiresReplace: change?.replacedBy.map((name) => encodePath([name])),
          // A replacement's delete gets the private state of the new object's plan, so it is always passed on.
          plannedPrivate: request.priorPrivate,
          legacyTypeSystem: type.definition.legacy,
        };
      }),

    applyResourceChange: (request) =>
      reply(`Could not apply ${request.typeName}`, async (diagnostics) => {
        const type = await resource(request.typeName);
        const prior = decode(type, request.priorState);
        const planned = decode(type, request.plannedState);
        const config = decode(type, request.config) ?? {};
        const privateState = prior ? decodePrivateState(request.plannedPrivate) : emptyPrivateState();
        const lifecycle = new Lifecycle(session, type, privateState, diagnostics);

        let state: ValueObject | null = null;
        if (prior && planned) state = await lifecycle.update(prior, planned, config);
        else if (prior) state = await lifecycle.delete(prior);
        else if (planned) state = await lifecycle.create(planned, config);
        const stored = prior && decodeIdentity(type, request.plannedIdentity);
        return {
          newState: encode(type, state),
          newIdentity: identityAfter(type, state, stored, diagnostics),
          private: encodePrivateState(privateState, diagnostics),
          legacyTypeSystem: type.definition.legacy,
        };
      }),

    validateDataResourceConfig: ({ typeName, config }) => validate(typeName, dataSource, config),
    readDataSource: ({ typeName, config }) =>
      reply(`Could not read data source ${typeName}`, async (diagnostics) => {
        const type = await dataSource(typeName);
        const state = await readDataSource(type, { session, config: decode(type, config) ?? {}, diagnostics });
        return { state: encode(type, state) };
      }),

    validateEphemeralResourceConfig: ({ typeName, config }) => validate(typeName, ephemeral, config),
    openEphemeralResource: ({ typeName, config }) =>
      reply(`Could not open ${typeName}`, async (diagnostics) => {
        const type = await ephemeral(typeName);
        const { handle, values, renewAt } = await leases.open(type, decode(type, config) ?? {}, diagnostics);
        return { result: encode(type, values), private: Buffer.from(handle), renewAt: encodeTime(renewAt) };
      }),
    renewEphemeralResource: (request) =>
      reply(`Could not renew ${request.typeName}`, async (diagnostics) => {
        const renewAt = await leases.renew(Buffer.from(request.private).toString(), diagnostics);
        return { private: request.private, renewAt: encodeTime(renewAt) };
      }),
    closeEphemeralResource: (request) =>
      reply(`Could not close ${request.typeName}`, async (diagnostics) => {
        await leases.close(Buffer.from(request.private).toString(), diagnostics);
        return {};
      }),

    validateListResourceConfig: ({ typeName, config }) => validate(typeName, lister, config),
    async listResource({ typeName, config, includeResourceObject, limit }) {
      const { events = [], diagnostics } = await reply(`Could not list ${typeName}`, async (diagnostics) => {
        const [list, type] = await Promise.all([lister(typeName), resource(typeName)]);
        const question = { session, config: decode(list, config) ?? {}, diagnostics };
        const found = await query(list, type, question, { limit: Number(limit), withState: includeResourceObject });
        const events = found.map(({ identity, name, state }) => ({
          identity: encodeIdentity(type, identity),
          displayName: name,
          resourceObject: state && encode(type, state),
        }));
        return { events };
      });
      // The engine stops reading at its limit, and at an event without an identity.
      const [first, ...rest] = events;
      return first || diagnostics.length > 0 ? [{ ...first, diagnostics }, ...rest] : [];
    },
    generateResourceConfig: ({ typeName, state }) =>
      reply(`Could not generate the configuration of ${typeName}`, async () => {
        const type = await resource(typeName);
        return { config: encode(type, configurationOf(type.fields, decode(type, state), type.definition)) };
      }),

    callFunction: async (request) => {
      const called = functions.find(({ definition }) => definition.name === request.name);
      if (!called) return { error: { text: `This provider has no function ${request.name}.` } };
      const parameters = Object.entries(called.parameters);
      try {
        const values = parameters.map(([name, spec], index) => [
          name,
          decodeValue(engineType(spec), request.arguments[index]?.msgpack),
        ]);
        const result = callFunction(called, Object.fromEntries(values));
        return { result: { msgpack: encodeValue(engineType(called.returns), result) } };
      } catch (error) {
        const diagnostics = new Diagnostics();
        diagnostics.caught(request.name, error);
        const [fault] = diagnostics.list;
        const index = parameters.findIndex(([name]) => name === fault?.path?.[0]);
        return { error: { text: fault?.detail, functionArgument: index < 0 ? undefined : BigInt(index) } };
      }
    },
  };
}

/** Turns every exception into a diagnostic: of a crash, the engine shows only that the plugin did not respond. */
async function reply<T extends object>(
  summary: string,
  work: (diagnostics: Diagnostics) => T | Promise<T>,
): Promise<
  Omit<Partial<T>, "$typeName" | "$unknown" | "diagnostics"> & { diagnostics: Init<typeof DiagnosticSchema>[] }
> {
  const diagnostics = new Diagnostics();
  let result: Partial<T> = {};
  try {
    result = await work(diagnostics);
  } catch (error) {
    diagnostics.caught(summary, error);
  }
  const encoded = diagnostics.list.map(({ severity, summary, detail, path }) => ({
    severity: severity === "error" ? Diagnostic_Severity.ERROR : Diagnostic_Severity.WARNING,
    summary,
    detail,
    attribute: path?.length ? encodePath(path) : undefined,
  }));
  return { ...result, diagnostics: encoded };
}

function validate(
  typeName: string,
  find: (typeName: string) => Validated | Promise<Validated>,
  config: DynamicValue | undefined,
  writeOnlyAllowed?: boolean,
): Promise<{ diagnostics: Init<typeof DiagnosticSchema>[] }> {
  return reply(`Invalid ${typeName}`, async (diagnostics) => {
    const type = await find(typeName);
    validateConfig(type, decode(type, config) ?? {}, diagnostics, writeOnlyAllowed);
    return {};
  });
}

function finderOf<T extends { definition: { type: string } }>(
  noun: string,
  loadAround: (name: string) => Promise<readonly T[] | undefined>,
): (name: string) => Promise<T> {
  const index = new Map<string, T>();
  return async (name) => {
    if (!index.has(name)) {
      for (const type of (await loadAround(name)) ?? []) index.set(type.definition.type, type);
    }
    const type = index.get(name);
    if (!type) throw new Error(`This provider has no ${noun} ${name}.`);
    return type;
  };
}

const engineTypes = new WeakMap<Fields, EngineType>();

function typeOf({ fields }: Typed): EngineType {
  const type = engineTypes.get(fields) ?? engineType(objectSpec(fields));
  engineTypes.set(fields, type);
  return type;
}

function decode(type: Typed, value: DynamicValue | undefined): ValueObject | null {
  return decodeValue(typeOf(type), value?.msgpack) as ValueObject | null;
}

function encode(type: Typed, value: Value): { msgpack: Uint8Array } {
  return { msgpack: encodeValue(typeOf(type), value) };
}

function encodeStored(type: Resource<unknown>, state: StoredState): { msgpack: Uint8Array } {
  return encode(type, storable(objectSpec(type.fields), readState(typeOf(type), state)));
}

function decodeIdentity(type: Resource<unknown>, identity: Identity | undefined): ValueObject | null {
  const fields = identity && identityFields(type);
  return fields ? decode({ fields }, identity?.data) : null;
}

/** Null is spelt out, as Terraform needs its type after an import by identity. */
function encodeIdentity(type: Resource<unknown>, identity: Value): Init<typeof IdentitySchema> | undefined {
  const fields = identityFields(type);
  return fields && { data: encode({ fields }, identity) };
}

/** The identity that goes with a call's new state. It never throws, which would lose that state. */
function identityAfter(
  type: Resource<unknown>,
  state: ValueObject | null,
  stored: ValueObject | null,
  diagnostics: Diagnostics,
): Init<typeof IdentitySchema> | undefined {
  try {
    // State that comes with an error may be incomplete, and an identity made from it would be wrong for good.
    return encodeIdentity(type, state && (diagnostics.hasErrors ? stored : identityToStore(type, state, stored)));
  } catch (error) {
    diagnostics.caught(`Could not identify ${type.definition.type}`, error);
    return encodeIdentity(type, stored);
  }
}

function encodePath(path: Path): Init<typeof AttributePathSchema> {
  return {
    steps: path.map((step) => {
      if (typeof step === "string") return { selector: { case: "attributeName", value: step } };
      if (typeof step === "number") return { selector: { case: "elementKeyInt", value: BigInt(step) } };
      return { selector: { case: "elementKeyString", value: step.key } };
    }),
  };
}

function encodeTime(time: Date | undefined): { seconds: bigint } | undefined {
  return time && { seconds: BigInt(Math.floor(time.getTime() / 1000)) };
}
