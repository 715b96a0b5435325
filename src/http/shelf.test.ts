import fc from "fast-check";
import { expect, test } from "vitest";
import { Shelf } from "./shelf.ts";
import { never } from "./testing/servers.ts";

function shelfOf(size: number, { filters = [], failing = false } = {}) {
  const all = Array.from({ length: size }, (_, index) => ({ id: String(index), owner: `owner-${index % 7}` }));
  const cost = { pages: 0, listed: 0, filtered: 0 };
  const shelf = new Shelf("a list", {
    filters,
    async page(limit, next = "0") {
      cost.pages++;
      if (failing) throw new Error("403");
      const end = Number(next) + limit;
      const items = all.slice(Number(next), end);
      cost.listed += items.length;
      return { items, next: end < size ? String(end) : undefined };
    },
    async matching(field, values) {
      cost.filtered++;
      return all.filter((object) => values.includes(object[field]));
    },
    valueOf: (object, field) => object[field],
  });
  const findAll = (ids: number[]) => Promise.all(ids.map((id) => shelf.find(String(id), never)));
  return { shelf, all, cost, findAll };
}

const upTo = (count: number, from = 0) => Array.from({ length: count }, (_, index) => from + index);

test("four objects are left to single reads", async () => {
  const { cost, findAll } = shelfOf(10_000, { filters: ["id"] });
  expect(await findAll(upTo(4))).toEqual([undefined, undefined, undefined, undefined]);
  expect(cost).toEqual({ pages: 0, listed: 0, filtered: 0 });
});

test("a list that is refused is not tried again, and filters go on working", async () => {
  const { cost, findAll } = shelfOf(100, { filters: ["id"], failing: true });
  expect((await findAll(upTo(10))).filter(Boolean)).toHaveLength(6);
  expect((await findAll(upTo(10, 10))).filter(Boolean)).toHaveLength(10);
  expect(cost).toEqual({ pages: 1, listed: 0, filtered: 2 });
});

test("another field than the id is never answered from part of the list", async () => {
  const { shelf, all, findAll } = shelfOf(10_000, { filters: ["owner"] });
  await findAll(upTo(10));
  expect(await shelf.where("owner", "owner-3", never)).toEqual(all.filter(({ owner }) => owner === "owner-3"));
});

test("it gives the right object or none, and lists at most 25 for each that is wanted", async () => {
  const waves = fc.array(fc.array(fc.nat(3000), { maxLength: 40 }), { maxLength: 4 });
  const property = fc.asyncProperty(fc.nat(3000), fc.boolean(), waves, async (size, canFilter, wanted) => {
    const { all, cost, findAll } = shelfOf(size, { filters: canFilter ? ["id"] : [] });
    for (const ids of wanted) {
      for (const [index, found] of (await findAll(ids)).entries())
        expect([undefined, all[ids[index]]]).toContain(found);
    }
    expect(cost.listed).toBeLessThanOrEqual(25 * new Set(wanted.flat()).size);
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});
