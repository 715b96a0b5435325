import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isWindows } from "./platform.ts";

/** The engines differ in where they look for their settings. */
export type EngineKind = "opentofu" | "terraform";

function home(env: NodeJS.ProcessEnv): string {
  return env.HOME || homedir();
}

function appData(env: NodeJS.ProcessEnv): string {
  return env.APPDATA || join(homedir(), "AppData", "Roaming");
}

/** The CLI configuration that the engine reads when no variable names one. It may not exist. */
export function defaultConfigFile(kind: EngineKind, env: NodeJS.ProcessEnv): string {
  if (isWindows()) {
    const tofurc = join(appData(env), "tofu.rc");
    return kind === "opentofu" && existsSync(tofurc) ? tofurc : join(appData(env), "terraform.rc");
  }
  const terraformrc = join(home(env), ".terraformrc");
  if (kind === "terraform") return terraformrc;
  const xdg = env.XDG_CONFIG_HOME ? [join(env.XDG_CONFIG_HOME, "opentofu", "tofurc")] : [];
  return [join(home(env), ".tofurc"), terraformrc, ...xdg].find(existsSync) ?? terraformrc;
}

/** The folder with further CLI configuration, such as the credentials that `login` saves. It may not exist. */
export function configFolder(kind: EngineKind, env: NodeJS.ProcessEnv): string {
  if (isWindows()) return join(appData(env), "terraform.d");
  const classic = join(home(env), ".terraform.d");
  if (kind === "terraform" || !env.XDG_CONFIG_HOME || existsSync(classic)) return classic;
  return join(env.XDG_CONFIG_HOME, "opentofu");
}

/** A folder that both engines search for providers without being told to. */
export function impliedMirror(env: NodeJS.ProcessEnv): string {
  const classic = configFolder("terraform", env);
  const opentofu = configFolder("opentofu", env);
  if (opentofu === classic || !existsSync(opentofu)) return join(classic, "plugins");

  // Creating ~/.terraform.d would make OpenTofu forget the credentials that this user keeps under XDG_CONFIG_HOME.
  if (process.platform === "darwin") return join(home(env), "Library/Application Support/io.terraform/plugins");
  return join(env.XDG_DATA_HOME || join(home(env), ".local/share"), "terraform/plugins");
}
