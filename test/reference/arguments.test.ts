import { expect, test } from "vitest";
import { loadCases } from "../../scripts/docs/cases.ts";
import { entriesOf } from "../../scripts/docs/catalog.ts";
import { openstackManual } from "../../scripts/docs/openstack.ts";
import { openstack } from "../../src/providers/openstack/provider.ts";
import { isConfigurable, nestedFields } from "../../src/sdk/schema/spec.ts";
import { argumentsIn } from "./arguments.ts";

/** One layer handles these for every type, and is tested by itself. */
const SHARED = ["region", "timeouts"];
const PREFIXES = { resources: "", "data-sources": "data.", "ephemeral-resources": "ephemeral." };

const short = (path: string) => path.replace("openstack_", "");

function argumentsOf(fields, parent: string) {
  return Object.entries(fields)
    .filter(([, spec]) => isConfigurable(spec) || spec.block)
    .flatMap(([name, spec]) => {
      const path = `${parent}.${name}`;
      return [{ path, name, spec }, ...(spec.block ? argumentsOf(nestedFields(spec), path) : [])];
    });
}

const cases = (await loadCases()).map(([, testCase]) => ({
  set: new Set(testCase.steps.flatMap(({ hcl = "" }) => argumentsIn(hcl)).map(short)),
  checks: testCase.steps.map(({ check }) => String(check)).join(),
  excused: Object.keys(testCase.leavesOut ?? {}),
}));

/** A data source's argument also reports what was found, so a case that looks it up may check it instead. */
function isCovered({ path, name, spec }, type: string) {
  const isChecked = ({ checks }) => checks.includes(`${type}.`) && new RegExp(`\\b${name}\\b`).test(checks);
  return cases.some((own) => own.set.has(path) || (type.startsWith("data.") && spec.computed && isChecked(own)));
}

/** A retired type that is its successor under another name has nothing of its own to set. */
const entries = entriesOf({ ...openstackManual, provider: openstack }).filter(
  ({ fields, deprecated }, _, all) => !deprecated || !all.some((other) => other.fields === fields && !other.deprecated),
);

const uncovered = entries.flatMap(({ kind, type, fields }) => {
  const name = short(PREFIXES[kind] + type);
  const own = Object.fromEntries(Object.entries(fields).filter(([field]) => !SHARED.includes(field)));
  return argumentsOf(own, name)
    .filter((argument) => !isCovered(argument, name))
    .map(({ path }) => path);
});

test("every OpenStack argument is set or checked by a case, or a case says why not", () => {
  expect(uncovered.sort()).toEqual(cases.flatMap(({ excused }) => excused).sort());
});

test("only a block's own arguments count as set", () => {
  const hcl = `
resource "toy_disk" "a" {
  name = "} size = \${join("}", ["{"])}" # bus = 1
  tags = { image = 1, inner = { key = 2 } }
  text = <<-END
    users = {
  END
  part { flags = [for flag in var.flags : flag if flag == "a"] }
  dynamic "mount" {
    content { path = "/" }
  }
}
data "toy_disk" "a" { name = "a" }
locals { size = 1 }`;
  expect(argumentsIn(hcl).filter((path) => path.includes("toy_disk"))).toEqual([
    ...["name", "tags", "text", "part", "part.flags", "mount", "mount.path"].map((path) => `toy_disk.${path}`),
    "data.toy_disk.name",
  ]);
});
