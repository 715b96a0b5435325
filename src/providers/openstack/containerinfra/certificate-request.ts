import { generateKeyPair, sign } from "node:crypto";
import { promisify } from "node:util";

const OID = {
  commonName: Buffer.from("0603550403", "hex"),
  organization: Buffer.from("060355040a", "hex"),
  sha256WithRsa: Buffer.from("06092a864886f70d01010b", "hex"),
};

/** Makes a key and a PKCS #10 request for it, both in PEM. Kubernetes takes the subject as a user and a group. */
export async function certificateRequest(user: string, group: string): Promise<{ key: string; request: string }> {
  const { publicKey, privateKey } = await promisify(generateKeyPair)("rsa", { modulusLength: 2048 });
  const part = (type: Buffer, text: string): Buffer => der(0x31, sequence(type, der(0x0c, Buffer.from(text))));
  const subject = sequence(part(OID.organization, group), part(OID.commonName, user));
  const version = der(0x02, Buffer.of(0));
  const noAttributes = der(0xa0);
  const body = sequence(version, subject, publicKey.export({ type: "spki", format: "der" }), noAttributes);
  const signature = der(0x03, Buffer.of(0), sign("sha256", body, privateKey));
  const request = sequence(body, sequence(OID.sha256WithRsa, der(0x05)), signature);
  const lines = request.toString("base64").replace(/.{64}(?!$)/g, "$&\n");
  return {
    key: privateKey.export({ type: "pkcs1", format: "pem" }).toString(),
    request: `-----BEGIN CERTIFICATE REQUEST-----\n${lines}\n-----END CERTIFICATE REQUEST-----\n`,
  };
}

function der(tag: number, ...parts: Buffer[]): Buffer {
  const content = Buffer.concat(parts);
  const { length } = content;
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.of(tag, ...size), content]);
}

function sequence(...parts: Buffer[]): Buffer {
  return der(0x30, ...parts);
}
