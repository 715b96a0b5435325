import { z } from "zod";
import { isObject } from "../../core/json.ts";
import { ShapeError } from "./errors.ts";

export const MIB: number = 1024 ** 2;
export const GIB: number = 1024 ** 3;

type Typed<Tag extends z.ZodType, Shape extends z.ZodRawShape> = z.ZodObject<
  Shape & { $objectType: Tag },
  z.core.$strict
>;

/** A closed v4 object. Parsing fills in its `$objectType`, so the result can be stored and shown as it is. */
export function typed<Shape extends z.ZodRawShape>(
  type: string,
  shape: Shape,
): Typed<z.ZodDefault<z.ZodLiteral<string>>, Shape> {
  return z.strictObject({ ...shape, $objectType: z.literal(type).default(type) });
}

/** A member of a v4 union, which must name its `$objectType`. For `z.discriminatedUnion("$objectType", …)`. */
export function variant<const Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): Typed<z.ZodLiteral<Type>, Shape> {
  return z.strictObject({ ...shape, $objectType: z.literal(type) });
}

export const uuid: z.ZodGUID = z.guid();

/** A field that the server owns: a client may send back what it read, to no effect. */
export const readOnly: z.ZodOptional<z.ZodType<undefined>> = z
  .unknown()
  .transform(() => undefined)
  .optional();

/** The fields that every v4 entity has. */
export const entityFields: { extId: z.ZodOptional<z.ZodGUID>; links: typeof readOnly; tenantId: typeof readOnly } = {
  extId: uuid.optional(),
  links: readOnly,
  tenantId: readOnly,
};

export const ipv4Address: z.ZodType<{ $objectType: string; value: string; prefixLength: number }> = typed(
  "common.v1.config.IPv4Address",
  {
    value: z.ipv4(),
    prefixLength: z.int().min(0).max(32).default(32),
  },
);

export function showIpv4(value: string): z.output<typeof ipv4Address> {
  return { $objectType: "common.v1.config.IPv4Address", value, prefixLength: 32 };
}

export const v3Reference: z.ZodType<{ kind?: string; uuid: string; name?: string; url?: string }> = z.strictObject({
  kind: z.string().optional(),
  uuid,
  name: z.string().optional(),
  url: z.string().optional(),
});

export function showReference(kind: string, row: { readonly id: string; readonly name: string }): object {
  return { kind, uuid: row.id, name: row.name };
}

export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new ShapeError(result.error.issues.map(({ path, message }) => ({ path: `/${path.join("/")}`, message })));
}

/** Nutanix's clients add these keys to any v4 object. They carry no data. */
export function withoutClientKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutClientKeys);
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([key]) => !/^\$(reserved|unknownFields|\w+ItemDiscriminator)$/.test(key));
  return Object.fromEntries(kept.map(([key, child]) => [key, withoutClientKeys(child)]));
}
