import type { Resource, State } from "../resource.ts";
import { type Schema, string } from "../schema/field.ts";
import type { Fields } from "../schema/spec.ts";
import { isEmpty, mapValues, type ValueObject } from "../values.ts";

/** The attributes of a type's identity, if it has one. A required one must be given for an import. */
export function identityFields({ definition: { identity }, fields }: Resource<unknown>): Fields | undefined {
  if (!identity) return undefined;
  const scope = Object.entries(fields).filter(([name]) => identity.scope?.includes(name));
  return { id: string("The import id.").required().spec, ...Object.fromEntries(scope) };
}

/**
 * The identity to store with an object that has just been read. One that it has is kept, since it must never change,
 * though an update may rewrite the id and a read may fill in the scope.
 */
export function identityToStore(
  resource: Resource<unknown>,
  state: ValueObject,
  stored: ValueObject | null,
): ValueObject | null {
  const importId = resource.definition.identity?.importId;
  if (!importId) return null;
  const scope = mapValues(identityFields(resource) ?? {}, (_, name) => state[name] ?? null);
  return stored ?? { ...scope, id: importId(state as State<Schema>) };
}

/** What `read` needs to find the object of an identity. An import by id has no scope. */
export function importSeed({ definition }: Resource<unknown>, { id, ...scope }: ValueObject): ValueObject {
  if (typeof id !== "string" || id.trim() === "") throw new Error("The import id is empty.");
  const seed = { id, ...definition.import?.(id) } as ValueObject;
  for (const [name, value] of Object.entries(scope).filter(([, value]) => !isEmpty(value))) {
    if ((seed[name] ?? value) !== value) {
      const [inId, given] = [seed[name], value].map((text) => JSON.stringify(text));
      throw new Error(`The identity's id names the ${name} ${inId}, but its ${name} is ${given}.`);
    }
    seed[name] = value;
  }
  return seed;
}
