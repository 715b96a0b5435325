import { expect, test } from "vitest";
import { block, blockList, blockSet, dynamic, list, map, object, resource, string } from "./index.ts";

test.each([
  [string(), "thing.f must be required, optional or computed"],
  [block("", { inner: string() }), "thing.f.inner must be required"],
  [string().required().computed(), "is required, so"],
  [string().default("a").computed(), "both have a default and be computed"],
  [string().optional().writeOnly().replaces(), "is write-only, so"],
  [blockList("", {}).computed(), "only a legacy type may have"],
  [blockSet("", { key: string().optional().writeOnly() }), "cannot hold a write-only field"],
  [list(object({ any: dynamic().optional() })).optional(), "cannot hold a dynamic value"],
  [map(list(object({ size: string().default("s") }))).optional(), "is a collection of collections"],
])("a declaration that cannot work is refused at once: %#", (f, message) => {
  expect(() => resource({ type: "thing", schema: { f } })).toThrow(message);
});

test("a default timeout must be a duration", () => {
  expect(() => resource({ type: "thing", schema: {}, timeouts: { create: "10" } })).toThrow("timeouts.create must be");
});
