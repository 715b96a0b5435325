import { homedir } from "node:os";
import { join } from "node:path";
import { parse, TomlError } from "smol-toml";
import { type Environment, isRecord } from "../../../http/message.ts";
import { decodeText, readSmallFile } from "../../../http/text-file.ts";

const DEEPEST = 32;
const KEYS = ["host", "token", "token_id", "user"] as const;

/** A key that the profile lacks is "". */
export type Profile = Record<(typeof KEYS)[number], string>;

/** Where the `oxide` command keeps its logins. */
export function credentialsPath(env: Environment, folder?: string | null): string {
  return join(folder || join(env.HOME || homedir(), ".config", "oxide"), "credentials.toml");
}

export function readProfiles(path: string): Map<string, Profile> {
  const { profile: profiles = {} } = readToml(path);
  if (!isRecord(profiles)) throw new Error(`In ${path}, each profile must be a table headed [profile.NAME].`);
  return new Map(Object.entries(profiles).map(([name, table]) => [name, toProfile(table, `${path}, profile.${name}`)]));
}

function toProfile(table: unknown, place: string): Profile {
  if (!isRecord(table)) throw new Error(`In ${place} must be a table headed [profile.NAME].`);
  const textOf = (key: string): string => {
    const value = table[key] ?? "";
    if (typeof value !== "string") throw new Error(`In ${place}.${key} must be text in quotes.`);
    return value;
  };
  return Object.fromEntries(KEYS.map((key) => [key, textOf(key)])) as Profile;
}

function readToml(path: string): Record<string, unknown> {
  const bytes = readSmallFile(path, (complaint) => new Error(`${path} ${complaint}.`));
  if (!bytes) throw new Error(`${path} does not exist. \`oxide auth login\` makes it.`);
  const text = decodeText(bytes);
  if (text === undefined) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  try {
    return parse(text, { maxDepth: DEEPEST });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the parser's message quotes the file, and with it tokens.
    const complaint = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
    throw new Error(`${path} is not valid TOML at line ${error.line}, column ${error.column}: ${complaint}.`);
  }
}
