import { realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import { type Block, blocksIn, literal } from "./cli-blocks.ts";
import { type EngineKind, impliedMirror } from "./home.ts";
import { cliConfigFiles, readAsHcl } from "./stand-in/cli-config.ts";

const OURS = "freehold.internal/*/*";
const ENGINES: EngineKind[] = ["opentofu", "terraform"];

/** What the user must add to their CLI configuration before the engines find `addresses` in `mirror`, if anything. */
export function mirrorAdvice(mirror: string, addresses: string[], env: NodeJS.ProcessEnv): string[] {
  const files = new Set(ENGINES.flatMap((kind) => cliConfigFiles(kind, env)));
  const installations = [...files].flatMap((file) =>
    blocksIn(readAsHcl(file))
      .filter(({ name }) => name === "provider_installation")
      .map(({ blocks }) => ({ file, methods: blocks })),
  );
  if (installations.length > 0) {
    return installations.flatMap(({ file, methods }) => adviceFor(file, methods, mirror, addresses));
  }
  if (isSameFolder(mirror, impliedMirror(env))) return [];

  const block = `provider_installation {\n${mirrorBlock(mirror)}\n  direct {\n    exclude = ["${OURS}"]\n  }\n}`;
  return [`To use this folder, give it to init as -plugin-dir, or add this to your CLI configuration:\n\n${block}`];
}

function adviceFor(file: string, methods: Block[], mirror: string, addresses: string[]): string[] {
  const advice: string[] = [];
  const mirrors = methods.filter(
    ({ name, values }) => name === "filesystem_mirror" && isSameFolder(values.get("path")?.[0] ?? "", mirror),
  );
  if (!addresses.every((address) => mirrors.some((method) => serves(method, address)))) {
    const syntax = file.endsWith(".json") ? ", written as JSON" : "";
    advice.push(
      `The provider_installation block in ${file} keeps the engine from searching this folder. ` +
        `Add this at the end of that block${syntax}:\n\n${mirrorBlock(mirror)}`,
    );
  }
  // An engine asks every method that matches, and fails if one of them cannot be reached.
  for (const method of methods) {
    if (method.name !== "direct" || !addresses.some((address) => serves(method, address))) continue;
    const patterns = [...(method.values.get("exclude") ?? []), OURS].map(literal).join(", ");
    advice.push(
      `The direct block in ${file} sends the engine to a registry at freehold.internal, and there is none. ` +
        `Set this in that block:\n\n    exclude = [${patterns}]`,
    );
  }
  return advice;
}

function mirrorBlock(mirror: string): string {
  return `  filesystem_mirror {\n    path    = ${literal(mirror)}\n    include = ["${OURS}"]\n  }`;
}

function serves({ values }: Block, address: string): boolean {
  const parts = address.split("/");
  // A pattern of two parts means the engine's default registry.
  const matches = (pattern: string) => {
    const wanted = pattern.toLowerCase().split("/");
    return wanted.length === parts.length && wanted.every((part, index) => part === "*" || part === parts[index]);
  };
  return (values.get("include")?.some(matches) ?? true) && !values.get("exclude")?.some(matches);
}

/** A relative path depends on where the engine runs, so it is never known to be the mirror. */
function isSameFolder(first: string, second: string): boolean {
  try {
    return isAbsolute(first) && realpathSync(first) === realpathSync(second);
  } catch {
    return false;
  }
}
