// The resource types that the simulator runs. None makes anything in another service.
import { randomInt } from "node:crypto";
import type { JsonObject } from "../../core/json.ts";
import { unsupported } from "../api/errors.ts";
import { convert, invalid, truthOf } from "./template.ts";

export interface Outcome {
  readonly attributes: JsonObject;
  /** Why the resource fails, if it does. */
  readonly failure?: string;
}

const LETTERS_AND_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

type ResourceType = (properties: JsonObject, name: string) => Outcome;

export const RESOURCE_TYPES: ReadonlyMap<string, ResourceType> = new Map<string, ResourceType>([
  ["OS::Heat::None", () => ({ attributes: {} })],
  ["OS::Heat::Value", value],
  ["OS::Heat::RandomString", randomString],
  ["OS::Heat::TestResource", testResource],
]);

function value({ value, type }: JsonObject, name: string): Outcome {
  const refusal = (why: string): Error => invalid(`Property error: : resources.${name}.properties: : ${why}`);
  if (value === undefined) throw refusal("Property value not assigned");
  return { attributes: { value: type === undefined ? value : convert(value, type, refusal) } };
}

function randomString({ length = 32, salt: _, ...others }: JsonObject, name: string): Outcome {
  const [other] = Object.keys(others);
  if (other) throw unsupported(`the property ${other} of OS::Heat::RandomString`);
  const count = Number(length);
  if (!Number.isInteger(count) || count < 1 || count > 512) {
    throw invalid(
      `Property error: : resources.${name}.properties.length: : ${length} is out of range (min: 1, max: 512)`,
    );
  }
  const characters = Array.from({ length: count }, () => LETTERS_AND_DIGITS[randomInt(LETTERS_AND_DIGITS.length)]);
  return { attributes: { value: characters.join("") } };
}

function testResource({ value = "test_string", fail: fails }: JsonObject, name: string): Outcome {
  if (!truthOf(fails)) return { attributes: { output: value } };
  return { attributes: {}, failure: `ValueError: resources.${name}: Test Resource failed ${name}` };
}
