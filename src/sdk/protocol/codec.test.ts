import { decode, ExtData, encode } from "@msgpack/msgpack";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Dynamic, ExactNumber, isObject, mapValues, parseNumber, UNKNOWN } from "../values.ts";
import { decodeValue, encodeValue, parseState, readState } from "./codec.ts";

const fromEngine = (type, raw) => decodeValue(type, encode(raw, { useBigInt64: true, maxDepth: 1000 }));
const fromJson = (type, json: string) => readState(type, parseState(Buffer.from(json)));

describe("values from the engine", () => {
  test("extension 0 and extension 12 are both unknown", () => {
    const refined = new ExtData(12, encode({ 1: false, 2: "prefix-" }));
    expect(fromEngine(["list", "string"], [new ExtData(0, Uint8Array.of(0)), refined])).toEqual([UNKNOWN, UNKNOWN]);
    expect([...encodeValue("dynamic", UNKNOWN)]).toEqual([0xd4, 0, 0]);
  });

  test.each([
    [7, 7],
    [0.5, 0.5],
    ["0.1", 0.1],
    [2n ** 40n, 2 ** 40],
    [2n ** 53n + 1n, new ExactNumber("9007199254740993")],
    [-(2n ** 63n), new ExactNumber("-9223372036854775808")],
    ["123456789012345678901234567890", new ExactNumber("123456789012345678901234567890")],
    ["0.10000000000000000001", new ExactNumber("0.10000000000000000001")],
  ])("the number %s is read without loss", (raw, expected) => {
    expect(fromEngine("number", raw)).toStrictEqual(expected);
  });

  test("the schema decides whether digits are a number", () => {
    expect(fromEngine(["tuple", ["string", "number"]], ["010", "010"])).toEqual(["010", 10]);
  });

  test("a fraction goes back as decimal text, not as the nearest float", () => {
    expect(decode(encodeValue(["list", "number"], [0.1, 3]))).toEqual(["0.1", 3]);
  });

  test("a dynamic value is its type as JSON bytes, then the value", () => {
    const raw = [Buffer.from('["list","bool"]'), [true]];
    const value = new Dynamic(["list", "bool"], [true]);
    expect(fromEngine("dynamic", raw)).toStrictEqual(value);
    expect(encodeValue("dynamic", value)).toEqual(encode(raw));
  });

  test("__proto__ is a key like any other", () => {
    const value = fromEngine(["map", ["map", "bool"]], JSON.parse('{"__proto__": {"polluted": true}}'));
    expect(Object.entries(value)).toEqual([["__proto__", { polluted: true }]]);
    expect(value.polluted).toBeUndefined();
  });

  test.each([65, 100_000])("a value nested %i deep is refused by name", (depth) => {
    const type = Buffer.from(`${'["list",'.repeat(depth)}"bool"${"]".repeat(depth)}`);
    const bytes = Buffer.concat([Buffer.of(0x81), encode("extra"), Buffer.of(0x92), encode(type)]);
    const nested = Buffer.concat([bytes, Buffer.alloc(depth, 0x91), encode(true)]);
    expect(() => decodeValue(["object", { extra: "dynamic" }], nested)).toThrow(
      "extra is nested deeper than 64 levels",
    );
  });

  test("a value of the wrong type is refused by its path, in both directions", () => {
    const type = ["object", { sizes: ["map", ["list", "number"]] }];
    const value = { sizes: { a: [1, "many"] } };
    expect(() => fromEngine(type, value)).toThrow('sizes["a"][1] is not of type number.');
    expect(() => encodeValue(type, value)).toThrow('sizes["a"][1] is not of type number.');
    expect(() => encodeValue("number", Number.NaN)).toThrow("not of type number");
  });
});

describe("stored state", () => {
  test("keeps every digit, and leaves digits in strings alone", () => {
    const type = ["object", { big: "number", text: "string" }];
    expect(fromJson(type, '{"big": 9007199254740993, "text": "\\" 9007199254740993\\\\"}')).toStrictEqual({
      big: new ExactNumber("9007199254740993"),
      text: '" 9007199254740993\\',
    });
  });

  test("may hold megabytes of escapes", () => {
    const text = "\n".repeat(5_000_000);
    expect(fromJson(["object", { text: "string" }], JSON.stringify({ text })).text === text).toBe(true);
  });

  test("loses retired fields and gains new ones as null", () => {
    expect(fromJson(["object", { constructor: "bool" }], '{"retired": 1}')).toEqual({ constructor: null });
  });

  test("in the flat format of Terraform 0.11 is refused with advice", () => {
    expect(() => parseState(new Uint8Array())).toThrow("Refresh it with 0.12 or later");
  });
});

describe("for any type and value", () => {
  const key = fc.oneof(fc.string({ unit: "binary", maxLength: 3 }), fc.constantFrom("__proto__", "toString", ":", "1"));
  const objectOf = (values) => fc.array(fc.tuple(key, values), { maxLength: 3 }).map(Object.fromEntries);
  const { type: types } = fc.letrec((tie) => ({
    type: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("string", "number", "bool", "dynamic"),
      fc.tuple(fc.constantFrom("list", "set", "map"), tie("type")),
      fc.tuple(fc.constant("object"), objectOf(tie("type"))),
      fc.tuple(fc.constant("tuple"), fc.array(tie("type"), { maxLength: 3 })),
    ),
  }));
  const digits = fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n });
  const scalars = {
    string: fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("\ufeffa", '"1e999\\')),
    bool: fc.boolean(),
    number: fc
      .oneof(fc.maxSafeInteger(), digits, fc.double({ min: 1e-9, max: 1e9, noNaN: true }))
      .map((number) => parseNumber(String(number))),
  };

  function valuesOf(type, blank) {
    const inner = (innerType) => valuesOf(innerType, blank);
    return fc.oneof({ weight: 1, arbitrary: blank }, { weight: 6, arbitrary: presentValuesOf(type, inner) });
  }

  function presentValuesOf(type, inner) {
    if (type === "dynamic") {
      const concrete = types.filter((held) => !JSON.stringify(held).includes('"dynamic"'));
      return concrete.chain((held) => inner(held).map((value) => new Dynamic(held, value)));
    }
    if (typeof type === "string") return scalars[type];
    const [kind, parts] = type;
    if (kind === "map") return objectOf(inner(parts));
    if (kind === "tuple") return fc.tuple(...parts.map(inner));
    if (kind !== "object") return fc.array(inner(parts), { maxLength: 3 });
    const entries = Object.entries(parts).map(([name, part]) => fc.tuple(fc.constant(name), inner(part)));
    return fc.tuple(...entries).map(Object.fromEntries);
  }

  const typedValues = (blank) => types.chain((type) => fc.tuple(fc.constant(type), valuesOf(type, blank)));

  function toJson(value) {
    if (value instanceof ExactNumber) return value.text;
    if (value instanceof Dynamic) return `{"value":${toJson(value.value)},"type":${JSON.stringify(value.type)}}`;
    if (Array.isArray(value)) return `[${value.map(toJson)}]`;
    if (!isObject(value)) return JSON.stringify(value);
    return `{${Object.values(mapValues(value, (inner, name) => `${JSON.stringify(name)}:${toJson(inner)}`))}}`;
  }

  test("decoding undoes encoding", () => {
    const property = fc.property(typedValues(fc.constantFrom(null, UNKNOWN)), ([type, value]) => {
      expect(decodeValue(type, encodeValue(type, value))).toEqual(value);
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });

  test("stored state reads back as it was", () => {
    const property = fc.property(typedValues(fc.constant(null)), ([type, value]) => {
      expect(fromJson(type, toJson(value))).toEqual(value);
    });
    fc.assert(property, { seed: 2, numRuns: 400 });
  });
});
