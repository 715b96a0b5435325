import { expect, test } from "vitest";
import { explain } from "./errors.ts";
import { Retries } from "./retry.ts";

const system = (code: string, sent: boolean) => explain(Object.assign(new Error(code), { code }), sent);

test.each([
  [{ status: 429, headers: {} }, true],
  [{ status: 503, headers: { "retry-after": "1" } }, true],
  [system("ECONNREFUSED", false), true],
  [system("ENOTFOUND", false), false],
  [system("ECONNRESET", true), false],
  ...[408, 409, 500, 502, 503, 504].map((status) => [{ status, headers: {} }, false]),
])("a create is repeated after %o: %s", (outcome, repeated) => {
  expect(new Retries("once", 9, 1).after(outcome) !== undefined).toBe(repeated);
});

test.each([
  [{ "retry-after": "7" }, 7000],
  [{ "retry-after": "Tue, 01 Jan 2030 00:00:09 GMT", date: "Tue, 01 Jan 2030 00:00:00 GMT" }, 9000],
  [{ "retry-after": "soon" }, 0],
  [{ "retry-after": "3600" }, undefined],
])("Retry-After in %o means a pause of %s", (headers, ms) => {
  expect(new Retries("none", undefined, 0).after({ status: 429, headers })).toBe(ms);
});

test("pauses double up to a ceiling, less up to half at random", () => {
  const retries = new Retries("none", 9, 4000);
  for (const ceiling of [4000, 8000, 15_000, 15_000]) {
    const ms = retries.after({ status: 502, headers: {} });
    expect(ms).toBeGreaterThanOrEqual(ceiling / 2);
    expect(ms).toBeLessThanOrEqual(ceiling);
  }
});
