import fc from "fast-check";
import { expect, test } from "vitest";
import { redactText, secretsOf, showBody, showUrl } from "./redact.ts";

test.each([
  { auth: { password: { user: { password: "HUSH" } } } },
  { auth: { token: { id: "HUSH" } } },
  { application_credential: { secret: "HUSH" } },
  { server: { adminPass: "HUSH", user_data: "HUSH", "OS-EXT-SRV-ATTR:user_data": "HUSH" } },
  { server: { metadata: { admin_pass: "HUSH" }, personality: [{ contents: "HUSH" }] } },
  { keypair: { private_key: "HUSH" } },
  { note: "-----BEGIN RSA PRIVATE KEY-----\nHUSH\n-----END RSA PRIVATE KEY-----" },
  { uri: "https://ann:HUSH@files.test/a?sig=HUSH" },
  [{ op: "add", path: "/db_password", value: "HUSH" }],
  { tokens: ["HUSH"] },
  { guestCustomization: { config: { metadata: "HUSH", cloudInitScript: { value: "HUSH" } } } },
  { spec: { resources: { guest_customization: { sysprep: { unattend_xml: "HUSH" } } } } },
])("%j is logged without its secret", (body) => {
  const shown = showBody(JSON.stringify(body), []);
  expect(shown).not.toContain("HUSH");
  expect(shown).toContain("***");
});

test("the rest of a body stays readable, and what is not JSON is only measured", () => {
  const body = '{"password":{"user":{"name":"ann"}},"key_name":"k","size":1}';
  expect(showBody(body, [])).toBe(body);
  expect(showBody("password=HUSH", [])).toBe("(13 bytes)");
  expect(showBody(`${"[".repeat(2000)}${"]".repeat(2000)}`, []).length).toBeLessThan(100);
});

test("a URL keeps a filter, but not a signature or credentials", () => {
  expect(showUrl(new URL("https://a:b@x.test/p?name=web&sort_key=id"))).toBe("https://x.test/p?name=web&sort_key=id");
  expect(showUrl(new URL("https://x.test/p?temp_url_sig=HUSH"))).toBe("https://x.test/p?***");
});

test("any secret that a server quotes back is hidden", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (tail) => {
      const password = `HUSH${tail}`;
      const secrets = secretsOf({ json: { user: { password } } });
      expect(redactText(`bad ${password} in ${JSON.stringify(password)}`, secrets)).toBe('bad *** in "***"');
    }),
    { seed: 1 },
  );
});
