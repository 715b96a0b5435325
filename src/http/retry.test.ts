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
  expect(new Retries("once", { maxRetries: 9, firstPauseMs: 1 }).after(outcome) !== undefined).toBe(repeated);
});

test.each([
  [{ "retry-after": "7" }, 7000],
  [{ "retry-after": "Tue, 01 Jan 2030 00:00:09 GMT", date: "Tue, 01 Jan 2030 00:00:00 GMT" }, 9000],
  [{ "retry-after": "soon" }, 0],
  [{ "retry-after": "3600" }, undefined],
])("Retry-After in %o means a pause of %s", (headers, ms) => {
  expect(new Retries("none", { maxRetries: undefined, firstPauseMs: 0 }).after({ status: 429, headers })).toBe(ms);
});

test("pauses double up to a ceiling, less up to half at random", () => {
  const retries = new Retries("none", { maxRetries: 9, firstPauseMs: 4000 });
  for (const ceiling of [4000, 8000, 15_000, 15_000]) {
    const ms = retries.after({ status: 502, headers: {} });
    expect(ms).toBeGreaterThanOrEqual(ceiling / 2);
    expect(ms).toBeLessThanOrEqual(ceiling);
  }
});

test.each([
  ...[408, 429, 500, 502, 503, 504, 522].map((status) => [status, true]),
  ...[400, 401, 404, 409, 501, 507].map((status) => [status, false]),
])("a read is repeated after status %i: %s", (status, repeated) => {
  const retries = new Retries("none", { maxRetries: undefined, firstPauseMs: 1 });
  expect(retries.after({ status, headers: {} }) !== undefined).toBe(repeated);
});

test.each([
  [undefined, false],
  [9, true],
])("after five minutes, with max_retries %s, a request is repeated: %s", (maxRetries, repeated) => {
  let now = 0;
  const retries = new Retries("none", { maxRetries, firstPauseMs: 1 }, () => now);
  expect(retries.after({ status: 502, headers: {} })).toBeDefined();
  now = 300_001;
  expect(retries.after({ status: 502, headers: {} }) !== undefined).toBe(repeated);
});
