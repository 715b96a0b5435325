import { Decoder, Encoder, ExtData } from "@msgpack/msgpack";
import { formatPath, type Path } from "../diagnostics.ts";
import type { StoredState } from "../resource.ts";
import {
  Dynamic,
  type EngineType,
  ExactNumber,
  isObject,
  mapValues,
  member,
  parseNumber,
  UNKNOWN,
  type Value,
} from "../values.ts";

/** Only a dynamic value can nest deeper than its schema. */
const MAX_DEPTH = 64;

// The library refuses the key `__proto__`, so every key is read with a mark before it. Strings are read as bytes
// because its own decoding drops a leading byte order mark.
const KEY_MARK = ":";
const decoder = new Decoder({
  useBigInt64: true,
  rawStrings: true,
  keyDecoder: {
    canBeCached: () => true,
    decode: (bytes, offset, length) => KEY_MARK + text(bytes.subarray(offset, offset + length)),
  },
});
const encoder = new Encoder({ maxDepth: 4 * MAX_DEPTH });
const UNKNOWN_ON_WIRE = new ExtData(0, Uint8Array.of(0));

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

function text(bytes: Uint8Array): string {
  return utf8.decode(bytes);
}

/** How the two formats that the engine sends differ. */
interface Format {
  readonly keyMark: string;
  readonly splitDynamic: (raw: unknown) => [EngineType, unknown];
}

const MSGPACK: Format = {
  keyMark: KEY_MARK,
  splitDynamic: (raw) => {
    const [type, value] = raw as [Uint8Array, unknown];
    return [JSON.parse(text(type)), value];
  },
};

const STATE_JSON: Format = {
  keyMark: "",
  splitDynamic: (raw) => [member(raw, "type") as EngineType, member(raw, "value")],
};

export function decodeValue(type: EngineType, bytes: Uint8Array | undefined): Value {
  return bytes?.length ? read(type, decoder.decode(bytes), MSGPACK, []) : null;
}

/** A pattern for a whole string would overflow the stack on one with megabytes of escapes. */
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.e+-]*/gi;

/** Parses stored state. A number that `JSON.parse` would round becomes a string, which `readState` accepts. */
export function parseState(json: Uint8Array | undefined): StoredState {
  if (!json?.length) throw new Error("The state is in the format of Terraform 0.11. Refresh it with 0.12 or later.");
  let isInString = false;
  const quoteInexact = (token: string): string => {
    if (token === '"') isInString = !isInString;
    return !isInString && parseNumber(token) instanceof ExactNumber ? `"${token}"` : token;
  };
  return JSON.parse(text(json).replace(ESCAPE_QUOTE_OR_NUMBER, quoteInexact));
}

/** Fits stored state to a type: fields that the type lacks are dropped, and those that the state lacks are null. */
export function readState(type: EngineType, state: StoredState): Value {
  return read(type, state, STATE_JSON, []);
}

function read(type: EngineType, raw: unknown, format: Format, path: Path): Value {
  if (raw === null || raw === undefined) return null;
  // Extension 0 is an unknown, and 12 an unknown with hints that we have no use for.
  if (raw instanceof ExtData) return UNKNOWN;
  if (path.length > MAX_DEPTH)
    throw new Error(`${formatPath(path.slice(0, 1))} is nested deeper than ${MAX_DEPTH} levels.`);
  if (type === "dynamic") {
    const [innerType, inner] = format.splitDynamic(raw);
    return new Dynamic(innerType, read(innerType, inner, format, path));
  }
  if (typeof type === "string") return scalar(type, raw instanceof Uint8Array ? text(raw) : raw, path);

  if (type[0] === "object" || type[0] === "map") {
    if (!isObject(raw) || raw instanceof Uint8Array) throw mismatch(type[0], path);
    if (type[0] === "object") {
      return mapValues(type[1], (inner, name) =>
        read(inner, member(raw, format.keyMark + name), format, [...path, name]),
      );
    }
    const entries = Object.entries(raw).map(([marked, value]) => [marked.slice(format.keyMark.length), value] as const);
    return Object.fromEntries(entries.map(([key, value]) => [key, read(type[1], value, format, [...path, { key }])]));
  }
  if (!Array.isArray(raw)) throw mismatch(type[0], path);
  return raw.map((element, index) => read(elementType(type, index), element, format, [...path, index]));
}

function elementType(type: Exclude<EngineType, string>, index: number): EngineType {
  return (type[0] === "tuple" ? type[1][index] : type[1]) as EngineType;
}

/** Converts between strings, numbers and booleans as the engine does, since clouds and old state mix them. */
function scalar(type: "string" | "number" | "bool", raw: unknown, path: Path): string | boolean | number | ExactNumber {
  if (typeof raw === "object" && !(raw instanceof ExactNumber)) throw mismatch(type, path);
  const written = String(raw);
  if (type === "string") return written;
  if (type === "bool" && (written === "true" || written === "false")) return written === "true";
  if (type === "number" && typeof raw === "number" && !Number.isNaN(raw)) return raw;
  const number = type === "number" ? parseNumber(written) : undefined;
  if (number === undefined) throw mismatch(type, path);
  return number;
}

function mismatch(expected: string, path: Path): Error {
  return new Error(`${formatPath(path) || "The value"} is not of type ${expected}.`);
}

export function encodeValue(type: EngineType, value: Value): Uint8Array {
  return encoder.encode(write(type, value, []));
}

function write(type: EngineType, value: Value | undefined, path: Path): unknown {
  if (value === null || value === undefined) return null;
  if (value === UNKNOWN) return UNKNOWN_ON_WIRE;
  if (type === "dynamic") {
    if (!(value instanceof Dynamic)) throw mismatch(type, path);
    return [Buffer.from(JSON.stringify(value.type)), write(value.type, value.value, path)];
  }
  if (typeof type === "string") {
    const converted = scalar(type, value, path);
    // As a float, 0.1 would reach the engine as a slightly different number.
    const isFraction = typeof converted === "number" && Number.isFinite(converted) && !Number.isInteger(converted);
    return isFraction || converted instanceof ExactNumber ? String(converted) : converted;
  }

  if (type[0] === "object" || type[0] === "map") {
    if (!isObject(value)) throw mismatch(type[0], path);
    return type[0] === "object"
      ? mapValues(type[1], (inner, name) => write(inner, member(value, name), [...path, name]))
      : mapValues(value, (element, key) => write(type[1], element, [...path, { key }]));
  }
  if (!Array.isArray(value)) throw mismatch(type[0], path);
  return value.map((element, index) => write(elementType(type, index), element, [...path, index]));
}
