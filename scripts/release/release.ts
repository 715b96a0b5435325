import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { filesIn, packageHash } from "../../src/engine/hash.ts";
import { PROVIDER_NAMES, providerFolder } from "../../src/engine/providers.ts";
import {
  bundle,
  COMMAND_OPTIONS,
  type Files,
  PROVIDER_OPTIONS,
  preparedReplies,
  providerManifest,
  versioned,
  writeFiles,
} from "../bundle.ts";
import { licenceFiles } from "../licences.ts";
import { BUN, compile, deflate, executableName, type Program } from "./bun.ts";
import { publishCommand, publishProvider } from "./layout.ts";
import { type ZipEntry, zip, zipEntry } from "./zip.ts";

/** An executable and the files beside it, before a platform is chosen. It has one version on all of them. */
interface Package {
  executable: string;
  version: string;
  program: Program;
  files: Files;
}

/** Adds the providers and the command for `platforms` to the folder `out`. `log` hears of each archive. */
export async function release(out: string, platforms: string[], log: (file: string) => void): Promise<void> {
  const providers = new Map<string, Package>();
  for (const name of PROVIDER_NAMES) providers.set(name, await providerPackage(name));
  const command = await commandPackage([...providers.values()].map(({ version }) => version));

  for (const platform of platforms) {
    const scratch = mkdtempSync(join(tmpdir(), "freehold-release-"));
    try {
      const beside: ZipEntry[] = [];
      for (const [name, provider] of providers) {
        const { entries, h1 } = await assemble(provider, platform, scratch);
        log(publishProvider(out, { name, version: provider.version, platform, zip: zip(entries) }, h1));
        beside.push(...entries.map((entry) => ({ ...entry, name: join(providerFolder("", name), entry.name) })));
      }
      const { entries } = await assemble(command, platform, scratch);
      log(
        publishCommand(out, {
          name: "freehold",
          version: command.version,
          platform,
          zip: zip([...entries, ...beside]),
        }),
      );
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
}

async function providerPackage(name: string): Promise<Package> {
  const { code, inputs } = await bundle(`src/providers/${name}/main.ts`, "compiled", PROVIDER_OPTIONS);
  const files = { ...(await preparedReplies(name)), ...providerManifest(), ...licenceFiles(inputs, BUN) };
  return packageOf(`terraform-provider-${name}`, { code, format: "cjs" }, files, []);
}

async function commandPackage(providerVersions: string[]): Promise<Package> {
  const { code, inputs } = await bundle("src/cli/compiled.ts", "compiled", COMMAND_OPTIONS);
  return packageOf("freehold", { code, format: "esm" }, licenceFiles(inputs, BUN), providerVersions);
}

function packageOf(executable: string, program: Program, beside: Files, contained: string[]): Package {
  // A change to how archives are made changes their bytes too.
  const recipe = ["bun.ts", "release.ts", "zip.ts"].map((file) =>
    readFileSync(join(import.meta.dirname, file), "utf8"),
  );
  const { version, files } = versioned({ ...beside, code: program.code }, "compiled", [recipe, contained]);
  const { code, ...rest } = files;
  return { executable, version, program: { ...program, code: String(code) }, files: rest };
}

async function assemble(
  source: Package,
  platform: string,
  scratch: string,
): Promise<{ entries: ZipEntry[]; h1: string }> {
  const folder = join(scratch, source.executable);
  const executable = executableName(source.executable, platform);
  writeFiles(folder, source.files);
  await compile(source.program, platform, join(folder, executable), scratch);

  const entries: ZipEntry[] = [];
  for (const name of filesIn(folder)) {
    const file = join(folder, name);
    entries.push(zipEntry(name, readFileSync(file), await deflate(file), name === executable));
  }
  return { entries, h1: packageHash(folder) };
}
