// npm runs this for `npm pack`, for an installation from a git URL, and after installing a checkout's dependencies.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { env } = process;
const root = join(import.meta.dirname, "..");

// For a git URL, npm first runs a second npm in a temporary clone, and then this script once more. One build will do.
const isSecondNpm = env._PACOTE_NO_PREPARE_ !== undefined && realpathSync(env.INIT_CWD ?? "/") === root;

if (!isSecondNpm && env.npm_config_package_lock_only !== "true") {
  // Standard output is for what `npm pack --json` prints.
  const build = [env.npm_execpath, "run", "build", "--global=false", "--location=project", "--prefix", root];
  process.exitCode = spawnSync(process.execPath, build, { stdio: [0, 2, 2] }).status ?? 1;
  undoLinkToClone();
}

/**
 * The second npm inherits `--global`, and so turns the package's new folder into a link to the clone, which is about to
 * be deleted. This puts the empty folder back, for the first npm to fill.
 */
function undoLinkToClone() {
  if (!env.npm_config_global_prefix || !/_cacache[\\/]tmp[\\/]git-clone/.test(root)) return;
  const folder = join(env.npm_config_global_prefix, "lib", "node_modules", env.npm_package_name);
  if (!existsSync(folder) || !lstatSync(folder).isSymbolicLink() || realpathSync(folder) !== root) return;
  unlinkSync(folder);
  mkdirSync(folder);
}
