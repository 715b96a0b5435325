import { readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import tls from "node:tls";
import type { Environment } from "./message.ts";

/** Certificates and the key are PEM text. */
export interface TlsSettings {
  /** Replaces the system's roots. */
  readonly ca?: string;
  readonly cert?: string;
  readonly key?: string;
  readonly insecure?: boolean;
}

/** Where the systems keep their bundle of roots. The first that exists counts. */
const bundles = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/pki/tls/cacert.pem",
  "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
  "/etc/ssl/cert.pem",
  "/usr/local/etc/ssl/cert.pem",
];
const folders = ["/etc/ssl/certs", "/etc/pki/tls/certs"];

export function certificatesIn(pem: string): string[] {
  const blocks = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  return blocks.map((block) => block.replace(/\s*\n\s*/g, "\n"));
}

/** The roots as Go finds them: SSL_CERT_FILE stands in for the system's bundle, SSL_CERT_DIR for its folders. */
export function systemRoots(env: Environment): string[] {
  const bundle = env.SSL_CERT_FILE || bundles.find((path) => attempt(() => statSync(path)));
  const loose = (env.SSL_CERT_DIR ? env.SSL_CERT_DIR.split(delimiter) : folders).flatMap((folder) =>
    (attempt(() => readdirSync(folder)) ?? []).map((name) => join(folder, name)),
  );
  const roots = [...(bundle ? [bundle] : []), ...loose].flatMap((path) =>
    certificatesIn(attempt(() => (statSync(path).isFile() ? readFileSync(path, "latin1") : "")) ?? ""),
  );

  const chosenByUser = Boolean(env.SSL_CERT_FILE || env.SSL_CERT_DIR);
  const storeIsNotInFiles = process.platform === "darwin" || process.platform === "win32" || roots.length === 0;
  if (!chosenByUser && storeIsNotInFiles) roots.push(...tls.rootCertificates, ...nativeRoots());
  return [...new Set(roots)];
}

/** The keychain of macOS or the store of Windows, which Node reads from 22.15 on. */
function nativeRoots(): string[] {
  const { getCACertificates } = tls as { getCACertificates?: (type: "system") => string[] };
  return getCACertificates?.("system") ?? [];
}

export function secureContextFor(settings: TlsSettings, env: Environment): tls.SecureContext {
  const roots = () => (settings.ca === undefined ? systemRoots(env) : certificatesIn(settings.ca));
  return tls.createSecureContext({
    ca: settings.insecure ? [] : roots(),
    cert: settings.cert,
    key: settings.key,
    // As in Go, a trusted certificate need not be self-signed.
    allowPartialTrustChain: true,
  });
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
