import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isKnown, mapValues, UNKNOWN } from "../values.ts";
import { block, blockList, blockSet, int, list, map, object, set, specsOf, string } from "./field.ts";
import { forcesReplacement, planObject } from "./plan.ts";
import { reconcileObject } from "./reconcile.ts";
import { absent, isConfigurable, mapChildren, nestedFields, objectSpec } from "./spec.ts";

const caseless = string().comparedAs((text) => text.toLowerCase());
const part = {
  name: caseless.required(),
  note: caseless.optional(),
  size: int().default(1),
  address: caseless.optional().computed(),
  id: string().computed(),
};
const withSecret = { ...part, secret: string().optional().writeOnly() };
const fields = specsOf({
  ...withSecret,
  words: set(caseless).optional(),
  single: object({ ...withSecret, inner: list(object(part)).optional() }).optional(),
  listed: list(object(withSecret)).optional().identifiedBy("name"),
  unordered: set(object(part)).optional(),
  keyed: map(object(withSecret)).optional(),
  one: block("", part),
  ordered: blockList("", { ...part, inner: blockList("", part) }).identifiedBy("name"),
  bag: blockSet("", part).identifiedBy("name"),
});
const root = objectSpec(fields);
const STRICT = { legacy: false };

/** Few distinct values, so that two configurations have much in common. */
function configsOf(spec, blanks) {
  const { shape } = spec;
  if (shape.kind === "string") return fc.constantFrom("a", "A", "b", "B", "c", "");
  if (shape.kind === "int") return fc.constantFrom(0, 1, 2);
  if (shape.kind === "object") {
    const ofField = (field) => {
      if (!isConfigurable(field)) return fc.constant(null);
      const given = configsOf(field, blanks);
      const others = field.block ? [absent(field)] : blanks.filter((blank) => blank !== null || !field.required);
      return others.length > 0 ? fc.oneof(given, given, fc.constantFrom(...others)) : given;
    };
    return fc.record(mapValues(shape.fields, ofField), { noNullPrototype: true });
  }
  const elements = configsOf(shape.element, blanks);
  if (shape.kind === "map") return fc.dictionary(fc.constantFrom("x", "y"), elements, { noNullPrototype: true });
  const selector = (element) => String(element.name ?? element).toLowerCase();
  return shape.kind === "set"
    ? fc.uniqueArray(elements, { maxLength: 3, selector })
    : fc.array(elements, { maxLength: 3 });
}
const configs = configsOf(root, [null]);

/** What a cloud makes of a plan: it chooses the unknowns, lowers the case and reverses the sets. */
function cloudOf(planned) {
  let serial = 0;
  const choose = (spec, value) => {
    if (value === UNKNOWN) return `chosen-${serial++}`;
    if (typeof value === "string") return value.toLowerCase();
    const chosen = mapChildren(spec, value, choose);
    return spec.shape.kind === "set" ? (chosen?.toReversed() ?? []) : chosen;
  };
  return choose(root, planned);
}

function apply(config, prior, legacy = false) {
  const planned = planObject(fields, config, prior, { legacy });
  const cloud = cloudOf(planned);
  return { planned, cloud, state: reconcileObject(fields, cloud, planned, legacy) };
}

/** The engine's rules for a strict plan. Returns the paths that break them. */
function breaches(schema, config, prior, planned, at = "") {
  return Object.entries(schema).flatMap(([name, spec]) => {
    const [wanted, was, plan] = [config[name], prior?.[name] ?? null, planned[name]];
    const path = `${at}.${name}`;
    if (spec.writeOnly) return plan === null ? [] : [path];
    if (wanted === UNKNOWN) return plan === UNKNOWN ? [] : [path];
    if (wanted === null) return plan === null || spec.computed || spec.default !== undefined ? [] : [path];
    if (!spec.block && was !== null && isDeepStrictEqual(plan, was)) return [];

    const inner = nestedFields(spec);
    if (!inner) return isDeepStrictEqual(plan, wanted) ? [] : [path];
    if (spec.shape.kind === "object") return breaches(inner, wanted, was, plan, path);
    if (!isDeepStrictEqual(Object.keys(plan).sort(), Object.keys(wanted).sort())) return [path];
    if (spec.shape.kind === "set") return [];
    return Object.keys(wanted).flatMap((key) => breaches(inner, wanted[key], was?.[key], plan[key], `${path}[${key}]`));
  });
}

/** The engine's rule for a result: whatever the plan knew stays as it was. */
function keepsPlan(spec, planned, result) {
  const { shape } = spec;
  if (planned === UNKNOWN) return true;
  if (typeof planned !== "object" || planned === null || result === null) return planned === result;
  if (Object.keys(planned).length !== Object.keys(result).length) return false;
  if (shape.kind === "set") return planned.every((one) => result.some((other) => keepsPlan(shape.element, one, other)));
  return Object.keys(planned).every((key) => keepsPlan(shape.element ?? shape.fields[key], planned[key], result[key]));
}

describe("for any configurations", () => {
  const holds = (property) => fc.assert(property, { seed: 4, numRuns: 150 });

  test.each([false, true])("the plan after an apply and a refresh is empty (legacy: %s)", (legacy) => {
    holds(
      fc.property(configs, configs, (first, second) => {
        const { state, cloud } = apply(second, apply(first, null, legacy).state, legacy);
        expect(isKnown(state)).toBe(true);
        const refreshed = reconcileObject(fields, cloud, state, legacy);
        expect(refreshed).toEqual(state);
        expect(planObject(fields, second, refreshed, { legacy })).toEqual(state);
      }),
    );
  });

  test("a strict plan obeys the engine's rules", () => {
    holds(
      fc.property(fc.option(configs), configsOf(root, [null, UNKNOWN]), (first, second) => {
        const prior = first && apply(first, null).state;
        expect(breaches(fields, second, prior, planObject(fields, second, prior, STRICT))).toEqual([]);
      }),
    );
  });

  test("a strict result keeps to its plan", () => {
    holds(
      fc.property(configs, configs, (first, second) => {
        const { planned, state } = apply(second, apply(first, null).state);
        expect(mapValues(fields, (spec, name) => keepsPlan(spec, planned[name], state[name]))).toEqual(
          mapValues(fields, () => true),
        );
      }),
    );
  });

  test.each(["listed", "ordered", "bag"])("reordering and editing %s keeps each element's computed values", (name) => {
    const names = fc.shuffledSubarray(["a", "b", "c", "d", "e"]);
    holds(
      fc.property(names, names, fc.boolean(), (before, after, legacy) => {
        const config = (keys, size) => ({ [name]: keys.map((key) => ({ name: key, size })) });
        const { state } = apply(config(before, 1), null, legacy);
        const planned = planObject(fields, config(after, 2), state, { legacy })[name];
        const idOf = (key) => state[name].find((element) => element.name === key)?.id ?? UNKNOWN;
        expect(planned.map(({ id }) => id)).toEqual(after.map(idOf));
      }),
    );
  });
});

test("a lone block keeps its computed values through any edit but one of its identity", () => {
  const lone = blockList("", part).atMost(1);
  const prior = { lone: [{ name: "a", id: "1" }] };
  const idAfterRenaming = (field) =>
    planObject(specsOf({ lone: field }), { lone: [{ name: "b" }] }, prior, STRICT).lone[0].id;
  expect([lone, lone.identifiedBy("name")].map(idAfterRenaming)).toEqual(["1", UNKNOWN]);
});

test("only a legacy type takes an empty value for null", () => {
  const schema = specsOf({ note: string().optional(), words: list(string()).optional() });
  const prior = { note: "", words: null };
  const config = { note: null, words: [] };
  expect(planObject(schema, config, prior, { legacy: true })).toEqual(prior);
  expect(planObject(schema, config, prior, STRICT)).toEqual(config);
});

test("a nested object that is reported without its parts keeps them", () => {
  const schema = specsOf({ boot: object({ image: string().optional() }).optional() });
  expect(reconcileObject(schema, { boot: {} }, { boot: { image: "a" } }, false)).toEqual({ boot: { image: "a" } });
});

describe("a replacing field inside an object", () => {
  const inner = { zone: string().optional().replaces(), size: int().optional() };
  const [single, repeated, keyed] = [block("", inner), blockList("", inner), map(object(inner))].map(
    ({ spec }) => spec,
  );

  test.each([
    ["changes", single, { zone: "a" }, { zone: "b" }, true],
    ["may change", single, { zone: "a" }, UNKNOWN, true],
    ["comes with a new block", repeated, [], [{ zone: "a" }], true],
    ["goes with its entry", keyed, { x: { zone: "a" } }, {}, true],
    ["stays while its neighbour changes", single, { zone: "a", size: 1 }, { zone: "a", size: UNKNOWN }, false],
    ["is unset in a new object", single, null, { size: 1 }, false],
    ["is unset in a new block", repeated, [{ zone: "a" }], [{ zone: "a" }, { size: 1 }], false],
    ["is unset in a removed entry", keyed, { x: { size: 1 } }, null, false],
  ])("%s", (_, spec, prior, planned, replaces) => {
    for (const legacy of [false, true]) expect(forcesReplacement(spec, prior, planned, legacy)).toBe(replaces);
  });
});
