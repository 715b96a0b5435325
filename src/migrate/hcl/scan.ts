// HCL's tokens, with their positions. JSON has the same tokens but for templates, so one scanner serves both.

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Token extends Span {
  readonly kind: "word" | "string" | "template" | "newline" | "mark";
  /** A string's value, and any other token's spelling. */
  readonly text: string;
  /** The tokens of a template's interpolations and directives. */
  readonly inner?: readonly Token[];
}

export class HclError extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

const SKIPPED = /[ \t\uFEFF]+|\r(?!\n)|(?:#|\/\/)[^\r\n]*|\/\*[\s\S]*?\*\//y;
const NEWLINE = /\r?\n/y;
const WORD = /[\p{ID_Start}_][\p{ID_Continue}-]*|\d+/uy;
const HEREDOC = /<<-?([\p{ID_Start}_][\p{ID_Continue}-]*)\r?\n/uy;
const MARK = /[=!<>]=|=>|::|[\s\S]/y;
const JSON_STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/y;
const ESCAPE = /\\(?:u([\da-fA-F]{4})|U(000[\da-fA-F]{5}|0010[\da-fA-F]{4})|(.))/y;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const LINE = /[^\n]*/y;

export function scan(text: string, isJson: boolean): Token[] {
  return new Scanner(text, isJson).tokens();
}

class Scanner {
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly isJson: boolean,
  ) {}

  /** To the end of the text or, if an interpolation began at `opened`, past its closing brace. */
  tokens(opened?: number): Token[] {
    const tokens: Token[] = [];
    let depth = 0;
    while (this.at < this.text.length) {
      if (this.take(SKIPPED)) continue;
      const token = this.token();
      if (token.kind === "mark" && token.text === "{") depth++;
      if (token.kind === "mark" && token.text === "}" && depth-- === 0 && opened !== undefined) return tokens;
      tokens.push(token);
    }
    if (opened !== undefined) throw new HclError("an interpolation is not closed", opened);
    return tokens;
  }

  private token(): Token {
    const start = this.at;
    if (this.text.startsWith("/*", start)) throw new HclError("a comment is not closed", start);
    if (this.text[start] === '"') return this.isJson ? this.jsonString() : this.quoted();
    const delimiter = this.take(HEREDOC)?.[1];
    if (delimiter) return this.heredoc(start, delimiter);
    const kind = this.take(NEWLINE) ? "newline" : this.take(WORD) ? "word" : "mark";
    if (kind === "mark") this.take(MARK);
    return { kind, text: this.text.slice(start, this.at), start, end: this.at };
  }

  private jsonString(): Token {
    const start = this.at;
    let text: string;
    try {
      text = JSON.parse(this.take(JSON_STRING)?.[0] ?? "");
    } catch {
      throw new HclError("a string is not valid JSON", start);
    }
    return { kind: "string", text, start, end: this.at, inner: interpolationsIn(text, start) };
  }

  private quoted(): Token {
    const start = this.at++;
    const inner: Token[] = [];
    let text = "";
    while (this.text[this.at] !== '"') {
      if ((this.text[this.at] ?? "\n") === "\n") throw new HclError("a string is not closed", start);
      const [escaped, short, long, letter = ""] = this.take(ESCAPE) ?? [];
      const code = short ?? long;
      if (!escaped) text += this.templatePart(inner);
      else text += code ? String.fromCodePoint(Number.parseInt(code, 16)) : (ESCAPED[letter] ?? letter);
    }
    return { kind: inner.length > 0 ? "template" : "string", text, start, end: ++this.at, inner };
  }

  private heredoc(start: number, delimiter: string): Token {
    const inner: Token[] = [];
    for (;;) {
      if (this.at >= this.text.length) throw new HclError("a heredoc is not closed", start);
      const lineStart = this.at;
      const line = this.take(LINE)?.[0] ?? "";
      if (line.trim() === delimiter) {
        this.at = lineStart + line.trimEnd().length;
        return { kind: "template", text: "", start, end: this.at, inner };
      }
      this.at = lineStart;
      while (this.at < this.text.length && this.text[this.at] !== "\n") this.templatePart(inner);
      this.at++;
    }
  }

  /** Gives the next piece of literal text, or adds an interpolation's tokens to `inner`. */
  templatePart(inner: Token[]): string {
    const start = this.at;
    const escaped = this.take(/\$\$\{|%%\{/y);
    if (escaped) return escaped[0].slice(1);
    if (!this.take(/[$%]\{/y)) return this.text[this.at++] ?? "";
    inner.push({ kind: "mark", text: "${", start, end: this.at }, ...this.tokens(start));
    return "";
  }

  isDone(): boolean {
    return this.at >= this.text.length;
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }
}

/** Whether a JSON string is a template depends on where it stands, so one that is no valid template is just text. */
function interpolationsIn(value: string, start: number): Token[] {
  if (!/[$%]\{/.test(value)) return [];
  const scanner = new Scanner(value, false);
  const inner: Token[] = [];
  try {
    while (!scanner.isDone()) scanner.templatePart(inner);
  } catch {
    return [];
  }
  return flatten(inner).map(({ kind, text }) => ({ kind, text, start, end: start }));
}

/** The tokens, with those of their templates in line. */
export function flatten(tokens: readonly Token[]): Token[] {
  return tokens.flatMap((token) => [token, ...flatten(token.inner ?? [])]);
}
