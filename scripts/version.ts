import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../src/engine/hash.ts";
import { root } from "./project.ts";

/** Whether a program runs on the user's Node, or is compiled with its runtime. */
export type Packaging = "node" | "compiled";

/** `git archive` puts the commit's time here, so that a source archive builds the same version as a clone. */
const ARCHIVED_TIME = "$Format:%ct$";

/**
 * The package's major and minor version, and a patch number of three parts: the source's time (YYMMDDhhmmss, UTC),
 * so that later builds sort higher; a digit for the packaging; and six digits of the content's hash.
 * A suffix would not do: the engines pass over pre-releases, and ignore what follows a plus sign.
 * Their numbers have 63 bits, which lasts until 2092.
 */
export function buildVersion(packaging: Packaging, content: string, seconds: number = sourceTime(root)): string {
  const [major, minor] = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).version.split(".");
  const time = seconds > 0 ? new Date(seconds * 1000).toISOString().replaceAll(/\D/g, "").slice(2, 14) : "";
  const digits = String(Number.parseInt(sha256(content).slice(0, 12), 16) % 1e6).padStart(6, "0");
  return `${major}.${minor}.${BigInt(`${time}${packaging === "compiled" ? 1 : 0}${digits}`)}`;
}

/** In seconds: the time of the commit, or of a later edit to `src/`. It is 0 for a copy that has no history. */
export function sourceTime(checkout: string): number {
  if (!existsSync(join(checkout, ".git"))) return Number(ARCHIVED_TIME) || 0;

  // Whoever builds a checkout runs its code already, so it does not matter to git who owns it.
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "safe.directory=*", ...args], { cwd: checkout, encoding: "utf8" });
  const committed = Number(git("log", "-1", "--no-show-signature", "--format=%ct"));
  const edited = git("--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "-uall", "--", "src")
    .split("\0")
    .filter(Boolean)
    .map((line) => statSync(join(checkout, line.slice(3)), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  return Math.max(committed, ...edited.map((ms) => Math.floor(ms / 1000)));
}
