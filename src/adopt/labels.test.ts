import fc from "fast-check";
import { expect, test } from "vitest";
import { labelsOf } from "./labels.ts";

const type = "openstack_networking_network_v2";
const id = (start: string) => `${start.padEnd(8, "0")}-0000-4000-8000-000000000000`;
const labels = (objects) => {
  const labelled = labelsOf(objects, (object) => ({ type, ...object }));
  return objects.map((object) => labelled.get(object));
};

test.for([
  ["Shop network", "shop_network"],
  ["Café Zürich!", "cafe_zurich"],
  ["10 GbE", "network_10_gbe"],
  ["сеть", "network_ab000000"],
  ["", "network_ab000000"],
])("%j is labelled %s", ([title, label]) => {
  expect(labels([{ id: id("ab"), title }])).toEqual([label]);
});

test("namesakes all get longer labels, and others keep theirs", () => {
  const objects = [
    { id: id("a"), title: "web", longerTitle: "shop web" },
    { id: id("b"), title: "Web" },
    { id: id("c"), title: "web" },
    { id: id("d"), title: "db" },
  ];
  expect(labels(objects)).toEqual(["shop_web", "web_b0000000", "web_c0000000", "db"]);
});

test("labels are valid, distinct, and the same in any order", () => {
  const title = fc.oneof(fc.constantFrom("a", "A", "a b", "a_00000000", ""), fc.string({ unit: "binary" }));
  const object = fc.record({ id: fc.oneof(fc.uuid(), fc.string()), title, longerTitle: title });
  fc.assert(
    fc.property(fc.uniqueArray(object, { selector: (it) => it.id }), (objects) => {
      const given = labels(objects);
      expect(given.filter((label) => !/^[a-z][a-z\d_]*$/.test(label))).toEqual([]);
      expect(new Set(given).size).toBe(objects.length);
      expect(labels(objects.toReversed()).toReversed()).toEqual(given);
    }),
    { seed: 1 },
  );
});
