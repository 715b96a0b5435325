// Installs the dependencies unless they are in place. Plain JavaScript, since it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");

function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, "utf8")).packages : {};
}

const locked = Object.entries(packagesIn(join(root, "package-lock.json")));
const installed = packagesIn(join(root, "node_modules", ".package-lock.json"));

if (locked.some(([path, { version, optional }]) => path && !optional && installed[path]?.version !== version)) {
  // Our own `prepare` would build, and the npm that started us may have passed on its `--global` or `--dry-run`.
  const here = ["--ignore-scripts", "--global=false", "--location=project", "--dry-run=false", "--prefix", root];
  const args = ["install", ...here, "--no-save", "--include=dev", "--no-audit", "--no-fund"];
  process.exitCode = spawnSync("npm", args, { cwd: root, stdio: "inherit" }).status ?? 1;
}
