import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isCompiled } from "./packaging.ts";
import { isWindows } from "./platform.ts";

/** For each of our providers, the namespaces in which configurations ask the public registries for its incumbent. */
const INCUMBENT_NAMESPACES: Record<string, string[]> = {
  // A module without `required_providers` implies the hashicorp namespace.
  openstack: ["terraform-provider-openstack", "hashicorp"],
  nutanix: ["nutanix"],
  oxide: ["oxidecomputer"],
};
const REGISTRIES = ["registry.opentofu.org", "registry.terraform.io"];

export const PROVIDER_NAMES: string[] = Object.keys(INCUMBENT_NAMESPACES);

export interface BuiltProvider {
  version: string;
  /** Holds the executable, and is what a mirror calls a package. */
  folder: string;
  address: string;
  incumbents: string[];
}

export function providerAddress(name: string): string {
  return `freehold.internal/freehold/${name}`;
}

/** Where the build puts a provider. */
export function providerFolder(distDir: string, name: string): string {
  return join(distDir, "providers", name);
}

/** The providers that the build left in `distDir`. */
export function builtProviders(distDir: string): BuiltProvider[] {
  if (isWindows() && !isCompiled()) {
    throw new Error("Windows cannot start the providers of the npm package. Use a release's freehold.exe, or WSL.");
  }
  return Object.entries(INCUMBENT_NAMESPACES).map(([name, namespaces]) => {
    const folder = providerFolder(distDir, name);
    return {
      version: versionOf(folder),
      folder,
      address: providerAddress(name),
      incumbents: REGISTRIES.flatMap((host) => namespaces.map((namespace) => `${host}/${namespace}/${name}`)),
    };
  });
}

function versionOf(folder: string): string {
  try {
    return JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).version;
  } catch (cause) {
    const advice = isCompiled() ? "Unpack the whole archive, and link to the command there." : 'Run "npm run build".';
    throw new Error(`There is no built provider in ${folder}. ${advice}`, { cause });
  }
}
