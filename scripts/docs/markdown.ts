/** Paragraphs, headings, lists and tables. Empty ones are left out. */
export type Blocks = readonly string[];

export const GENERATED = "<!-- Written by `npm run docs`. Edits here are overwritten. -->";

export function document(blocks: Blocks): string {
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** Nothing, if there is nothing to put under the heading. */
export function section(heading: string, ...blocks: Blocks): Blocks {
  return blocks.some(Boolean) ? [heading, ...blocks] : [];
}

export function code(text: string): string {
  return `\`${text}\``;
}

export function fenced(hcl: string): string {
  return `\`\`\`terraform\n${hcl}\n\`\`\``;
}

/** Not padded, so that a new row changes no other. */
export function table(header: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  if (rows.length === 0) return "";
  return [header, header.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => String(cell).replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}
