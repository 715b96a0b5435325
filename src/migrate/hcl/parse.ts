// The structure of a file in either syntax: blocks, arguments, and such expressions as are plain data.
import { flatten, HclError, type Span, scan, type Token } from "./scan.ts";

/** An object, or a block's body. Its span includes the braces. */
export interface Body extends Span {
  readonly kind: "object";
  readonly items: readonly Item[];
}

export type Expression =
  | Body
  | (Span & { readonly kind: "string"; readonly value: string })
  | (Span & { readonly kind: "tuple"; readonly elements: readonly Expression[] })
  | (Span & { readonly kind: "other"; readonly tokens: readonly Token[] });

export interface Item extends Span {
  readonly name: string;
  /** Only a block in the native syntax has these. */
  readonly labels?: readonly string[];
  readonly value: Expression;
}

export interface Document {
  readonly text: string;
  readonly isJson: boolean;
  readonly body: Body;
  /** All tokens but line ends, those inside templates too. */
  readonly tokens: readonly Token[];
}

export interface Block {
  readonly labels: readonly string[];
  readonly body: Body;
}

const CLOSERS: Record<string, string> = { "{": "}", "[": "]", "(": ")" };

/** Throws for a text whose structure is broken. The message never quotes the text, which may hold secrets. */
export function parse(text: string, name: string, isJson: boolean = name.endsWith(".json")): Document {
  try {
    const all = scan(text, isJson);
    const code = all.filter(({ kind }) => kind !== "newline");
    const items = isJson ? itemsOfJson(code) : itemsOf(all);
    const tokens = flatten(code).filter(({ kind }) => kind !== "newline");
    return { text, isJson, tokens, body: { kind: "object", items, start: 0, end: text.length } };
  } catch (error) {
    if (!(error instanceof HclError)) throw error;
    throw new Error(`Cannot read ${name}:${lineAt(text, error.offset)}: ${error.message}.`);
  }
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** The blocks of one type. JSON spells each label as a level of objects, and may put an array at any level. */
export function blocksOf(body: Body, type: string, labelCount = 0): Block[] {
  const nested = (value: Expression, labels: readonly string[]): Block[] =>
    objectsIn(value).flatMap((object) =>
      labels.length >= labelCount
        ? { labels, body: object }
        : object.items.flatMap((item) => (item.name === "//" ? [] : nested(item.value, [...labels, item.name]))),
    );
  return body.items.filter(({ name }) => name === type).flatMap(({ value, labels = [] }) => nested(value, labels));
}

export function objectsIn(value: Expression): Body[] {
  if (value.kind === "tuple") return value.elements.flatMap(objectsIn);
  return value.kind === "object" ? [value] : [];
}

export function itemOf(body: Expression, name: string): Item | undefined {
  return body.kind === "object" ? body.items.find((item) => item.name === name) : undefined;
}

/** The value of an argument that is a plain string. */
export function stringOf(body: Expression, name: string): string | undefined {
  const value = itemOf(body, name)?.value;
  return value?.kind === "string" ? value.value : undefined;
}

function itemsOfJson(tokens: readonly Token[]): Item[] {
  const objects = tokens.length > 0 ? objectsIn(expressionOf(tokens)) : [];
  if (objects.length === 0) throw new HclError("it holds no JSON object", 0);
  return objects.flatMap(({ items }) => items);
}

function itemsOf(tokens: readonly Token[]): Item[] {
  return split(tokens, (token) => token.kind === "newline" || isMark(token, ",")).map(itemFrom);
}

function itemFrom(tokens: readonly Token[]): Item {
  const span = spanOf(tokens);
  const at = tokens.findIndex(({ kind }) => kind !== "word" && kind !== "string");
  const [name, ...labels] = tokens.slice(0, at).map(({ text }) => text);
  if (name !== undefined && isMark(tokens[at], "{") && closerOf(tokens, at) === tokens.length - 1) {
    const items = itemsOf(tokens.slice(at + 1, -1));
    return { ...span, name, labels, value: { ...spanOf(tokens.slice(at)), kind: "object", items } };
  }
  if (name === undefined || !isAssignment(tokens)) throw new HclError("expected an argument or a block", span.start);
  return { ...span, name, value: expressionOf(tokens.slice(2)) };
}

function isAssignment([name, mark, value]: readonly Token[]): boolean {
  const isName = name?.kind === "word" || name?.kind === "string";
  return isName && (isMark(mark, "=") || isMark(mark, ":")) && value !== undefined;
}

function expressionOf(tokens: readonly Token[]): Expression {
  const span = spanOf(tokens);
  const [first] = tokens;
  if (tokens.length === 1 && first?.kind === "string") return { ...span, kind: "string", value: first.text };
  if (first?.kind !== "mark" || !CLOSERS[first.text] || closerOf(tokens, 0) !== tokens.length - 1) {
    return { ...span, kind: "other", tokens };
  }

  const inside = tokens.slice(1, -1);
  const unbroken = trimmed(inside);
  const isLoop = unbroken[0]?.kind === "word" && unbroken[0].text === "for" && !isAssignment(unbroken);
  if (isLoop || (first.text === "(" && unbroken.length === 0)) return { ...span, kind: "other", tokens };
  if (first.text === "(") return { ...expressionOf(unbroken), ...span };
  if (first.text === "[") {
    const elements = split(inside, (token) => isMark(token, ",")).map(trimmed);
    return { ...span, kind: "tuple", elements: elements.filter((part) => part.length > 0).map(expressionOf) };
  }
  // Keys that are computed say nothing that could be read here.
  const pairs = split(inside, (token) => token.kind === "newline" || isMark(token, ",")).filter(isAssignment);
  return { ...span, kind: "object", items: pairs.map(itemFrom) };
}

/** The runs of tokens between those separators that are outside all brackets. */
function split(tokens: readonly Token[], isSeparator: (token: Token) => boolean): Token[][] {
  const parts: Token[][] = [];
  let start = 0;
  for (let at = 0; at <= tokens.length; at++) {
    const token = tokens[at];
    if (!token || isSeparator(token)) {
      if (at > start) parts.push(tokens.slice(start, at));
      start = at + 1;
    } else if (token.kind === "mark" && CLOSERS[token.text]) {
      at = closerOf(tokens, at);
    } else if (isCloser(token)) {
      throw new HclError(`"${token.text}" closes nothing`, token.start);
    }
  }
  return parts;
}

function closerOf(tokens: readonly Token[], opener: number): number {
  const expected: string[] = [];
  for (let at = opener, token = tokens[at]; token; token = tokens[++at]) {
    const closer = token.kind === "mark" && CLOSERS[token.text];
    if (closer) expected.push(closer);
    else if (isCloser(token) && expected.pop() !== token.text) break;
    if (expected.length === 0) return at;
  }
  throw new HclError(`"${tokens[opener]?.text}" is not closed`, tokens[opener]?.start ?? 0);
}

function trimmed(tokens: readonly Token[]): readonly Token[] {
  const isCode = ({ kind }: Token): boolean => kind !== "newline";
  return tokens.slice(Math.max(0, tokens.findIndex(isCode)), tokens.findLastIndex(isCode) + 1);
}

function isCloser({ kind, text }: Token): boolean {
  return kind === "mark" && "}])".includes(text);
}

export function isMark(token: Token | undefined, text: string): boolean {
  return token?.kind === "mark" && token.text === text;
}

function spanOf(tokens: readonly Token[]): Span {
  return { start: tokens[0]?.start ?? 0, end: tokens.at(-1)?.end ?? 0 };
}
