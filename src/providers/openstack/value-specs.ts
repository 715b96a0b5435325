import { type Field, map, string } from "../../sdk/index.ts";

export const value_specs: Field<Record<string, string> | null> = map(
  string(),
  'More fields for the create request, for extensions that have no argument here. `"true"` and `"false"` are sent as booleans.',
)
  .optional()
  .replaces()
  .unreadable()
  .local();

export function expandValueSpecs(specs: Readonly<Record<string, string>> | null | undefined): Record<string, unknown> {
  const expand = (text: string): string | boolean => (text === "true" || text === "false" ? text === "true" : text);
  return Object.fromEntries(Object.entries(specs ?? {}).map(([key, text]) => [key, expand(text)]));
}
