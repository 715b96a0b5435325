// Builds the providers, the `freehold` command and the SDK into dist/.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { bundlePrograms, bundleSdk } from "./bundle.ts";
import { root, tool } from "./project.ts";

const distDir = join(root, "dist");
rmSync(distDir, { recursive: true, force: true });
await bundlePrograms(distDir);
await bundleSdk(join(distDir, "sdk"));
execFileSync(tool("tsc"), ["--project", join(root, "tsconfig.sdk.json")], { stdio: "inherit" });
