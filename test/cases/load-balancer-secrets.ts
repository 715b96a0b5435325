import { createPrivateKey, webcrypto } from "node:crypto";
import { X509CrlGenerator } from "@peculiar/x509";
import { makeAuthority } from "../../src/http/testing/certificates.ts";

/** Stores two certificates, their CA and its revocation list in the key manager, and returns their URLs. */
export async function storeCertificates(api, undo) {
  async function store(collection: string, body: object) {
    const url = await api.post(`secrets/${collection}`, body);
    undo(() => api.call("DELETE", `secrets/${collection}/${url.split("/").at(-1)}`));
    return url;
  }
  const secret = (payload: string) => store("secrets", { payload, payload_content_type: "text/plain" });

  const ca = await makeAuthority("clients");
  async function container(name: string) {
    const { cert, key } = await ca.issue(name);
    const secret_refs = [
      { name: "certificate", secret_ref: await secret(cert) },
      { name: "private_key", secret_ref: await secret(key) },
    ];
    return store("containers", { type: "certificate", secret_refs });
  }

  const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  const der = createPrivateKey(ca.key).export({ type: "pkcs8", format: "der" });
  const signingKey = await webcrypto.subtle.importKey("pkcs8", der, algorithm, false, ["sign"]);
  const crl = await X509CrlGenerator.create({ issuer: "CN=clients", signingAlgorithm: algorithm, signingKey });
  return {
    certificate: await container("www.example.test"),
    other_certificate: await container("api.example.test"),
    ca: await secret(ca.cert),
    crl: await secret(crl.toString("pem").replaceAll(" CRL-", " X509 CRL-").replaceAll("X509 X509", "X509")),
  };
}
