import { X509Certificate } from "node:crypto";
import { badRequest } from "../api/errors.ts";
import { repr } from "../api/values.ts";
import { type Attributes, editable, listOf, text, textUpTo } from "./attributes.ts";
import { invalid } from "./errors.ts";
import type { TlsSettings } from "./model.ts";
import type { Context } from "./state.ts";

const VERSIONS = ["SSLv3", "TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"];
const ALPN_PROTOCOLS = ["h2", "http/1.1", "http/1.0"];
const CIPHERS = [
  "TLS_AES_256_GCM_SHA384",
  "TLS_CHACHA20_POLY1305_SHA256",
  "TLS_AES_128_GCM_SHA256",
  "DHE-RSA-AES256-GCM-SHA384",
  "DHE-RSA-AES128-GCM-SHA256",
  "ECDHE-RSA-AES256-GCM-SHA384",
  "ECDHE-RSA-AES128-GCM-SHA256",
  "DHE-RSA-AES256-SHA256",
  "DHE-RSA-AES128-SHA256",
  "ECDHE-RSA-AES256-SHA384",
  "ECDHE-RSA-AES128-SHA256",
];

export const TLS_ATTRIBUTES: Attributes = {
  tls_ciphers: editable(textUpTo(2048)),
  tls_versions: editable(listOf(textUpTo(32))),
  alpn_protocols: editable(listOf(text)),
};

/** Checks the settings, and fills in the operator's defaults. An update gets them only for what it sets to null. */
export function tlsSettingsOf(row: TlsSettings, changes: Partial<TlsSettings> = row): TlsSettings {
  const { tls_ciphers, tls_versions, alpn_protocols } = changes;
  checkChoices("TLS versions", tls_versions, VERSIONS);
  checkChoices("ALPN protocols", alpn_protocols, ALPN_PROTOCOLS);
  return {
    tls_ciphers: tls_ciphers === null ? CIPHERS.join(":") : row.tls_ciphers,
    tls_versions: tls_versions === null ? VERSIONS.slice(-2) : row.tls_versions,
    alpn_protocols: alpn_protocols === null ? ALPN_PROTOCOLS : row.alpn_protocols,
  };
}

function checkChoices(what: string, chosen: readonly string[] | null | undefined, allowed: readonly string[]): void {
  if (chosen?.length === 0) throw invalid(`Empty list of ${what}.`);
  const unknown = chosen?.filter((choice) => !allowed.includes(choice)) ?? [];
  if (unknown.length > 0) throw invalid(`Invalid ${what}: ${unknown.join(", ")}`);
}

/** Refuses references to secrets or containers that the caller cannot read. What they hold is not parsed. */
export function checkReferences({ octavia, caller }: Context, ...references: (string | null | undefined)[]): void {
  const bad = references.filter((reference) => reference && !octavia.barbican.find(reference, caller));
  if (bad.length > 0) throw badRequest(`Could not retrieve certificate: ${repr(bad)}`);
}

export function checkAuthority(context: Context, ca: string | null, crl: string | null): void {
  if (crl && !ca) throw invalid("A CA reference is required to specify a revocation list.");
  if (!ca) return;
  checkReferences(context, ca, crl);
  try {
    new X509Certificate(context.octavia.barbican.find(ca, context.caller)?.payload ?? "");
  } catch {
    throw invalid(
      "The client authentication CA certificate is invalid. It must be a valid x509 PEM format certificate.",
    );
  }
}
