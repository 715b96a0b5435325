// What the user's CLI configuration says about where providers come from and go to.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { configFolder, impliedMirror } from "../engine/home.ts";
import { cliConfigFiles } from "../engine/stand-in/cli-config.ts";
import type { Project } from "./configuration.ts";
import { type Body, blocksOf, isMark, parse, stringOf } from "./hcl/parse.ts";
import { scan, type Token } from "./hcl/scan.ts";

export interface Installation {
  /** The file whose `provider_installation` block switches the engine's own search for mirrors off. */
  readonly explicitIn: string | undefined;
  /** The folders that the engine searches. */
  readonly mirrors: readonly string[];
  /** The plugin cache, which all of the user's projects share. */
  readonly cache: string | undefined;
}

export function readInstallation({ dir, kind }: Project, env: NodeJS.ProcessEnv): Installation {
  const files = cliConfigFiles(kind, env).map((name) => {
    const text = readFileSync(name, "utf8");
    return { name, body: bodyOf(text, name) };
  });
  const explicit = files.find(({ body }) => blocksOf(body, "provider_installation").length > 0);
  const named = (explicit ? blocksOf(explicit.body, "provider_installation") : [])
    .flatMap(({ body }) => blocksOf(body, "filesystem_mirror"))
    .flatMap(({ body }) => stringOf(body, "path") ?? []);
  const implied = [impliedMirror(env), `${configFolder(kind, env)}/plugins`, "terraform.d/plugins"];

  const configured = files.flatMap(({ body }) => stringOf(body, "plugin_cache_dir") ?? [])[0];
  const cache = env.TF_PLUGIN_CACHE_DIR || configured?.replace(/\$(\w+)/g, (_, name) => env[name] ?? "");
  return {
    explicitIn: explicit?.name,
    mirrors: (explicit ? named : implied).map((folder) => resolve(dir, folder)),
    cache: cache ? resolve(dir, cache) : undefined,
  };
}

/** In this older dialect of HCL items may share a line, and a block's brace may be on the next. */
function bodyOf(text: string, name: string): Body {
  if (text.trimStart().startsWith("{")) return parse(text, name, true).body;
  try {
    const tokens = scan(text, false).filter(({ kind }) => kind !== "newline");
    const lines = tokens.map((token, at) => {
      const isValue = isMark(tokens[at - 1], "=") && token.kind !== "mark";
      const word =
        token.kind === "template" ? JSON.stringify(spelling(text, token)) : text.slice(token.start, token.end);
      return word + (isValue || isMark(token, "}") || isMark(token, "]") ? "\n" : " ");
    });
    return parse(lines.join(""), name, false).body;
  } catch {
    throw new Error(`The CLI configuration in ${name} has an error. Run the engine's "version" to see where.`);
  }
}

/** It has no templates either: `${HOME}` is text, which the engine expands later. */
function spelling(text: string, { start, end }: Token): string {
  return text
    .slice(start + 1, end - 1)
    .replace(/\$\{(\w+)\}/g, "$$$1")
    .replaceAll("{", "");
}
