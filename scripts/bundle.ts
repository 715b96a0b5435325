import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type BuildOptions, build, type CommonOptions, type Plugin, transform } from "esbuild";
import { sha256 } from "../src/engine/hash.ts";
import { PROVIDER_NAMES, providerFolder } from "../src/engine/providers.ts";
import { STAND_IN_PROGRAM } from "../src/engine/stand-in/exec.ts";
import type { Provider } from "../src/sdk/index.ts";
import { PREPARED_REPLIES } from "../src/sdk/protocol/prepared.ts";
import { run } from "../src/sdk/protocol/running.ts";
import { licenceFiles } from "./licences.ts";
import { root } from "./project.ts";
import { buildVersion, type Packaging } from "./version.ts";

const TARGET = "node20.19";
const SELDOM_USED = /^(yaml|socks)$/;

/** Holds the version's place in a bundle, since the version follows from the bundle. */
const UNVERSIONED = "0.0.0-freehold-unversioned";

export type Files = Record<string, string | Uint8Array>;

export interface Bundle {
  code: string;
  /** The source files that it has code of. */
  inputs: string[];
}

/** How a provider is bundled. */
export const PROVIDER_OPTIONS: CommonOptions = { format: "cjs", minifyWhitespace: true, minifySyntax: true };

/** CommonJS dependencies load Node's own modules with `require`, which an ES module lacks. */
export const COMMAND_OPTIONS: BuildOptions = {
  format: "esm",
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
};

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
  const versions: string[] = [];
  for (const name of PROVIDER_NAMES) versions.push(await bundleOwnProvider(name, providerFolder(distDir, name)));
  const command = await bundle("src/cli/main.ts", "node", COMMAND_OPTIONS);
  const standIn = await bundle("src/engine/stand-in/main.ts", "node", COMMAND_OPTIONS);
  const licences = licenceFiles([...command.inputs, ...standIn.inputs]);
  const files = { "freehold.mjs": command.code, [STAND_IN_PROGRAM]: standIn.code, ...licences };
  writeFiles(distDir, versioned(files, "node", versions).files);
}

/** Writes the SDK's code into `folder`, with its libraries inside, so that the npm package depends on nothing. */
export async function bundleSdk(folder: string): Promise<void> {
  const { code, inputs } = await bundle("src/sdk/index.ts", "node", { format: "esm" });
  writeFiles(folder, { "index.js": code, ...licenceFiles(inputs) });
}

/** Writes one of the providers in `src/providers/`, and gives its version. */
export async function bundleOwnProvider(name: string, folder: string): Promise<string> {
  return bundleProvider(name, `src/providers/${name}/main.ts`, folder, await preparedReplies(name));
}

/** The replies that a provider's `main.ts` expects to find beside it. */
export async function preparedReplies(name: string): Promise<Files> {
  const provider: Provider = (await import(join(root, "src/providers", name, "provider.ts")))[name];
  const { answer } = run(provider, { env: {}, log: () => {} });
  const replies: Files = {};
  for (const [path, file] of PREPARED_REPLIES) replies[file] = (await answer(path, new Uint8Array())) as Uint8Array;
  return replies;
}

/** Writes a provider's package into `folder`, and gives its version. */
export async function bundleProvider(name: string, entry: string, folder: string, more: Files = {}): Promise<string> {
  const program = await bundleProgram(entry);
  const { version, files } = versioned(
    { ...more, ...program, ...providerManifest(), [`terraform-provider-${name}`]: LAUNCHER },
    "node",
  );
  writeFiles(folder, files);
  return version;
}

/** Gives the version to `builtProviders`. Without the type, a provider beneath a `"module"` project would be read as one. */
export function providerManifest(): Files {
  return { "package.json": `${JSON.stringify({ type: "commonjs", version: UNVERSIONED })}\n` };
}

/** Node parses all of a file before it runs any of it, so whatever is imported on demand gets a file of its own. */
async function bundleProgram(entry: string): Promise<Files> {
  const apart = new Set<string>();
  // These libraries are CommonJS, of which a split would leave only a default export.
  const plugin: Plugin = {
    name: "seldom used",
    setup: (bundler) =>
      bundler.onResolve({ filter: SELDOM_USED }, ({ path }) => {
        apart.add(path);
        return { path: `./${path}.js`, external: true };
      }),
  };
  const { outputFiles, inputs } = await compile(entry, "node", {
    format: "esm",
    splitting: true,
    minifySyntax: true,
    outdir: ".",
    entryNames: "provider",
    chunkNames: "part-[hash]",
    plugins: [plugin],
  });
  const files: Files = {};
  for (const { path, text } of outputFiles) files[basename(path)] = await asCommonJs(text);
  for (const name of [...apart].sort()) {
    const library = await bundle(name, "node", PROVIDER_OPTIONS);
    files[`${name}.js`] = library.code;
    inputs.push(...library.inputs);
  }
  return { ...files, ...licenceFiles(inputs) };
}

/** esbuild splits only ES modules, but as a `require`, an import does not have to start Node's loader for them. */
async function asCommonJs(module: string): Promise<string> {
  const supported = { "dynamic-import": false };
  const { code } = await transform(module, { ...PROVIDER_OPTIONS, platform: "node", target: TARGET, supported });
  return code;
}

/** Works out the version of `files`, and writes it into them. `context` is whatever else decides the package's bytes. */
export function versioned(files: Files, packaging: Packaging, context?: unknown): { version: string; files: Files } {
  const entries = Object.entries(files);
  const content = JSON.stringify([entries.map(([name, content]) => [name, sha256(content)]), context]);
  const version = buildVersion(packaging, content);
  const fill = (file: string | Uint8Array) => (typeof file === "string" ? file.replaceAll(UNVERSIONED, version) : file);
  return { version, files: Object.fromEntries(entries.map(([name, file]) => [name, fill(file)])) };
}

export function writeFiles(folder: string, files: Files): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    const isProgram = typeof content === "string" && content.startsWith("#!");
    writeFileSync(join(folder, name), content, { mode: isProgram ? 0o755 : 0o644 });
  }
}

export async function bundle(entry: string, packaging: Packaging, options: BuildOptions): Promise<Bundle> {
  const { outputFiles, inputs } = await compile(entry, packaging, options);
  return { code: outputFiles.map((file) => file.text).join(""), inputs };
}

async function compile(entry: string, packaging: Packaging, options: BuildOptions) {
  const { outputFiles, metafile, warnings } = await build({
    ...options,
    entryPoints: [entry],
    absWorkingDir: root,
    // A bundle names its sources, and is to be the same wherever a linked node_modules really is.
    preserveSymlinks: true,
    bundle: true,
    platform: "node",
    target: TARGET,
    define: {
      "process.env.FREEHOLD_VERSION": JSON.stringify(UNVERSIONED),
      "process.env.FREEHOLD_PACKAGING": JSON.stringify(packaging),
    },
    metafile: true,
    write: false,
  });
  if (warnings.length > 0) throw new Error(`Bundling ${entry} gave warnings.`);
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
  return { outputFiles, inputs };
}
