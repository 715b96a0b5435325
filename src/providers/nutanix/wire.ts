// Turns schemas into request bodies and replies into state. The incumbent writes every nested object as a block that
// it fills in when the user leaves it out, and a union as a block with one inner block for each of its types.
import { isRecord } from "../../http/message.ts";
import { blockList, bool, type Field, int, type Report, type Schema, string, type Values } from "../../sdk/index.ts";

type Spec = Schema[string]["spec"];
type Fields = Readonly<Record<string, Spec>>;
export type Body = Record<string, unknown>;

/** Starts the wire name of a union's member. The rest is its `$objectType`. */
const VARIANT = "$";

// Fields that the user may set, and that Prism fills in otherwise.
export const text = (description: string): Field<string | null> => string(description).optional().computed();
export const flag = (description: string): Field<boolean | null> => bool(description).optional().computed();
export const count = (description: string): Field<number | null> => int(description).optional().computed();

/** A block for a list of objects. */
export function many<S extends Schema>(description: string, fields: S): Field<Values<S>[]> {
  return blockList(description, fields).computed();
}

/** A block for a single object. */
export function one<S extends Schema>(description: string, fields: S): Field<Values<S>[]> {
  return many(description, fields).atMost(1);
}

/** One type of a union. Its fields are those of the enclosing object, when that has this `$objectType`. */
export function variant<S extends Schema>(objectType: string, description: string, fields: S): Field<Values<S>[]> {
  return one(description, fields).wire(VARIANT + objectType);
}

export interface Codec {
  /**
   * The fields that the user can set, less the empty and the `local` ones. Given `changed`, it has just those fields,
   * and an emptied one is `undefined`: spread over what was read, that takes it out of a PUT.
   */
  encode<S extends Schema>(schema: S, values: Values<S>, changed?: ReadonlySet<unknown>): Body;
  /**
   * Prism leaves out what is unset, so a missing field reads as empty. It keeps its value instead if it is required,
   * replaces the object or is `unreadable`, and so does one that Prism hides.
   */
  decode<S extends Schema>(schema: S, body: object): Report<Values<S>>;
}

/** Names are in camel case unless `wire` says otherwise. */
export const v4: Codec = codec((name) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()));
export const v3: Codec = codec((name) => name);

function codec(spell: (name: string) => string): Codec {
  function encodeObject(fields: Fields, values: Body, changed?: ReadonlySet<unknown>, isUpdate = !!changed): Body {
    const body: Body = {};
    for (const [name, spec] of Object.entries(fields)) {
      if (spec.local || !(spec.required || spec.optional) || (changed && !changed.has(name))) continue;
      const key = spec.wire ?? spell(name);
      const value = isEmpty(values[name]) ? undefined : encodeValue(spec, values[name], isUpdate);
      if (!key.startsWith(VARIANT)) {
        // A list emptied inside a block must also be taken out of what was read.
        const isEmptied = isUpdate && !spec.block && Array.isArray(values[name]);
        if (value !== undefined || changed || isEmptied) body[key] = value;
      } else if (value) {
        Object.assign(body, value, { $objectType: key.slice(VARIANT.length) });
      }
    }
    return body;
  }

  function encodeValue(spec: Spec, value: unknown, isUpdate: boolean): unknown {
    const fields = fieldsInside(spec);
    if (!fields || !Array.isArray(value)) return value;
    const objects = value.map((element) => encodeObject(fields, element, undefined, isUpdate));
    return spec.maxItems === 1 ? objects[0] : objects;
  }

  function decodeObject(fields: Fields, body: Body): Body {
    const report: Body = {};
    for (const [name, spec] of Object.entries(fields)) {
      if (spec.local || spec.unreadable) continue;
      const key = spec.wire ?? spell(name);
      const isVariant = key.startsWith(VARIANT);
      const value = isVariant ? (body.$objectType === key.slice(VARIANT.length) ? body : null) : body[key];
      const isHidden = value === "$REDACTED" || value === "$UNKNOWN";
      const mustStay = value === undefined && (spec.required || spec.replaces);
      if (!isHidden && !mustStay) report[name] = decodeValue(spec, value ?? null);
    }
    return report;
  }

  function decodeValue(spec: Spec, value: unknown): unknown {
    const fields = fieldsInside(spec);
    if (!fields) return value;
    return [value]
      .flat()
      .filter(isRecord)
      .map((element) => decodeObject(fields, element));
  }

  return {
    encode: (schema, values, changed) => encodeObject(specsOf(schema), values, changed),
    decode: <S extends Schema>(schema: S, body: object) =>
      decodeObject(specsOf(schema), body as Body) as Report<Values<S>>,
  };
}

function specsOf(schema: Schema): Fields {
  return Object.fromEntries(Object.entries(schema).map(([name, { spec }]) => [name, spec]));
}

function fieldsInside({ shape }: Spec): Fields | undefined {
  return "element" in shape && shape.element.shape.kind === "object" ? shape.element.shape.fields : undefined;
}

function isEmpty(value: unknown): boolean {
  return (
    value === null ||
    value === undefined ||
    value === "" ||
    (typeof value === "object" && Object.keys(value).length === 0)
  );
}
