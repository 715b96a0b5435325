import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { PROVIDER_NAMES, providerFolder } from "../src/engine/providers.ts";
import { STAND_IN_PROGRAM } from "../src/engine/stand-in/exec.ts";
import type { Provider } from "../src/sdk/index.ts";
import { PREPARED_REPLIES } from "../src/sdk/protocol/prepared.ts";
import { run } from "../src/sdk/protocol/running.ts";
import { root } from "./project.ts";

const release: string = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).version;

const SELDOM_USED = /^(yaml|socks)$/;

type Files = Record<string, string | Uint8Array>;

// An engine shows a provider's first line of standard output when it is no handshake, and hides standard error.
const LAUNCHER = `#!/bin/sh
if ! command -v node >/dev/null 2>&1; then
  echo "Freehold's providers need Node.js 20.19 or later, and there is no node on PATH."
  exit 127
fi
# Node would spend a tenth of a second on these certificates, which the provider never uses: it reads SSL_CERT_FILE.
unset NODE_EXTRA_CA_CERTS
case $0 in
  */*) exec node "\${0%/*}/provider.js" "$@" ;;
  *) exec node provider.js "$@" ;;
esac
`;

/** Writes the providers and the `freehold` command into `distDir`. They need nothing from node_modules. */
export async function bundlePrograms(distDir: string): Promise<void> {
  for (const name of PROVIDER_NAMES) await bundleOwnProvider(name, providerFolder(distDir, name));
  await bundleCommand("src/cli/main.ts", join(distDir, "freehold.mjs"));
  await bundleCommand("src/engine/stand-in/main.ts", join(distDir, STAND_IN_PROGRAM));
}

/** Writes one of the providers in `src/providers/`, with the replies that its `main.ts` expects to find prepared. */
export async function bundleOwnProvider(name: string, folder: string): Promise<string> {
  const provider: Provider = (await import(join(root, "src/providers", name, "provider.ts")))[name];
  const { answer } = run(provider, { env: {}, log: () => {} });
  const replies: Files = {};
  for (const [path, file] of PREPARED_REPLIES) replies[file] = (await answer(path, new Uint8Array())) as Uint8Array;
  return bundleProvider(name, `src/providers/${name}/main.ts`, folder, replies);
}

/** Writes a provider's package into `folder`, and gives its version. */
export async function bundleProvider(name: string, entry: string, folder: string, more: Files = {}): Promise<string> {
  const files = async (version: string): Promise<Files> => ({
    ...more,
    ...(await bundleProgram(entry, version)),
    [`terraform-provider-${name}`]: LAUNCHER,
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

/** Node parses all of a file before it runs any of it, so large libraries that few runs need get files of their own. */
async function bundleProgram(entry: string, version: string): Promise<Files> {
  const options: BuildOptions = { format: "cjs", minifyWhitespace: true, minifySyntax: true };
  const apart = new Set<string>();
  const plugin: Plugin = {
    name: "seldom used",
    setup: (bundler) =>
      bundler.onResolve({ filter: SELDOM_USED }, ({ path }) => {
        apart.add(path);
        return { path: `./${path}.js`, external: true };
      }),
  };
  // As a `require`, an import does not have to start Node's loader for ES modules.
  const supported = { "dynamic-import": false };
  const files: Files = { "provider.js": await bundle(entry, version, { ...options, supported, plugins: [plugin] }) };
  for (const library of [...apart].sort()) files[`${library}.js`] = await bundle(library, version, options);
  return files;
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
