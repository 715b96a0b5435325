/** The error for a create that meets an existing object. We never take one over unasked. */
export function collision(what: string, id: string): Error {
  return new Error(`${what} already exists, and is not in this state. To manage it here, ${importAdvice(id)}`);
}

/** Ends a sentence with the command that imports an object. */
export function importAdvice(id: string): string {
  // The id may be a name, so it is quoted for a shell.
  const quoted = /^[\w./@][\w./@-]*$/.test(id) ? id : `'${id.replaceAll("'", "'\\''")}'`;
  return (
    `import it:\n\n  tofu import ADDRESS ${quoted}\n\n` +
    "ADDRESS is this resource's address, as shown above. Terraform has the same command."
  );
}
