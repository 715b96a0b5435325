import { isDeepStrictEqual } from "node:util";
import { decodeValue, encodeValue } from "../../src/sdk/protocol/codec.ts";
import { createService } from "../../src/sdk/protocol/service.ts";
import { Session } from "../../src/sdk/runtime/session.ts";
import { absent, engineType, mapChildren, objectSpec } from "../../src/sdk/schema/spec.ts";

/**
 * Plays the engine's part in this process, through the protocol's own handlers, for tests of fine points.
 * One configuration serves many plans here, as under no engine, so reads are shared only if `env` asks for it.
 */
export async function drive(provider, env = {}, settings = {}) {
  const session = new Session(provider, { env: { FREEHOLD_SHARING: "off", ...env }, log: () => {} });
  const service = createService(session);
  accept(await service.configureProvider({ config: codecOf(provider).encode(settings) }));
  const find = (types, typeName) => codecOf(types.find(({ definition }) => definition.type === typeName));

  return {
    session,
    /** One resource in a state of its own. */
    resource: (typeName: string) => new Driven(service, typeName, find(provider.definition.resources, typeName)),
    async data(typeName: string, values = {}) {
      const codec = find(provider.definition.dataSources, typeName);
      const request = { typeName, config: codec.encode(values) };
      accept(await service.validateDataResourceConfig(request));
      return codec.decode(accept(await service.readDataSource(request)).state);
    },
  };
}

class Driven {
  state = null;
  private = new Uint8Array();
  config = null;
  /** The warnings of the last call, as "summary: detail". */
  warnings: string[] = [];

  constructor(
    readonly service,
    readonly typeName: string,
    readonly codec,
  ) {}

  /** Refreshes, as the engine does, and plans. */
  async plan(config = this.config) {
    const { service, typeName, codec } = this;
    this.#accept(
      await service.validateResourceConfig({
        typeName,
        config: codec.encode(config),
        clientCapabilities: { writeOnlyAttributesAllowed: true },
      }),
    );
    await this.refresh();
    return this.#plan(config, this.state);
  }

  /** Plans and applies. A failure is thrown after the state that came with it has been stored. */
  async apply(config = this.config) {
    let { action, planned } = await this.plan(config);
    this.config = config;
    if (action === "replace") {
      await this.destroy();
      ({ planned } = await this.#plan(config, null));
    }
    if (action !== "none") await this.#apply(planned, config);
    return this.state;
  }

  async refresh() {
    if (!this.state) return null;
    const request = { typeName: this.typeName, currentState: this.codec.encode(this.state), private: this.private };
    const reply = this.#accept(await this.service.readResource(request));
    this.private = reply.private;
    this.state = this.codec.decode(reply.state);
    return this.state;
  }

  /** The warnings of a plan that destroys it. */
  async planDeletion() {
    await this.refresh();
    return (await this.#plan(null, this.state)).warnings;
  }

  /** Destroys without a refresh. */
  async destroy() {
    if (this.state) await this.#apply(null, null);
  }

  async import(id: string) {
    const reply = this.#accept(await this.service.importResourceState({ typeName: this.typeName, id }));
    const [imported] = reply.importedResources;
    this.private = imported.private;
    this.state = this.codec.decode(imported.state);
    return this.refresh();
  }

  /** Takes over state as another provider wrote it: JSON, without our private state. */
  async inherit(state, version = 0) {
    const rawState = { json: Buffer.from(JSON.stringify(state)) };
    const reply = await this.service.upgradeResourceState({
      typeName: this.typeName,
      version: BigInt(version),
      rawState,
    });
    this.private = new Uint8Array();
    this.state = this.codec.decode(this.#accept(reply).state);
    return this.state;
  }

  async #plan(config, prior) {
    const { typeName, codec } = this;
    const request = {
      typeName,
      config: codec.encode(config),
      priorState: codec.encode(prior),
      priorPrivate: this.private,
    };
    const reply = this.#accept(await this.service.planResourceChange(request));
    const replacedBy = (reply.requiresReplace ?? []).map(({ steps }) => steps[0].selector.value);
    const isSame = isDeepStrictEqual(codec.decode(reply.plannedState), codec.decode(request.priorState));
    const change = replacedBy.length > 0 ? "replace" : isSame ? "none" : "update";
    return {
      action: prior ? change : "create",
      planned: codec.decode(reply.plannedState),
      replacedBy,
      warnings: this.warnings,
    };
  }

  async #apply(planned, config) {
    const { typeName, codec } = this;
    const reply = await this.service.applyResourceChange({
      typeName,
      priorState: codec.encode(this.state),
      plannedState: codec.encode(planned),
      config: codec.encode(config),
      plannedPrivate: this.private,
    });
    this.private = reply.private;
    this.state = codec.decode(reply.newState);
    this.#accept(reply);
  }

  #accept(reply) {
    this.warnings = reply.diagnostics.filter(({ severity }) => severity === WARNING).map(format);
    return accept(reply);
  }
}

const WARNING = 2;

function format({ summary, detail, attribute }) {
  const path = attribute?.steps.map(({ selector }) => selector.value).join(".");
  return `${summary}: ${detail}${path ? ` [at ${path}]` : ""}`;
}

function accept(reply) {
  const errors = reply.diagnostics.filter(({ severity }) => severity !== WARNING);
  if (errors.length > 0) throw new Error(errors.map(format).join("\n"));
  return reply;
}

/** Values may leave out whatever HCL may leave out. */
function codecOf({ fields }) {
  const spec = objectSpec(fields);
  const type = engineType(spec);
  const complete = (field, value) => (value === null ? absent(field) : mapChildren(field, value, complete));
  return {
    encode: (values) => ({ msgpack: encodeValue(type, complete(spec, values)) }),
    decode: (value) => decodeValue(type, value?.msgpack),
  };
}
