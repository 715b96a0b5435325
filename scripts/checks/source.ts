import { parse } from "@babel/parser";
import type { Node, Program } from "@babel/types";

export interface Source {
  /** From the root of the checkout, such as `src/sdk/index.ts`. */
  path: string;
  program: Program;
}

export function parseSource(path: string, text: string): Source {
  try {
    const { program } = parse(text, { sourceType: "module", plugins: ["typescript"], createImportExpressions: true });
    return { path, program };
  } catch (cause) {
    throw new Error(`${path}: ${(cause as Error).message}`, { cause });
  }
}

/** A finding in the form that editors can jump to. */
export function finding({ path }: Source, node: Node, message: string): string {
  return `${path}:${node.loc?.start.line}: ${message}`;
}
