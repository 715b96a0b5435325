// Writes HCL as `tofu fmt` would leave it.

/** Written as it is, without quotes. */
export class Expression {
  constructor(readonly text: string) {}
}

export type Literal = string | number | boolean | Expression | readonly Literal[] | ReadonlyMap<string, Literal>;

export interface Block {
  readonly type: string;
  readonly labels?: readonly string[];
  readonly comments?: readonly string[];
  readonly arguments?: readonly (readonly [name: string, value: Literal])[];
  readonly blocks?: readonly Block[];
  /** Written after a blank line, below the blocks. */
  readonly meta?: readonly (readonly [name: string, value: Literal])[];
}

const WIDEST_LIST = 80;
const ESCAPES: Readonly<Record<string, string>> = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };

export function formatFile(blocks: readonly Block[]): string {
  return `${blocks.map((block) => formatBlock(block).join("\n")).join("\n\n")}\n`;
}

function formatBlock({
  type,
  labels = [],
  comments = [],
  arguments: own = [],
  blocks = [],
  meta = [],
}: Block): string[] {
  const head = [type, ...labels.map(quote)].join(" ");
  const parts = [formatPairs(own), ...blocks.map(formatBlock), formatPairs(meta)].filter(({ length }) => length > 0);
  const body = parts.flatMap((lines, index) => (index > 0 ? ["", ...lines] : lines));
  const above = comments.map((text) => `# ${visible(text)}`);
  return [...above, ...(body.length > 0 ? [`${head} {`, ...body.map(indent), "}"] : [`${head} {}`])];
}

function indent(line: string): string {
  return line && `  ${line}`;
}

/** The signs of neighbouring one-line values stand below each other. */
function formatPairs(pairs: Iterable<readonly [string, Literal]>): string[] {
  const lines: string[] = [];
  let run: [name: string, value: string][] = [];
  function endRun(): void {
    const widest = run.reduce((most, [name]) => Math.max(most, widthOf(name)), 0);
    for (const [name, value] of run) lines.push(`${name}${" ".repeat(widest - widthOf(name))} = ${value}`);
    run = [];
  }
  for (const [name, value] of pairs) {
    const [first = "", ...rest] = formatValue(value);
    if (rest.length === 0) {
      run.push([name, first]);
    } else {
      endRun();
      lines.push(`${name} = ${first}`, ...rest);
    }
  }
  endRun();
  return lines;
}

function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : [...new Intl.Segmenter().segment(text)].length;
}

function formatValue(value: Literal): string[] {
  if (value instanceof Expression) return [value.text];
  if (typeof value === "string") return [quote(value)];
  if (typeof value !== "object") return [String(value)];
  if ("get" in value) {
    const pairs = [...value].map(([key, inner]) => [formatKey(key), inner] as const);
    return pairs.length > 0 ? ["{", ...formatPairs(pairs).map(indent), "}"] : ["{}"];
  }
  const elements = value.map(formatValue);
  const line = `[${elements.join(", ")}]`;
  if (elements.every(({ length }) => length === 1) && (line.length <= WIDEST_LIST || elements.length === 1))
    return [line];
  return ["[", ...elements.flatMap((lines) => `${lines.join("\n")},`.split("\n")).map(indent), "]"];
}

/** A map that starts with a bare `for` is read as a loop. */
function formatKey(key: string): string {
  return /^[A-Za-z_][\w-]*$/.test(key) && !["for", "null", "true", "false"].includes(key) ? key : quote(key);
}

/** A quoted string that holds exactly this text, and never a template. */
export function quote(text: string): string {
  const escaped = visible(text.replace(/["\\\n\r\t]/g, (character) => ESCAPES[character] ?? character));
  // Doubling the sign is the usual escape, but the engines misread it after another sign.
  const plain = escaped.replace(/(?<![$%])([$%]+)(\{?)/g, (all, signs: string, brace: string) => {
    if (!brace) return all;
    return signs.length === 1 ? `${signs}${all}` : `${[...signs].map(escapeOf).join("")}{`;
  });
  return `"${plain}"`;
}

/** Spells out what would end a line, move the cursor or hide text. */
export function visible(text: string): string {
  return Buffer.from(text)
    .toString()
    .replace(/[\p{C}\p{Zl}\p{Zp}]/gu, escapeOf);
}

function escapeOf(character: string): string {
  const digits = (character.codePointAt(0) ?? 0).toString(16);
  return digits.length > 4 ? `\\U${digits.padStart(8, "0")}` : `\\u${digits.padStart(4, "0")}`;
}
