import { createHash, generateKeyPair, X509Certificate } from "node:crypto";
import { promisify } from "node:util";

/** The number of fields in each kind of OpenSSH public key, its name included (RFC 4253, 5656 and 8709). */
const FIELD_COUNTS: Readonly<Record<string, number>> = {
  "ssh-rsa": 3,
  "ssh-dss": 5,
  "ssh-ed25519": 2,
  "ecdsa-sha2-nistp256": 3,
  "ecdsa-sha2-nistp384": 3,
  "ecdsa-sha2-nistp521": 3,
  "sk-ssh-ed25519@openssh.com": 3,
  "sk-ecdsa-sha2-nistp256@openssh.com": 4,
};

/** Undefined if the text is not a well-formed OpenSSH public key. */
export function sshFingerprint(publicKey: string): string | undefined {
  const [kind = "", encoded = ""] = publicKey.split(/\s+/);
  const blob = Buffer.from(encoded, "base64");
  const fields: Buffer[] = [];
  let offset = 0;
  while (offset + 4 <= blob.length) {
    const end = offset + 4 + blob.readUInt32BE(offset);
    fields.push(blob.subarray(offset + 4, end));
    offset = end;
  }
  if (offset !== blob.length || fields.length !== FIELD_COUNTS[kind] || fields[0]?.toString() !== kind)
    return undefined;
  return createHash("md5")
    .update(blob)
    .digest("hex")
    .replace(/..(?=.)/g, "$&:");
}

/** Undefined if the text is not a certificate. */
export function x509Fingerprint(certificate: string): string | undefined {
  try {
    return new X509Certificate(certificate).fingerprint.toLowerCase();
  } catch {
    return undefined;
  }
}

export async function generateSshKey(): Promise<{ publicKey: string; privateKey: string }> {
  const pair = await promisify(generateKeyPair)("rsa", { modulusLength: 2048 });
  const { e = "", n = "" } = pair.publicKey.export({ format: "jwk" });
  // The modulus has its top bit set, so it needs a leading zero to be read as positive.
  const modulus = Buffer.concat([Buffer.of(0), Buffer.from(n, "base64url")]);
  const blob = Buffer.concat([Buffer.from("ssh-rsa"), Buffer.from(e, "base64url"), modulus].flatMap(withLength));
  return {
    publicKey: `ssh-rsa ${blob.toString("base64")} Generated-by-Nova`,
    privateKey: pair.privateKey.export({ type: "pkcs1", format: "pem" }).toString(),
  };
}

function withLength(field: Buffer): Buffer[] {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(field.length);
  return [length, field];
}
