import { type Field, int, string } from "../../../sdk/index.ts";
import { between } from "../checks.ts";

export const project_id: Field<string | null> = string("The owning project. Only an administrator can name another.")
  .optional()
  .computed()
  .replaces();

/** The incumbent stores 0 for none, and sends none for 0. So 0 cannot be asked for. */
export function localPreference(description: string): Field<number | null> {
  return int(`${description} 0 counts as not set.`)
    .optional()
    .check(between(0, 2 ** 32 - 1));
}
