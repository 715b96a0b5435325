/** `text` in double quotes and printable ASCII, as YAML reads it. No terminal takes orders from that. */
export function quoted(text: string): string {
  return JSON.stringify(text).replace(/[^ -~]/gu, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16);
    return code.length > 4 ? `\\U${code.padStart(8, "0")}` : `\\u${code.padStart(4, "0")}`;
  });
}

/** Text from a cloud, for a message. */
export function shown(text: string): string {
  return quoted(text.length > 80 ? `${text.slice(0, 80)}...` : text);
}

/** Half a surrogate pair cannot be written as UTF-8, and would end Ansible's run. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\uFFFD");
}
