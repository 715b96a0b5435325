import { KeyObject, webcrypto } from "node:crypto";
import * as x509 from "@peculiar/x509";

export interface Pair {
  readonly cert: string;
  readonly key: string;
}

export interface Authority extends Pair {
  /** Issues a certificate for DNS names and for 127.0.0.1. */
  issue(...names: string[]): Promise<Pair>;
  intermediate(name: string): Promise<Authority>;
}

interface Issuer {
  readonly name: string;
  readonly keys: webcrypto.CryptoKeyPair;
}

const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const day = 86_400_000;

async function certify(name: string, extension: x509.Extension, issuer?: Issuer): Promise<Pair & Issuer> {
  const keys = await webcrypto.subtle.generateKey(algorithm, true, ["sign", "verify"]);
  const certificate = await x509.X509CertificateGenerator.create({
    subject: `CN=${name}`,
    issuer: `CN=${issuer?.name ?? name}`,
    notBefore: new Date(Date.now() - day),
    notAfter: new Date(Date.now() + day),
    serialNumber: "01",
    signingAlgorithm: algorithm,
    publicKey: keys.publicKey,
    signingKey: (issuer?.keys ?? keys).privateKey,
    extensions: [extension],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" }).toString();
  return { name, keys, cert: `${certificate.toString("pem")}\n`, key };
}

export async function makeAuthority(name: string, parent?: Issuer): Promise<Authority> {
  const own = await certify(name, new x509.BasicConstraintsExtension(true, undefined, true), parent);
  return {
    cert: own.cert,
    key: own.key,
    intermediate: (child) => makeAuthority(child, own),
    async issue(...names) {
      const alternatives = new x509.SubjectAlternativeNameExtension([
        ...names.map((value) => ({ type: "dns" as const, value })),
        { type: "ip", value: "127.0.0.1" },
      ]);
      const { cert, key } = await certify(names[0] ?? "leaf", alternatives, own);
      return { cert, key };
    },
  };
}
