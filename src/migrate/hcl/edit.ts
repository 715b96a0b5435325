// Changes to a text by position, which leave every other byte as it is.
import type { Body, Document, Item } from "./parse.ts";
import type { Span } from "./scan.ts";

export interface Edit extends Span {
  /** With plain line ends. They become the file's own. */
  readonly text: string;
}

export function applyEdits(text: string, edits: readonly Edit[]): string {
  const lineEnd = text.match(/\r?\n/)?.[0] ?? "\n";
  return [...edits]
    .sort((first, second) => second.start - first.start)
    .reduce((all, edit) => all.slice(0, edit.start) + edit.text.replaceAll("\n", lineEnd) + all.slice(edit.end), text);
}

/** What a span holds, with plain line ends. */
export function textOf(text: string, { start, end }: Span): string {
  return text.slice(start, end).replaceAll("\r\n", "\n");
}

export function replace({ start, end }: Span, text: string): Edit {
  return { start, end, text };
}

/** Adds an item at the head of an object or a block, laid out as its neighbours are. */
export function prepend({ text, isJson }: Document, body: Body, name: string, value: string, isBlock = false): Edit {
  const [first] = body.items;
  const item = isJson
    ? `"${name}": ${value}`
    : `${name.padEnd(value.includes("\n") ? 0 : nameWidth(text, first))} = ${value}`;
  const comma = isJson && first ? "," : "";
  const inside = textOf(text, { start: body.start + 1, end: first?.start ?? body.end - 1 });
  const outer = indentAt(text, body.start);
  const afterBrace = { start: body.start + 1, end: body.start + 1 };

  if (inside.includes("\n")) {
    const indent = first ? indentAt(text, first.start) : `${outer}  `;
    const lines = `\n${item}${comma}`.replaceAll("\n", `\n${indent}`);
    return replace(afterBrace, inside.startsWith("\n") ? lines : `${lines}\n${indent}`);
  }
  if (!isBlock || isJson) return replace(afterBrace, ` ${item}${first ? "," : " "}`);
  // A block on one line holds one argument at most.
  const rest = textOf(text, { start: body.start + 1, end: body.end - 1 }).trim();
  const lines = `\n${[item, rest].filter(Boolean).join("\n")}`.replaceAll("\n", `\n${outer}  `);
  return replace(body, `{${lines}\n${outer}}`);
}

/** Takes an item out, with its comma, and with its line if it has that to itself. */
export function remove({ text }: Document, body: Body, item: Item): Edit {
  const after = text.slice(item.end).match(/^\s*,/)?.[0] ?? "";
  const previous = body.items[body.items.indexOf(item) - 1];
  if (!after && previous && /^\s*,\s*$/.test(text.slice(previous.end, item.start))) {
    return replace({ start: previous.end, end: item.end }, "");
  }
  const end = item.end + after.length;
  const isLastOnLine = /^[ \t]*\r?\n/.test(text.slice(end));
  const before = text.slice(0, item.start).match(isLastOnLine ? /(\r?\n)?[ \t]*$/ : / ?$/)?.[0] ?? "";
  return replace({ start: item.start - before.length, end }, "");
}

/** The engines' `fmt` lines up the equals signs of neighbouring one-line arguments. */
function nameWidth(text: string, neighbour: Item | undefined): number {
  if (!neighbour || lineBefore(text, neighbour.start).trim() !== "") return 0;
  return textOf(text, neighbour).match(/^\S+ *(?= =)/)?.[0].length ?? 0;
}

function indentAt(text: string, offset: number): string {
  return lineBefore(text, offset).match(/^[ \t]*/)?.[0] ?? "";
}

function lineBefore(text: string, offset: number): string {
  return text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
}
