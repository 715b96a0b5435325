/** Changes to an environment, in which `undefined` removes a variable. */
export type Variables = Record<string, string | undefined>;

/** `text` as one word of a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Shell commands that make the changes. A name that no shell can spell is left out. */
export function shellAssignments(variables: Variables): string {
  return Object.entries(variables)
    .filter(([name]) => /^[A-Za-z_]\w*$/.test(name))
    .map(([name, value]) => (value === undefined ? `unset ${name}\n` : `export ${name}=${shellWord(value)}\n`))
    .join("");
}
