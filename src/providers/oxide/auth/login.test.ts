import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { credentials } from "./credentials-function.ts";
import { resolveLogin } from "./login.ts";

const FILE = `[profile.north]
host = "https://north.test"
token = "oxide-token-north"
user = "u"

[profile."south.test"]
host = "south.test"
token = "oxide-token-south"
`;
const UNSET = { host: null, token: null, profile: null, config_dir: null };
const VARIABLES = { OXIDE_HOST: "https://env.test", OXIDE_TOKEN: "from-env\n" };

function homeWith(content: string | Buffer) {
  const home = mkdtempSync(join(tmpdir(), "freehold-oxide-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, ".config/oxide"), { recursive: true });
  writeFileSync(join(home, ".config/oxide/credentials.toml"), content);
  return home;
}

function logIn(settings, env = {}, content: string | Buffer = FILE) {
  const { host, token } = resolveLogin({ ...UNSET, ...settings }, { HOME: homeWith(content), ...env });
  return `${host.origin} ${token}`;
}

test.each([
  [{}, VARIABLES, "https://env.test from-env"],
  [{ host: "own.test:8443" }, { ...VARIABLES, OXIDE_PROFILE: "north" }, "https://own.test:8443 from-env"],
  [{}, { ...VARIABLES, OXIDE_PROFILE: "north" }, "https://north.test oxide-token-north"],
  [{ profile: "south.test" }, { ...VARIABLES, OXIDE_PROFILE: "north" }, "https://south.test oxide-token-south"],
])("%j with %j logs in to %s", (settings, env, expected) => {
  expect(logIn(settings, env)).toBe(expected);
});

test("config_dir moves the file", () => {
  const config_dir = join(homeWith(FILE), ".config/oxide");
  expect(logIn({ profile: "north", config_dir }, {}, "")).toBe("https://north.test oxide-token-north");
});

test.each([
  ["a BOM and CRLF", `\uFEFF${FILE.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\uFEFF${FILE}`, "utf16le")],
])("a file with %s reads like a clean one", (_, content) => {
  expect(logIn({ profile: "north" }, {}, content)).toBe("https://north.test oxide-token-north");
});

test.each([
  [{}, FILE, "There is no host."],
  [{ host: "h.test" }, FILE, "There is no token."],
  [{ host: "oxide-token-swapped", token: "t" }, FILE, "host must be the silo's URL"],
  [{ host: "ftp://h.test", token: "t" }, FILE, "host must be the silo's URL"],
  [{ host: "h.test", token: "oxide-token-a b" }, FILE, "token holds a space"],
  [{ profile: "north", token: "t" }, FILE, "not both"],
  [{ profile: "west" }, FILE, 'no profile "west". Its profiles are: north, south.test.'],
  [{ profile: "north", config_dir: "/no/such" }, FILE, "/no/such/credentials.toml does not exist"],
  [{ profile: "north" }, FILE.replace('north"\nuser', "north\nuser"), /credentials.toml is not valid TOML at line 3/],
  [{ profile: "north" }, '[profile.north]\nhost = "h"\ntoken = 12', "profile.north.token must be text in quotes"],
  [{ profile: "north" }, '[profile.north]\nhost = "h"', "profile.north has no token"],
  [{ profile: "north" }, "profile = 1", "a table headed [profile.NAME]"],
  [{ profile: "north" }, `a = ${"[".repeat(100_000)}`, "is not valid TOML"],
  [{ profile: "north" }, "#".repeat(2 ** 20 + 1), "larger than the limit of 1 MiB"],
])("bad input %# is refused by its cause, without a token", (settings, content, cause) => {
  expect(() => logIn(settings, {}, content)).toThrow(cause);
  expect(() => logIn(settings, {}, content)).not.toThrow("oxide-token-");
});

test("the credentials function gives every profile", () => {
  const path = join(homeWith(FILE), ".config/oxide/credentials.toml");
  expect(credentials.definition.call({ path })).toEqual({
    north: { host: "https://north.test", token: "oxide-token-north", token_id: "", user: "u" },
    "south.test": { host: "south.test", token: "oxide-token-south", token_id: "", user: "" },
  });
});
