import type { Resource, StoredState } from "../resource.ts";

/** Brings state of any earlier schema version up to the current one. */
export function upgradeState({ definition }: Resource<unknown>, state: StoredState, version: number): StoredState {
  const upgrades = definition.upgrades ?? [];
  if (version > upgrades.length) {
    throw new Error(
      `The state has schema version ${version}, and this provider knows versions up to ${upgrades.length}. ` +
        "Use the newer provider that wrote it.",
    );
  }
  return upgrades.slice(version).reduce((older, upgrade) => upgrade(older), state);
}

/** Converts the state of a `moved` block's source. The same type may come from any provider, such as an incumbent. */
export function moveState(
  target: Resource<unknown>,
  sourceType: string,
  state: StoredState,
  version: number,
): StoredState {
  const { type, sameAs = [], movedFrom = {} } = target.definition;
  if (sourceType === type || sameAs.includes(sourceType)) return upgradeState(target, state, version);
  const convert = Object.hasOwn(movedFrom, sourceType) ? movedFrom[sourceType] : undefined;
  if (convert) return convert(state, version);
  const sources = [...sameAs.filter((name) => name !== type), ...Object.keys(movedFrom)];
  throw new Error(
    `${type} cannot take over the state of ${sourceType}. ` +
      (sources.length > 0 ? `It can be moved from ${sources.join(", ")}.` : "Import the object instead."),
  );
}
