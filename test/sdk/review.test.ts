import { expect, test } from "vitest";
import { provider, resource, string, UNKNOWN } from "../../src/sdk/index.ts";
import { drive } from "../support/driver.ts";
import { thing } from "./thing.ts";

test("a review gets the client and the plan, of a new object and of an unchanged one, and may warn", async () => {
  const { it } = await thing({
    review: async (cloud, { prior, planned, warn }) => warn("Seen", `${cloud.size} ${prior?.name} ${planned.name}`),
  });
  expect((await it.plan({ name: "a" })).warnings).toEqual(["Seen: 0 undefined a"]);
  await it.apply({ name: "a" });
  expect(await it.plan()).toMatchObject({ action: "none", warnings: ["Seen: 1 a a"] });
});

test("a review is told what changes, and whether that replaces the object", async () => {
  const { it } = await thing({
    plan: ({ config, replace }) => config.name === "other" && replace("name"),
    review: async (_, { changes, isReplaced, warn }) => warn("Seen", `${changes("name")} ${isReplaced()}`),
  });
  await it.apply({ name: "a" });
  expect((await it.plan()).warnings).toEqual(["Seen: false false"]);
  expect((await it.plan({ name: "b" })).warnings).toEqual(["Seen: true false"]);
  expect((await it.plan({ name: "other" })).warnings).toEqual(["Seen: true true"]);
});

test("a review that throws fails the plan, and names the object", async () => {
  const { it, calls } = await thing({ review: () => Promise.reject(new Error("The cloud says no.")) });
  await expect(it.apply({ name: "a" })).rejects.toThrow('Could not plan thing "a": The cloud says no.');
  expect(calls).toEqual([]);
});

test("a review is skipped while the provider's configuration is unknown", async () => {
  const resources = [resource({ type: "thing", schema: {}, review: () => Promise.reject(new Error("Reviewed.")) })];
  const configure = async () => ({ client: () => null });
  const declared = provider({ name: "test", schema: { url: string().optional() }, resources, configure });
  const planWith = async (url) => (await drive(declared, {}, { url })).resource("thing").plan({});
  expect((await planWith(UNKNOWN)).action).toBe("create");
  await expect(planWith("known")).rejects.toThrow("Reviewed.");
});
