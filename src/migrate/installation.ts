// What the user's CLI configuration says about where providers come from and go to.
import { resolve } from "node:path";
import { blocksIn } from "../engine/cli-blocks.ts";
import { configFolder, impliedMirror } from "../engine/home.ts";
import { cliConfigFiles, readAsHcl } from "../engine/stand-in/cli-config.ts";
import type { Project } from "./configuration.ts";

/** The engines search this folder of the working directory by themselves. */
export const PROJECT_MIRROR: string = "terraform.d/plugins";

export interface Installation {
  /** The file whose `provider_installation` block switches the engine's own search for mirrors off. */
  readonly explicitIn: string | undefined;
  /** The folders that the engine searches. */
  readonly mirrors: readonly string[];
  /** The plugin cache, which all of the user's projects share. */
  readonly cache: string | undefined;
}

export function readInstallation({ dir, kind }: Project, env: NodeJS.ProcessEnv): Installation {
  const files = cliConfigFiles(kind, env).map((name) => {
    // Wrapped in a block, the file's top-level settings can be read too.
    const [top] = blocksIn(`file {\n${readAsHcl(name)}\n}`);
    const installation = top?.blocks.find((block) => block.name === "provider_installation");
    return { name, installation, cache: top?.values.get("plugin_cache_dir")?.[0] };
  });
  const explicit = files.find(({ installation }) => installation);
  const named = explicit?.installation?.blocks.flatMap(({ values }) => values.get("path") ?? []);
  const implied = [impliedMirror(env), `${configFolder(kind, env)}/plugins`, PROJECT_MIRROR];

  const configured = files.find(({ cache }) => cache)?.cache;
  const cache = env.TF_PLUGIN_CACHE_DIR || configured?.replace(/\$\{?(\w+)\}?/g, (_, name) => env[name] ?? "");
  return {
    explicitIn: explicit?.name,
    mirrors: (named ?? implied).map((folder) => resolve(dir, folder)),
    cache: cache ? resolve(dir, cache) : undefined,
  };
}
