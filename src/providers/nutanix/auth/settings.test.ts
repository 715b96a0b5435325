import { expect, test } from "vitest";
import { resolveSettings } from "./settings.ts";

const ENV = { NUTANIX_ENDPOINT: "prism.test", NUTANIX_USERNAME: "ada", NUTANIX_PASSWORD: "secret" };
const resolve = (written = {}, env = {}) => resolveSettings(written, { ...ENV, ...env });

test.each([
  [{}, {}, "https://prism.test:9440"],
  [{ endpoint: "10.0.0.5" }, { NUTANIX_PORT: "443" }, "https://10.0.0.5"],
  [{ endpoint: "fd00::5", port: "9441" }, {}, "https://[fd00::5]:9441"],
  [{ endpoint: "https://prism.test:8443/" }, {}, "https://prism.test:8443"],
  [{ endpoint: "http://127.0.0.1", port: "5000" }, {}, "http://127.0.0.1:5000"],
])("%j with %j connects to %s", (written, env, origin) => {
  expect(resolve(written, env).origin).toBe(origin);
});

test("the block goes before the variables, and a key before a password", () => {
  expect(resolve({ insecure: false }, { NUTANIX_INSECURE: "true" }).insecure).toBe(false);
  expect(resolve({}, { NUTANIX_SESSION_AUTH: "1", NUTANIX_WAIT_TIMEOUT: "5" })).toMatchObject({
    useCookie: true,
    taskMinutes: 5,
    credentials: { authorization: `Basic ${btoa("ada:secret")}` },
  });
  expect(resolve({ api_key: "key" }).credentials).toEqual({ "x-ntnx-api-key": "key" });
  const variables = { NUTANIX_HEADER_A_B: "inherited", NUTANIX_HEADER_C: "kept" };
  expect(resolve({ custom_headers: { "a-B": "own" } }, variables).headers).toEqual({ "a-b": "own", c: "kept" });
  expect(resolve({ proxy_url: "http://proxy.test" }).env.HTTPS_PROXY).toBe("http://proxy.test");
});

test.each([
  [{}, { NUTANIX_ENDPOINT: "" }, "endpoint, or NUTANIX_ENDPOINT, must name a Prism Central"],
  [{ endpoint: "prism.test/console" }, {}, "must be a host name or an address"],
  [{ endpoint: "http://prism.test" }, {}, "plain HTTP"],
  [{ port: "94400" }, {}, "port, or NUTANIX_PORT, must be a number"],
  [{}, { NUTANIX_PASSWORD: "" }, "password, or NUTANIX_PASSWORD, must be set"],
  [{}, { NUTANIX_INSECURE: "perhaps" }, "must be true or false"],
  [{}, { NUTANIX_WAIT_TIMEOUT: "1h" }, "whole number of minutes"],
  [{ custom_headers: { a: "b\r\nc: d" } }, {}, 'The header "a" holds a character'],
])("%j with %j is refused", (written, env, cause) => {
  expect(() => resolve(written, env)).toThrow(cause);
});
