import { randomUUID } from "node:crypto";
import { ArgumentError, Diagnostics } from "../diagnostics.ts";
import type { DataSource, EphemeralResource, Lease, Lookup, ProviderFunction } from "../provider.ts";
import type { Schema } from "../schema/field.ts";
import { planObject } from "../schema/plan.ts";
import { reconcileObject } from "../schema/reconcile.ts";
import { type Fields, objectSpec, secretsIn, settle } from "../schema/spec.ts";
import { validateObject } from "../schema/validate.ts";
import { configuredTimeout, type Timed } from "../timeouts.ts";
import type { Value, ValueObject } from "../values.ts";
import type { Session } from "./session.ts";

export interface Question {
  readonly session: Session;
  readonly config: ValueObject;
  readonly diagnostics: Diagnostics;
}

async function lookUp(
  { session, config, diagnostics }: Question,
  fields: Fields,
  definition: Timed & { readonly legacy?: boolean },
  ask: (client: unknown, lookup: Lookup<Schema>) => Promise<unknown>,
): Promise<ValueObject> {
  const { legacy = false } = definition;
  const spec = objectSpec(fields);
  diagnostics.hide(secretsIn(spec, config));
  const expected = planObject(fields, config, null, { legacy });
  const values = settle(spec, expected) as ValueObject;
  const timeout = configuredTimeout(definition, "read", values);
  const report = await session.run(values, { timeout }, ({ client, signal }) =>
    ask(client, { config: values, signal, warn: diagnostics.warn }),
  );
  return reconcileObject(fields, report, expected, legacy);
}

export function readDataSource({ definition, fields }: DataSource<unknown>, question: Question): Promise<ValueObject> {
  return lookUp(question, fields, definition, (client, lookup) => definition.read(client, lookup));
}

/** The ephemeral resources that are open. The engine holds only a handle, so no secret passes through private data. */
export class Leases {
  readonly #open = new Map<string, { lease: Lease<unknown, Schema>; config: ValueObject; secrets: string[] }>();

  constructor(private readonly session: Session) {}

  async open(
    { definition, fields }: EphemeralResource<unknown>,
    config: ValueObject,
    diagnostics: Diagnostics,
  ): Promise<{ handle: string; values: ValueObject; renewAt?: Date }> {
    const handle = randomUUID();
    const values = await lookUp({ session: this.session, config, diagnostics }, fields, {}, async (client, lookup) => {
      const lease = await definition.open(client, lookup);
      const secrets = [config, lease.values as ValueObject].flatMap((held) => secretsIn(objectSpec(fields), held));
      this.#open.set(handle, { lease, config: lookup.config as ValueObject, secrets });
      return lease.values;
    });
    return { handle, values, renewAt: this.#open.get(handle)?.lease.renewAt };
  }

  async renew(handle: string, diagnostics: Diagnostics): Promise<Date | undefined> {
    const entry = this.#open.get(handle);
    if (!entry) throw new Error("It is not open.");
    diagnostics.hide(entry.secrets);
    return this.session.run(entry.config, {}, async ({ client }) => entry.lease.renew?.(client));
  }

  async close(handle: string, diagnostics: Diagnostics): Promise<void> {
    const entry = this.#open.get(handle);
    if (!entry) return;
    this.#open.delete(handle);
    diagnostics.hide(entry.secrets);
    await this.session.run(entry.config, { tidying: true }, async ({ client }) => entry.lease.close?.(client));
  }
}

export function callFunction({ definition, parameters, returns }: ProviderFunction, values: ValueObject): Value {
  const diagnostics = new Diagnostics();
  validateObject(parameters, values, { diagnostics, legacy: false, writeOnlyAllowed: true });
  const fault = diagnostics.list.find(({ severity }) => severity === "error");
  if (fault) throw new ArgumentError(fault.path ?? [], fault.detail);
  return settle(returns, definition.call(settle(objectSpec(parameters), values) as ValueObject) as Value);
}
