import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadCases } from "../../scripts/docs/cases.ts";
import { usesIn } from "../../scripts/docs/examples.ts";
import { readIncumbent } from "../../scripts/docs/incumbent.ts";
import { root } from "../../scripts/project.ts";

const TAKEOVERS = join(root, "test", "takeover");

test("the state of each of the incumbent's OpenStack resources is taken over by a test", async () => {
  const code = readdirSync(TAKEOVERS)
    .map((file) => readFileSync(join(TAKEOVERS, file), "utf8").replace(/^import [^;]*;/gm, ""))
    .join("");
  const firstSteps = (await loadCases())
    .filter(([name]) => new RegExp(`\\b${name}\\b`).test(code))
    .map(([, { steps }]) => steps[0].hcl);
  const taken = [code, ...firstSteps]
    .flatMap(usesIn)
    .filter(({ kind }) => kind === "resources")
    .map(({ type }) => type);
  expect(Object.keys(readIncumbent("openstack").resources).filter((type) => !taken.includes(type))).toEqual([]);
});
