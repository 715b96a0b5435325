// npm runs this for `npm pack`, for an installation from a git URL, and after installing a checkout's dependencies.
import { spawnSync } from "node:child_process";

if (process.env.npm_config_package_lock_only !== "true") {
  // Standard output is for the name that `npm pack` prints.
  process.exitCode =
    spawnSync(process.execPath, [process.env.npm_execpath, "run", "build"], { stdio: [0, 2, 2] }).status ?? 1;
}
