import { generateKeyPairSync, randomBytes, sign } from "node:crypto";

export interface Certificate {
  readonly der: Buffer;
  /** In PEM. */
  readonly cert: string;
  /** In PEM. */
  readonly key: string;
}

const DAY_MS = 86_400_000;
const OID = {
  commonName: Buffer.from("0603550403", "hex"),
  subjectAltName: Buffer.from("0603551d11", "hex"),
  ecdsaWithSha256: Buffer.from("06082a8648ce3d040302", "hex"),
};

/** Makes a self-signed certificate for `localhost`. A library for this would add 60 ms to every start. */
export function selfSignedCertificate(): Certificate {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const host = Buffer.from("localhost");
  const name = sequence(der(0x31, sequence(OID.commonName, der(0x0c, host))));
  const algorithm = sequence(OID.ecdsaWithSha256);
  const version3 = der(0xa0, der(0x02, Buffer.of(2)));
  // Go refuses a negative or padded serial, so the first byte is fixed.
  const serial = der(0x02, Buffer.of(1), randomBytes(15));
  const validity = sequence(time(Date.now() - DAY_MS), time(Date.now() + 365 * DAY_MS));
  const extensions = der(0xa3, sequence(sequence(OID.subjectAltName, der(0x04, sequence(der(0x82, host))))));
  const keyInfo = publicKey.export({ type: "spki", format: "der" });

  const body = sequence(version3, serial, algorithm, name, validity, name, keyInfo, extensions);
  const certificate = sequence(body, algorithm, der(0x03, Buffer.of(0), sign("sha256", body, privateKey)));
  const lines = certificate.toString("base64").replace(/.{64}(?!$)/g, "$&\n");
  return {
    der: certificate,
    cert: `-----BEGIN CERTIFICATE-----\n${lines}\n-----END CERTIFICATE-----\n`,
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
  };
}

function der(tag: number, ...parts: Buffer[]): Buffer {
  const content = Buffer.concat(parts);
  const { length } = content;
  if (length < 0x80) return Buffer.concat([Buffer.of(tag, length), content]);
  const size = length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.of(tag, ...size), content]);
}

function sequence(...parts: Buffer[]): Buffer {
  return der(0x30, ...parts);
}

/** X.509 wants two-digit years until 2049, and four after. */
function time(milliseconds: number): Buffer {
  const digits = new Date(milliseconds).toISOString().replace(/[-:T]|\.\d+/g, "");
  return digits < "2050" ? der(0x17, Buffer.from(digits.slice(2))) : der(0x18, Buffer.from(digits));
}
