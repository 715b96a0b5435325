import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { PROVIDER_NAMES, providerFolder } from "../src/engine/providers.ts";
import { STAND_IN_PROGRAM } from "../src/engine/stand-in/exec.ts";
import { root } from "./project.ts";

const release: string = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).version;

// An engine shows a provider's first line of standard output when it is no handshake, and hides standard error.
const LAUNCHER = `#!/bin/sh
if ! command -v node >/dev/null 2>&1; then
  echo "Freehold's providers need Node.js 20.19 or later, and there is no node on PATH."
  exit 127
fi
case $0 in
  */*) exec node "\${0%/*}/provider.js" "$@" ;;
  *) exec node provider.js "$@" ;;
esac
`;

/** Writes the providers and the `freehold` command into `distDir`. They need nothing from node_modules. */
export async function bundlePrograms(distDir: string): Promise<void> {
  for (const name of PROVIDER_NAMES) {
    await bundleProvider(name, `src/providers/${name}/main.ts`, providerFolder(distDir, name));
  }
  await bundleCommand("src/cli/main.ts", join(distDir, "freehold.mjs"));
  await bundleCommand("src/engine/stand-in/main.ts", join(distDir, STAND_IN_PROGRAM));
}

/** Writes a provider's package into `folder`, and gives its version. */
export async function bundleProvider(name: string, entry: string, folder: string): Promise<string> {
  const files = async (version: string) => ({
    [`terraform-provider-${name}`]: LAUNCHER,
    "provider.js": await bundle(entry, version, { format: "cjs" }),
    // Without this, a provider unpacked beneath a project of "type": "module" would be read as one.
    "package.json": `${JSON.stringify({ type: "commonjs", version })}\n`,
  });
  const version = buildVersion(release, JSON.stringify(await files(release)));

  mkdirSync(folder, { recursive: true });
  for (const [file, text] of Object.entries(await files(version))) {
    writeFileSync(join(folder, file), text, { mode: text === LAUNCHER ? 0o755 : 0o644 });
  }
  return version;
}

/**
 * The release's version with nine digits of the content's hash at the end of its patch number.
 * A suffix would not do: the engines pass over pre-releases, and ignore what follows a plus sign.
 */
export function buildVersion(release: string, content: string): string {
  const [major, minor, patch] = release.split(".").map((part) => Number.parseInt(part, 10));
  const digits = createHash("sha256").update(content).digest().readUIntBE(0, 6) % 1e9;
  return `${major}.${minor}.${(patch ?? 0) * 1e9 + digits}`;
}

async function bundleCommand(entry: string, file: string): Promise<void> {
  // CommonJS dependencies load Node's own modules with `require`, which an ES module lacks.
  const js = 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);';
  writeFileSync(file, await bundle(entry, release, { format: "esm", banner: { js } }), { mode: 0o755 });
}

async function bundle(entry: string, version: string, options: BuildOptions): Promise<string> {
  const { outputFiles, warnings } = await build({
    ...options,
    entryPoints: [entry],
    absWorkingDir: root,
    bundle: true,
    platform: "node",
    target: "node20.19",
    define: { "process.env.FREEHOLD_VERSION": JSON.stringify(version) },
    write: false,
  });
  if (warnings.length > 0) throw new Error(`Bundling ${entry} gave warnings.`);
  return outputFiles.map((file) => file.text).join("");
}
