import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { blocksIn, literal } from "../cli-blocks.ts";
import { configFolder, defaultConfigFile, type EngineKind } from "../home.ts";

/** The files that the engine would read as its CLI configuration, in its order. */
export function cliConfigFiles(kind: EngineKind, env: NodeJS.ProcessEnv): string[] {
  const named = env.TF_CLI_CONFIG_FILE || env.TERRAFORM_CONFIG;
  if (named) return [named].filter(existsSync);

  const folder = configFolder(kind, env);
  const extras = existsSync(folder) ? readdirSync(folder).filter((name) => /\.tfrc(\.json)?$/.test(name)) : [];
  return [defaultConfigFile(kind, env), ...extras.sort().map((name) => join(folder, name))].filter(existsSync);
}

/**
 * One CLI configuration that says all that `files` do, and takes each address in `overrides` from the given folder.
 * An engine reads a single file when it is told which, and allows a single `provider_installation` block.
 */
export function withOverrides(files: string[], overrides: Record<string, string>): string {
  const text = files.map((file) => `${readAsHcl(file)}\n`).join("");
  const ours = `\n${block(["dev_overrides"], overrides)}`;
  const at = placeForOverrides(text);
  return at === undefined ? `${text}provider_installation {${ours}}\n` : text.slice(0, at) + ours + text.slice(at);
}

/** In `provider_installation`: before the mirrors, as the engines demand, and after the user's overrides, to win. */
function placeForOverrides(text: string): number | undefined {
  const installation = blocksIn(text).find(({ name }) => name === "provider_installation");
  return installation?.blocks.findLast(({ name }) => name === "dev_overrides")?.closed ?? installation?.opened;
}

type Body = Record<string, unknown>;

const LABELLED_BLOCKS = ["credentials", "credentials_helper", "host", "oci_credentials"];

/** A CLI configuration's text, translated if it is JSON. */
export function readAsHcl(file: string): string {
  const text = readFileSync(file, "utf8");
  if (!text.trimStart().startsWith("{")) return text;
  try {
    return body(JSON.parse(text));
  } catch {
    // The parser's message quotes the text, which holds tokens.
    throw new Error(`The CLI configuration in ${file} is not valid JSON.`);
  }
}

function body(items: Body): string {
  return Object.entries(items)
    .flatMap(([name, value]) => {
      if (value === null) return [];
      const blocks = [value].flat().filter((item): item is Body => typeof item === "object");
      if (blocks.length === 0) return `${literal(name)} = ${literal(value)}\n`;
      if (!LABELLED_BLOCKS.includes(name)) return blocks.map((content) => block([name], content));
      return blocks.flatMap(Object.entries).map(([label, content]) => block([name, label], [content].flat()[0]));
    })
    .join("");
}

function block(words: string[], content: Body): string {
  return `${words.map(literal).join(" ")} {\n${body(content)}}\n`;
}
