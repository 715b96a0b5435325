import { type Field, int, string } from "../../sdk/index.ts";

/** `NAME_wo`, which conflicts with `NAME`. Handlers find it in `config`. */
export function writeOnlyForm(name: string): Field<string | null> {
  return string(`In place of \`${name}\`, and kept out of plans and state.`).optional().writeOnly().local();
}

/** `NAME_wo_version`. `effect` completes "A change …". */
export function writeOnlyVersion(name: string, effect: string): Field<number | null> {
  return int(`A number to change along with \`${name}_wo\`, which no plan can compare. A change ${effect}.`)
    .optional()
    .unreadable()
    .local();
}
