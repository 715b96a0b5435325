// The npm package, installed outside the checkout. npm works offline, from the cache that `npm ci` has filled.
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { root } from "../../scripts/project.ts";
import { packageHash } from "../../src/engine/hash.ts";
import { scratchFolder } from "../packaged/scratch.ts";
import { NETWORK, requiring, World } from "../packaged/world.ts";

test("the last commit gives the same working package through npm pack and a git URL", async () => {
  const cwd = scratchFolder({ "local/package.json": "{}" });
  const env = { ...process.env, npm_config_offline: "true", npm_config_audit: "false", npm_config_loglevel: "error" };
  const sh = (script: string) => promisify(execFile)("/bin/sh", ["-ec", script, "sh", root], { cwd, env });
  await Promise.all([
    sh('git clone -q "$1" clone; cd clone; npm pack; cd ../local; npm install ../clone/*.tgz; rm -rf ../clone'),
    sh('npm install --global --prefix "$PWD/global" "git+file://$1"'),
  ]);

  const [local, global] = ["local/node_modules/freehold", "global/lib/node_modules/freehold"].map((path) =>
    join(cwd, path),
  );
  expect(packageHash(global)).toBe(packageHash(local));
  expect(readdirSync(join(local, ".."))).toEqual([".bin", ".package-lock.json", "freehold"]);

  const world = new World("", {
    "home/.terraformrc": "",
    "project/main.tf": requiring({ openstack: 'source = "freehold.internal/freehold/openstack"' }) + NETWORK,
  });
  const commands = ["global/bin/freehold", "local/node_modules/.bin/freehold"].map((path) => join(cwd, path));
  for (const [index, freehold] of commands.entries()) {
    await world.ok(`rm -rf ~/.terraform.d .terraform *.tfstate && ${freehold} install`);
    await world.ok(`$ENGINE init ${index > 0 ? "-lockfile=readonly" : ""} && $ENGINE validate`);
    expect(await world.ok(`${freehold} sim -- $ENGINE apply -auto-approve`)).toContain("1 added");
  }
});
