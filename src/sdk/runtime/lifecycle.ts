import type { Diagnostics } from "../diagnostics.ts";
import { encodeValue } from "../protocol/codec.ts";
import type { Reading, Resource, Review, Update } from "../resource.ts";
import type { Schema } from "../schema/field.ts";
import { reconcileObject } from "../schema/reconcile.ts";
import { engineType, objectSpec, type Spec, secretsIn, settle, storable } from "../schema/spec.ts";
import { configuredTimeout, type Step } from "../timeouts.ts";
import { isEmpty, isKnown, isZero, UNKNOWN, type Value, type ValueObject } from "../values.ts";
import { importSeed } from "./identity.ts";
import { isElsewhere, locate, notFoundElsewhere, refuseRealObjectInSimulator } from "./place.ts";
import { changedFields, type PlannedChange } from "./plan-change.ts";
import type { PrivateState } from "./private-state.ts";
import type { Access, Session } from "./session.ts";

/** How long to spend on learning what a failed update did. */
const TIDYING_TIMEOUT = "15s";

/**
 * Runs one resource's handlers for one call of the engine, and keeps the promises that hold for every type.
 * No method throws: a failure becomes a diagnostic, and the result is the state to store all the same.
 * `privateState` is updated in place.
 */
export class Lifecycle {
  constructor(
    private readonly session: Session,
    private readonly resource: Resource<unknown>,
    private readonly privateState: PrivateState,
    private readonly diagnostics: Diagnostics,
  ) {}

  /** Returns null if the object is gone. */
  async read(state: ValueObject): Promise<ValueObject | null> {
    try {
      return await this.#run("refresh", state, async (access) => {
        refuseRealObjectInSimulator(this.privateState, access);
        return this.#refresh(access, state);
      });
    } catch (error) {
      this.#fail("read", state, error);
      return state;
    }
  }

  async review(config: ValueObject, prior: ValueObject | null, change: PlannedChange): Promise<void> {
    const { definition } = this.resource;
    const { planned, changed, replacedBy } = change;
    if (!definition.review || !this.session.isConnected) return;
    try {
      await this.#run("read", planned, async ({ client, signal }) => {
        const changes = (name: string): boolean => changed.includes(name);
        const isReplaced = (): boolean => replacedBy.length > 0;
        const review = { config, prior, planned, changes, isReplaced, signal, warn: this.diagnostics.warn };
        await definition.review?.(client, review as unknown as Review<Schema>);
      });
    } catch (error) {
      this.#fail("plan", planned, error);
    }
  }

  /** Returns null if nothing was made. State that comes with an error is stored as tainted. */
  async create(planned: ValueObject, config: ValueObject): Promise<ValueObject | null> {
    const saved: ValueObject = {};
    const hasId = (): boolean => !isEmpty(saved.id ?? null);
    this.#hide(config);
    try {
      return await this.#run("create", planned, async (access) => {
        Object.assign(this.privateState, await locate(access), { written: true });
        await this.resource.definition.create(access.client, this.#change(access, planned, config, saved));
        if (!hasId()) throw new TypeError("create returned without saving an id");
        return this.#readBack(access, { ...planned, ...saved });
      });
    } catch (error) {
      this.#fail("create", { ...planned, ...saved }, error);
      return hasId() ? this.#withSaved(planned, saved) : null;
    }
  }

  async update(prior: ValueObject, planned: ValueObject, config: ValueObject): Promise<ValueObject> {
    const { unrecorded = [] } = this.privateState;
    const changed = changedFields(this.resource, prior, planned).filter(
      (name) => name !== "timeouts" && planned[name] !== UNKNOWN && !unrecorded.includes(name),
    );
    const saved: ValueObject = {};
    this.#hide(config);
    this.#hide(prior);
    try {
      const state = await this.#run("update", planned, async (access) => {
        refuseRealObjectInSimulator(this.privateState, access);
        if (changed.length === 0 && isKnown(planned) && !this.resource.definition.legacy) {
          // A read could only find drift, which a strict type may not report in an apply.
          return planned;
        }
        if (changed.length > 0) {
          const update = { ...this.#change(access, planned, config, saved), prior, changed: new Set(changed) };
          await this.resource.definition.update?.(access.client, update as unknown as Update<Schema>);
        }
        return this.#readBack(access, { ...planned, ...saved });
      });
      this.privateState.written = true;
      this.privateState.unrecorded &&= unrecorded.filter((name) => isZero(state[name] ?? null));
      return state;
    } catch (error) {
      this.#fail("update", prior, error);
      return this.#whatWasDone(this.#withSaved(prior, saved));
    }
  }

  /** Returns null once the object is gone. */
  async delete(state: ValueObject): Promise<ValueObject | null> {
    try {
      await this.#run("delete", state, async (access) => {
        // The engine withholds a tainted object's private state, so the lack of a record cannot be refused outright.
        if (this.privateState.place) refuseRealObjectInSimulator(this.privateState, access);
        if (isElsewhere(this.privateState, await locate(access))) await this.#refresh(access, state);
        await this.resource.definition.delete(access.client, this.#reading(access, state));
      });
      return null;
    } catch (error) {
      this.#fail("delete", state, error);
      return state;
    }
  }

  /** Returns the seed from which the engine's next read fills in the state. */
  async import(identity: ValueObject): Promise<ValueObject | null> {
    try {
      const seed = importSeed(this.resource, identity);
      const state = storable(objectSpec(this.resource.fields), seed) as ValueObject;
      const fields = Object.entries(this.resource.fields);
      const unrecorded = fields.filter(([, spec]) => spec.unreadable).map(([name]) => name);
      Object.assign(this.privateState, await this.#run("read", state, locate), {
        written: true,
        imported: true,
        unrecorded,
      });
      return state;
    } catch (error) {
      this.#fail("import", identity, error);
      return null;
    }
  }

  async #refresh(access: Access, expected: ValueObject): Promise<ValueObject | null> {
    const { definition, fields } = this.resource;
    const report = await definition.read(access.client, this.#reading(access, expected));
    const current = await locate(access);
    if (report === null) {
      if (isElsewhere(this.privateState, current)) throw notFoundElsewhere(this.privateState, current);
      return null;
    }
    Object.assign(this.privateState, current, { imported: undefined });
    return reconcileObject(fields, report, expected, definition.legacy ?? false);
  }

  async #readBack(access: Access, expected: ValueObject): Promise<ValueObject> {
    const state = await this.#refresh(access, expected);
    if (!state) throw new Error("The object was gone when it was read back. Something else may have deleted it.");
    // A reply that does not fit the schema must fail here, where the id can still be saved.
    encodeValue(engineType(objectSpec(this.resource.fields)), state);
    return state;
  }

  /** State for after a failure. A saved value that does not fit its field is left out, so that the rest survives. */
  #withSaved(base: ValueObject, saved: ValueObject): ValueObject {
    const { fields } = this.resource;
    const fitting = Object.entries(saved).filter(([name, value]) => fields[name] && fits(fields[name], value));
    return storable(objectSpec(fields), { ...base, ...Object.fromEntries(fitting) }) as ValueObject;
  }

  async #whatWasDone(state: ValueObject): Promise<ValueObject> {
    try {
      return await this.session.run(state, { timeout: TIDYING_TIMEOUT, tidying: true }, (access) => {
        refuseRealObjectInSimulator(this.privateState, access);
        return this.#readBack(access, state);
      });
    } catch {
      // The update's own error has been reported, and the next refresh reads again.
      return state;
    }
  }

  #run<T>(step: Step | "refresh", values: ValueObject, work: (access: Access) => Promise<T>) {
    this.#hide(values);
    const isRefresh = step === "refresh";
    const timeout = configuredTimeout(this.resource.definition, isRefresh ? "read" : step, values);
    return this.session.run(this.#settle(values), { timeout, isRefresh }, work);
  }

  #reading({ signal, settings }: Access, state: ValueObject): Reading<Schema> {
    const { memory, imported = false } = this.privateState;
    return {
      signal,
      settings,
      memory,
      imported,
      warn: this.diagnostics.warn,
      state: this.#settle(state) as Reading<Schema>["state"],
    };
  }

  #change({ signal, settings }: Access, planned: ValueObject, config: ValueObject, saved: ValueObject) {
    const save = (values: object): void => {
      Object.assign(saved, Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)));
    };
    const { memory } = this.privateState;
    return {
      signal,
      settings,
      memory,
      save,
      warn: this.diagnostics.warn,
      values: this.#settle(planned),
      config: this.#settle(config),
    };
  }

  #settle(values: ValueObject): ValueObject {
    return settle(objectSpec(this.resource.fields), values) as ValueObject;
  }

  #hide(values: ValueObject): void {
    this.diagnostics.hide(secretsIn(objectSpec(this.resource.fields), values));
  }

  #fail(step: string, values: ValueObject, error: unknown): void {
    const [name, id] = [values.name, values.id].map((text) => (typeof text === "string" && text) || undefined);
    const label = [name && JSON.stringify(name), id && id !== name && (name ? `(${id})` : id)].filter(Boolean);
    this.diagnostics.caught(["Could not", step, this.resource.definition.type, ...label].join(" "), error);
  }
}

function fits(spec: Spec, value: Value): boolean {
  try {
    encodeValue(engineType(spec), value);
    return true;
  } catch {
    return false;
  }
}
