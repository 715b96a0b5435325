import { expect, test } from "vitest";
import { switchesIn } from "./switches.ts";
import { never, serve } from "./testing/servers.ts";
import { Transport } from "./transport.ts";

test("everything is on and unlimited by default", () => {
  expect(switchesIn({})).toEqual({ maxRequests: Number.POSITIVE_INFINITY, sharing: true, markers: true });
  const env = { FREEHOLD_MAX_REQUESTS: "3", FREEHOLD_SHARING: "off", FREEHOLD_MARKERS: "0" };
  expect(switchesIn(env)).toEqual({ maxRequests: 3, sharing: false, markers: false });
});

test.each([
  ["FREEHOLD_MAX_REQUESTS", "0"],
  ["FREEHOLD_MAX_REQUESTS", "2.5"],
  ["FREEHOLD_SHARING", "no thanks"],
  ["FREEHOLD_MARKERS", "of"],
])("%s=%s is refused", (name, value) => {
  expect(() => switchesIn({ [name]: value })).toThrow(new RegExp(`^${name} must be .*"${value}"`));
});

test("no more requests are under way than the operator allows", async () => {
  const held = [];
  let most = 0;
  const { url } = await serve((response) => {
    most = Math.max(most, held.push(response));
    // A third request would arrive in this time, if it were let through.
    if (held.length === 2) setTimeout(() => held.splice(0).map((waiting) => waiting.end()), 20);
  });
  const transport = new Transport({ env: { FREEHOLD_MAX_REQUESTS: "2" } });
  const get = () => transport.send({ method: "GET", url: new URL(url), effect: "none", signal: never });
  const replies = await Promise.all(Array.from({ length: 6 }, get));
  transport.close();
  expect([replies.map(({ status }) => status), most]).toEqual([Array(6).fill(200), 2]);
});
