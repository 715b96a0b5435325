import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../project.ts";

export const EXAMPLES = "examples/reference";

export interface Example {
  readonly hcl: string;
  /** A resource's import id, with its attributes' names in angle brackets. Null if it cannot be imported. */
  readonly importId: string | null;
  readonly needsAdmin?: boolean;
}

/**
 * An example may start with `# Import id: <instance_id>/<port_id>` if there is more to say than `<id>`,
 * or `# Import id: none`, and with `# Runs as: admin`.
 */
const HEADER = /^(# (Import id|Runs as): .+\n+)*/;

export function readExample({ provider, path }: { provider: string; path: string }): Example {
  const file = `${EXAMPLES}/${provider}/${path}.tf`;
  if (!existsSync(join(root, file))) throw new Error(`Every page needs an example. Write ${file}.`);
  const text = readFileSync(join(root, file), "utf8");
  return parseExample(text);
}

export function parseExample(text: string): Example {
  const [header = ""] = HEADER.exec(text) ?? [];
  const importId = /^# Import id: (.+)/m.exec(header)?.[1] ?? "<id>";
  const user = /^# Runs as: (.+)/m.exec(header)?.[1];
  if (user && user !== "admin") throw new Error(`An example can run as admin, but not as ${user}.`);
  return {
    hcl: text.slice(header.length).trim(),
    importId: importId === "none" ? null : importId,
    needsAdmin: user === "admin",
  };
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
