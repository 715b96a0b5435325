/** Changes to an environment, in which `undefined` removes a variable. */
export type Variables = Record<string, string | undefined>;

const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

/** `text` as one word of a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Shell commands that make the changes. A name that no shell can spell is left out. */
export function shellAssignments(variables: Variables): string {
  return Object.entries(variables)
    .filter(([name]) => VARIABLE_NAME.test(name))
    .map(([name, value]) => (value === undefined ? `unset ${name}\n` : `export ${name}=${shellWord(value)}\n`))
    .join("");
}

/** The same for PowerShell, which also ends a string at a typographic quote. */
export function powerShellAssignments(variables: Variables): string {
  const quoted = (text: string) => `'${text.replaceAll(/['\u2018-\u201b]/g, "$&$&")}'`;
  return Object.entries(variables)
    .filter(([name]) => VARIABLE_NAME.test(name))
    .map(([name, value]) => `$env:${name} = ${value === undefined ? "$null" : quoted(value)}\n`)
    .join("");
}
