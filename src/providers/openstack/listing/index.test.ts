import { expect, test } from "vitest";
import { nestedFields } from "../../../sdk/schema/spec.ts";
import { openstack } from "../provider.ts";
import { matchesPattern } from "./census.ts";
import { LISTINGS } from "./index.ts";

test.for(Object.values(LISTINGS).flat())("the listing of $type names only arguments of that type", (listing) => {
  const { fields } = openstack.definition.resources.find(({ definition }) => definition.type === listing.type);
  const { references = {}, chosen = [], usual = {} } = listing;
  const specAt = (path) =>
    path.split(".").reduce((outer, name) => nestedFields(outer)?.[name], { shape: { kind: "object", fields } });
  const isArgument = (path) => specAt(path)?.optional || specAt(path)?.required;
  expect([...Object.keys(references), ...chosen].filter((path) => !isArgument(path))).toEqual([]);
  // Only what the cloud fills in can be left out without a change.
  expect([...Object.keys(usual), ...chosen].filter((name) => !specAt(name)?.computed)).toEqual([]);
});

test.for([
  ["web", "web", true],
  ["web", "web-1", false],
  ["web*", "web", true],
  ["*-1", "web-1", true],
  ["w*b*1", "web-1", true],
  ["ab*ba", "aba", false],
  ["w.b", "web", false],
  ["*", "", true],
])("the pattern %j and the name %j match: %s", ([pattern, name, expected]) => {
  expect(matchesPattern(pattern, name)).toBe(expected);
});
