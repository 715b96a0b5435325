import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CASES, loadCases } from "../../scripts/docs/cases.ts";
import { entriesOf } from "../../scripts/docs/catalog.ts";
import { coverageOf } from "../../scripts/docs/coverage.ts";
import { readIncumbent, typesOf } from "../../scripts/docs/incumbent.ts";
import { PROVIDERS } from "../../scripts/docs/providers.ts";
import { nestedFields } from "../../src/sdk/schema/spec.ts";
import { toy } from "./toy.ts";

function pathsOf(fields) {
  return Object.entries(fields).flatMap(([name, spec]) => [
    name,
    ...pathsOf(nestedFields(spec) ?? {}).map((path) => `${name}.${path}`),
  ]);
}

function missing(wanted, fields) {
  const ours = pathsOf(fields);
  return wanted.filter((path) => !ours.includes(path));
}

describe.each(PROVIDERS)("$title", (documented) => {
  const incumbent = readIncumbent(documented.provider.definition.name);

  test("has every provider argument of the incumbent", () => {
    expect(incumbent.provider).not.toEqual([]);
    expect(missing(incumbent.provider, documented.provider.fields)).toEqual([]);
  });

  test("has every attribute of the incumbent, in each type that is built", () => {
    const inherited = entriesOf(documented).filter(({ kind, type }) => typesOf(incumbent, kind)[type]);
    expect(inherited).not.toEqual([]);
    const gaps = inherited.flatMap(({ kind, type, fields }) =>
      missing(typesOf(incumbent, kind)[type], fields).map((path) => `${kind}: ${type}.${path}`),
    );
    expect(gaps).toEqual([]);
  });
});

test("every case that counts as evidence is run by a test", async () => {
  const files = readdirSync(CASES, { recursive: true }).filter((file) => file.endsWith(".test.ts"));
  const code = files.map((file) => readFileSync(join(CASES, file), "utf8").replace(/^import [^;]*;/gm, "")).join("");
  const names = (await loadCases()).map(([name]) => name);
  expect(names).not.toEqual([]);
  expect(names.filter((name) => !new RegExp(`\\b${name}\\b`).test(code))).toEqual([]);
});

test("evidence follows from the cases that declare a type", () => {
  const incumbent = {
    resources: { toy_disk_v2: [], toy_tape: [] },
    retired: { version: "v1", resources: { toy_disk_v1: [] } },
  };
  const cases = [
    { steps: [{}, { hcl: 'resource "toy_disk" "a" {}\n# data "toy_disk_v2" "a" {}\nx = provider::toy::pad("", 1)' }] },
    {
      simulatorOnly: "No lab has it.",
      steps: [{ hcl: 'resource "toy_disk_v1" "a" {}\nresource "toy_disk_v2" "a" {}' }],
    },
  ];
  expect(
    coverageOf(toy, incumbent, cases).map(({ kind, type, evidence, note }) => [kind, type, evidence, note]),
  ).toEqual([
    ["resources", "toy_disk_v1", "simulator only", "The incumbent has retired it; v1 has it. No lab has it."],
    ["resources", "toy_disk_v2", "real service", ""],
    ["resources", "toy_tape", "not built", ""],
    ["data-sources", "toy_disk_v2", "simulator only", "The incumbent lacks it. It is in no case."],
    ["ephemeral-resources", "toy_token", "simulator only", "The incumbent lacks it. It is in no case."],
    ["functions", "pad", "real service", "The incumbent lacks it."],
  ]);
});
