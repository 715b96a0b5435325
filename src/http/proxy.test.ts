import { expect, test } from "vitest";
import { proxyFor } from "./proxy.ts";

test.each([
  ["*", "https://a.test", true],
  ["a.test", "https://a.test", true],
  ["b.test, A.TEST ,", "https://x.a.test:5000", true],
  ["a.test", "https://xa.test", false],
  [".a.test", "https://a.test", false],
  [".a.test", "https://x.a.test", true],
  ["*.a.test", "https://x.a.test", true],
  ["a.test:443", "https://a.test", true],
  ["a.test:443", "https://a.test:5000", false],
  ["192.0.2.0/25", "https://192.0.2.127", true],
  ["192.0.2.0/25", "https://192.0.2.128", false],
  ["192.0.2.0/33,nonsense/8,:443", "https://192.0.2.0", false],
  ["192.0.2.1:5000", "https://192.0.2.1:5000", true],
  ["2.1", "https://192.0.2.1", false],
  ["2001:db8::/32", "https://[2001:db8::1]", true],
  ["2001:db8:0::1", "https://[2001:db8::1]", true],
  ["[2001:db8::1]:5000", "https://[2001:db8::1]", false],
  ["", "https://localhost", true],
  ["", "https://127.8.0.1", true],
  ["", "https://[::1]", true],
  ["", "https://a.test", false],
])("NO_PROXY=%s exempts %s: %s", (NO_PROXY, url, direct) => {
  expect(proxyFor(new URL(url), { HTTPS_PROXY: "proxy.test:3128", NO_PROXY }) === undefined).toBe(direct);
});

test("each scheme has its own variable, and upper case wins", () => {
  const env = { HTTPS_PROXY: "upper.test:1", https_proxy: "lower.test:1", http_proxy: "http://plain.test" };
  expect(proxyFor(new URL("https://a.test"), env)?.origin).toBe("http://upper.test:1");
  expect(proxyFor(new URL("http://a.test"), env)?.host).toBe("plain.test");
  expect(proxyFor(new URL("https://a.test"), { HTTP_PROXY: "plain.test" })).toBeUndefined();
});

test.each([
  "ftp://proxy.test",
  "http://ann:hu/sh@proxy.test",
  "http://ann:12#hush@proxy.test",
  "http://ann:12?x@p.test",
])("%s is refused without being quoted", (https_proxy) => {
  expect(() => proxyFor(new URL("https://a.test"), { https_proxy })).toThrow(/^https_proxy is not an [^@]*$/);
});
