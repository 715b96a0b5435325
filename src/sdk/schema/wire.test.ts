import { expect, test } from "vitest";
import { blockList, bool, int, list, string } from "./field.ts";
import { fromWire, toWire } from "./wire.ts";

const schema = {
  name: string().optional(),
  shared: bool().optional().wire("is:shared"),
  mtu: int().optional(),
  tags: list(string()).optional(),
  region: string().optional().local(),
  seed: string().optional().unreadable(),
  status: string().computed(),
  route: blockList("", { hop: string().required().wire("nexthop") }).wire("routes"),
};

test("a new object's body has the arguments that are set, false and 0 among them", () => {
  const values = { name: "", shared: false, mtu: 0, tags: [], region: "r", status: "UP", route: [{ hop: "h" }] };
  expect(toWire(schema, values)).toEqual({ "is:shared": false, mtu: 0, routes: [{ nexthop: "h" }] });
});

test("an update's body has the changed fields alone, and clears those that were removed", () => {
  const changed = new Set(["name", "shared", "tags", "route"]);
  expect(toWire(schema, { mtu: 9000 }, changed)).toEqual({ name: "", "is:shared": false, tags: [], routes: [] });
});

test("a reply gives the fields that it has, but none that is local or unreadable", () => {
  const body = { name: null, status: "UP", region: "r", seed: "***", routes: [{ nexthop: "h" }], other: 1 };
  expect(fromWire(schema, body)).toStrictEqual({ name: null, status: "UP", route: [{ hop: "h" }] });
});
