import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/project.ts";

const FENCE = /^( *)```(\w*)\n(.*?)^\1```$/gms;

export interface Block {
  language: string;
  code: string;
}

/** `page` starts at the checkout. */
export function readPage(page: string): string {
  return readFileSync(join(root, page), "utf8");
}

export function blocksOf(text: string): Block[] {
  return [...text.matchAll(FENCE)].map(([, indent, language, code]) => ({
    language,
    code: code.replaceAll(new RegExp(`^${indent}`, "gm"), ""),
  }));
}

/** The targets of links and images, outside code. */
export function linksOf(text: string): string[] {
  const prose = text.replaceAll(FENCE, "").replaceAll(/`[^`\n]*`/g, "");
  return [...prose.matchAll(/\]\(([^)\s]+)\)/g)].map(([, target]) => target);
}

/** The anchors that GitHub gives the headings, and those written in HTML. */
export function anchorsOf(text: string): Set<string> {
  const anchors = new Set<string>(text.match(/(?<=<a id=")[^"]+/g));
  for (const [, heading] of text.replaceAll(FENCE, "").matchAll(/^#+ (.*)/gm)) {
    const stem = heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    let anchor = stem;
    for (let repeat = 1; anchors.has(anchor); repeat++) anchor = `${stem}-${repeat}`;
    anchors.add(anchor);
  }
  return anchors;
}
