import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../project.ts";

export const EXAMPLES = "examples/reference";

export interface Example {
  readonly hcl: string;
  /** A resource's import id, with its attributes' names in angle brackets. */
  readonly importId: string;
}

/** An example starts with `# Import id: <instance_id>/<port_id>` if there is more to say than `<id>`. */
const IMPORT_LINE = /^# Import id: (.+)\n+/;

export function readExample({ provider, path }: { provider: string; path: string }): Example {
  const file = `${EXAMPLES}/${provider}/${path}.tf`;
  if (!existsSync(join(root, file))) throw new Error(`Every page needs an example. Write ${file}.`);
  const text = readFileSync(join(root, file), "utf8");
  return { hcl: text.replace(IMPORT_LINE, "").trim(), importId: IMPORT_LINE.exec(text)?.[1] ?? "<id>" };
}

const KEYWORDS = { resource: "resources", data: "data-sources", ephemeral: "ephemeral-resources" } as const;

export interface Use {
  readonly kind: string;
  readonly type: string;
  /** The block's label. A function's call has none. */
  readonly name?: string;
}

/** The blocks that a configuration declares, and the provider functions that it calls. */
export function usesIn(hcl: string): Use[] {
  const code = hcl.replace(/^\s*(#|\/\/).*$/gm, "");
  const blocks = [...code.matchAll(/^\s*(resource|data|ephemeral)\s+"(\w+)"\s+"([^"]+)"/gm)];
  const calls = [...code.matchAll(/\bprovider::\w+::(\w+)\(/g)];
  return [
    ...blocks.map(([, keyword, type = "", name]) => ({ kind: KEYWORDS[keyword as keyof typeof KEYWORDS], type, name })),
    ...calls.map(([, type = ""]) => ({ kind: "functions", type })),
  ];
}
