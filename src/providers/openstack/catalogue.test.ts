import { expect, test } from "vitest";
import { allTypes, typesAround } from "./catalogue.ts";

test.each(["resources", "dataSources"])("each of the %s is found by its name alone", async (sort) => {
  const namesIn = (types) => types[sort].map(({ definition }) => definition.type);
  const all = namesIn(await allTypes());
  expect(all.length).toBeGreaterThan(20);
  for (const name of all) expect(namesIn(await typesAround(name))).toContain(name);
});
