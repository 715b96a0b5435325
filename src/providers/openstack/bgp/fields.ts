import { type Field, int } from "../../../sdk/index.ts";
import { between } from "../checks.ts";

export function asNumber(description: string): Field<number> {
  return int(description)
    .required()
    .check(between(1, 2 ** 32 - 1))
    .replaces();
}
