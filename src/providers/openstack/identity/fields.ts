import { ArgumentError, type Field, string, UNKNOWN } from "../../../sdk/index.ts";

export const description: Field<string | null> = string("A description.").optional();

export const domain_id: Field<string | null> = string(
  "The domain. Unless set, that of a login scoped to a domain, or else the cloud's default.",
)
  .optional()
  .computed()
  .replaces();

/** For `comparedAs`: Keystone strips the spaces around the name of a project, user or group. */
export function trimmed(name: string): string {
  return name.trim();
}

/** For a `name` that the inherited schema leaves optional. */
export function requireName({ name }: { readonly name: unknown }): void {
  if (!name) throw new ArgumentError("name", "Keystone needs a name.");
}

/** A blank counts as not set, as modules pass one for "no opinion". */
export function requireOneOf<Config>(
  config: Config,
  ...names: [keyof Config & string, ...(keyof Config & string)[]]
): void {
  const possible = names.filter((name) => config[name]);
  const [, surplus] = possible.filter((name) => config[name] !== UNKNOWN);
  if (possible.length > 0 && !surplus) return;
  throw new ArgumentError(surplus ?? names[0], `Set exactly one of ${names.join(", ")}.`);
}
