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

/** What to tell the user of a write whose outcome is unknown. */
export const uncertainAdvice: string =
  "The request may have taken effect, so it was not repeated. If it creates an object, that object may exist: " +
  "look for it, and import or delete it before trying again.";
