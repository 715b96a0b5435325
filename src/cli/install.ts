import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { impliedMirror } from "../engine/home.ts";
import { installProvider } from "../engine/install.ts";
import { mirrorAdvice } from "../engine/mirror-advice.ts";
import { builtProviders } from "../engine/providers.ts";

const EXAMPLES = `
A configuration then asks for a provider by its address:
  terraform {
    required_providers {
      openstack = { source = "freehold.internal/freehold/openstack" }
    }
  }`;

export function installCommand(distDir: string): Command {
  return new Command("install")
    .summary("put the providers where OpenTofu and Terraform find them")
    .description("Put the providers in the local mirror that OpenTofu and Terraform search by themselves.")
    .option("--dir <DIR>", "use this folder instead, for a filesystem_mirror or init -plugin-dir", parseFolder)
    .addHelpText("after", EXAMPLES)
    .action(({ dir = impliedMirror(process.env) }: { dir?: string }) => {
      const providers = builtProviders(distDir);
      for (const provider of providers) {
        const { folder, highestVersion } = installProvider(provider, dir);
        console.log(`Installed ${provider.address} ${provider.version} in ${folder}`);
        if (highestVersion !== provider.version) {
          console.error(
            `The mirror also has ${highestVersion}, which an engine prefers. To use this build, ` +
              `set version = "${provider.version}" in required_providers and run init -upgrade.`,
          );
        }
      }
      const addresses = providers.map(({ address }) => address);
      for (const advice of mirrorAdvice(dir, addresses, process.env)) console.error(`\n${advice}`);
    });
}

function parseFolder(text: string): string {
  if (text === "") throw new InvalidArgumentError("Name a folder.");
  return resolve(text);
}
