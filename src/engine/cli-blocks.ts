// As much of the CLI configuration's syntax, which is HCL 1, as it takes to find a block and read its strings.

const COMMENT = /#.*|\/\/.*|\/\*[\s\S]*?\*\//;
const HEREDOC = /<<-?(\w+)\r?\n[\s\S]*?^\s*\1\r?$/;
const STRING = /"(?:\\.|\$\{[^{}\n]*\}|[^"\\\n])*"/;
const WORD_OR_MARK = /[\w.-]+|[{}[\]=]/;
const TOKEN = new RegExp([COMMENT, HEREDOC, STRING, WORD_OR_MARK].map(({ source }) => source).join("|"), "gm");

export interface Block {
  /** The word before the brace: a block's type, or its last label. */
  name: string;
  /** The offsets just after its opening and its closing brace. */
  opened: number;
  closed: number;
  /** A single value is a list of one. */
  values: Map<string, string[]>;
  blocks: Block[];
}

/** The top-level blocks of a CLI configuration. Bad syntax is passed over: it is for the engine to report. */
export function blocksIn(text: string): Block[] {
  const open = (name: string, opened: number): Block => ({
    name,
    opened,
    closed: opened,
    values: new Map(),
    blocks: [],
  });
  const top = open("", 0);
  const parents: Block[] = [];
  let current = top;
  let name = "";
  let expected: "name" | "value" | "item" = "name";

  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (/^[#/]/.test(token)) continue;
    if (token === "{") {
      const block = open(name, index + 1);
      current.blocks.push(block);
      parents.push(current);
      current = block;
      expected = "name";
    } else if (token === "}") {
      current.closed = index + 1;
      current = parents.pop() ?? top;
      expected = "name";
    } else if (token === "=") expected = "value";
    else if (token === "[") expected = "item";
    else if (token === "]") expected = "name";
    else if (expected === "name") name = unquoted(token);
    else {
      current.values.set(name, [...(current.values.get(name) ?? []), unquoted(token)]);
      if (expected === "value") expected = "name";
    }
  }
  return top.blocks;
}

/** `value` as a literal in which nothing is interpolated. */
export function literal(value: unknown): string {
  return JSON.stringify(value).replaceAll("${", "\\u0024{");
}

function unquoted(token: string): string {
  try {
    return token.startsWith('"') ? JSON.parse(token) : token;
  } catch {
    return token.slice(1, -1);
  }
}
