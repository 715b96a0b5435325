import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { requiring, World } from "../../test/packaged/world.ts";
import { packageHash } from "./hash.ts";
import { platform } from "./platform.ts";

test("is the hash that the engine locks", async () => {
  const folder = `mirror/example.com/acme/other/1.0.0/${platform()}`;
  // These sort differently by locale, by UTF-16 unit, and folder by folder.
  const names = ["terraform-provider-other", "Z", "a/b", "a.b", "a0", "\u{ff5e}", "\u{1f600}", ".hidden"];
  const world = new World("", {
    ...Object.fromEntries(names.map((name) => [`${folder}/${name}`, `#!${name}`])),
    "project/main.tf": requiring({ other: 'source = "example.com/acme/other"' }),
  });
  await world.ok("$ENGINE init");
  const lock = readFileSync(world.path("project/.terraform.lock.hcl"), "utf8");
  expect(lock.match(/h1:[^"]+/g)).toEqual([packageHash(world.path(folder))]);
});
