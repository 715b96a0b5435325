import { createPrivateKey, X509Certificate } from "node:crypto";
import { afterEach, expect, test, vi } from "vitest";
import { selfSignedCertificate } from "./certificate.ts";

afterEach(() => vi.useRealTimers());

test("the certificate is one that Go accepts: for localhost, with a positive serial and no usage limits", () => {
  // The serial and the signature are random, so a fault in either would come and go.
  for (let round = 0; round < 40; round++) {
    const { der, cert, key } = selfSignedCertificate();
    const parsed = new X509Certificate(cert);
    expect(parsed.raw).toEqual(der);
    expect(parsed.subjectAltName).toBe("DNS:localhost");
    expect(parsed.serialNumber).toMatch(/^(?!00)[0-7][0-9A-F]{31}$/);
    expect(parsed.keyUsage).toBeUndefined();
    expect(parsed.verify(parsed.publicKey)).toBe(true);
    expect(parsed.checkPrivateKey(createPrivateKey(key))).toBe(true);
  }
});

test.each(["2030-06-01", "2049-12-31", "2051-01-01"])("on %s it started in the past and ends in the future", (day) => {
  vi.useFakeTimers({ now: new Date(day) });
  const { validFrom, validTo } = new X509Certificate(selfSignedCertificate().der);
  expect([validFrom, validTo].map((time) => (Date.parse(time) - Date.now()) / 86_400_000)).toEqual([-1, 365]);
});
