import { type Field, int, string } from "../../../sdk/index.ts";
import { between } from "../checks.ts";

export const direction: Field<string | null> = string("The traffic that it applies to, as the server sees it.").oneOf(
  "egress",
  "ingress",
);

export function kilobits(description: string): Field<number | null> {
  return int(description).check(between(0, 2 ** 31 - 1));
}
