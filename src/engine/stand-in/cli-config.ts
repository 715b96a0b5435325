import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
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

const COMMENT = /#.*|\/\/.*|\/\*[\s\S]*?\*\//;
const HEREDOC = /<<-?(\w+)\r?\n[\s\S]*?^\s*\1\r?$/;
const STRING = /"(?:\\.|\$\{[^{}\n]*\}|[^"\\\n])*"/;
const WORD_OR_BRACE = /[\w.-]+|[{}]/;
const TOKEN = new RegExp([COMMENT, HEREDOC, STRING, WORD_OR_BRACE].map(({ source }) => source).join("|"), "gm");

/** In `provider_installation`: before the mirrors, as the engines demand, and after the user's overrides, to win. */
function placeForOverrides(text: string): number | undefined {
  const openBlocks: string[] = [];
  let lastWord = "";
  let place: number | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "{") {
      openBlocks.push(lastWord);
      if (openBlocks.join() === "provider_installation") place = index + 1;
    } else if (token === "}") {
      if (openBlocks.join() === "provider_installation") break;
      if (openBlocks.join() === "provider_installation,dev_overrides") place = index + 1;
      openBlocks.pop();
    } else if (!/^[#/]/.test(token)) {
      lastWord = token.replaceAll('"', "");
    }
  }
  return place;
}

type Body = Record<string, unknown>;

const LABELLED_BLOCKS = ["credentials", "credentials_helper", "host", "oci_credentials"];

function readAsHcl(file: string): string {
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

function literal(value: unknown): string {
  return JSON.stringify(value).replaceAll("${", "\\u0024{");
}
