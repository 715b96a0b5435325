import { createPrivateKey, X509Certificate } from "node:crypto";
import { join } from "node:path";
import type { Environment } from "../../../http/message.ts";
import { decodeText, readSmallFile } from "../../../http/text-file.ts";
import { certificatesIn, type TlsSettings } from "../../../http/trust.ts";
import { badSetting, homeOf, type Setting, SettingError } from "./settings.ts";

interface Sources {
  readonly ca: Setting | undefined;
  readonly cert: Setting | undefined;
  readonly key: Setting | undefined;
}

/** Reads and checks the CA and the client certificate, so that a bad one is named before any request. */
export async function loadCertificates({ ca, cert, key }: Sources, env: Environment): Promise<TlsSettings> {
  const roots = ca && (await readCertificates(ca, env)).join("\n");
  if (cert && !key) throw badSetting(cert, "needs its private key: set key, or OS_KEY.");
  if (key && !cert) throw badSetting(key, "needs its certificate: set cert, or OS_CERT.");
  if (!cert || !key) return { ca: roots };

  const chain = (await readCertificates(cert, env)).join("\n");
  const keyText = await readPem(key, env);
  if (keyText.includes("ENCRYPTED")) throw badSetting(key, "is protected by a passphrase, which is not supported.");
  const privateKey = parsed(() => createPrivateKey(keyText));
  if (!privateKey) throw badSetting(key, "holds no PEM private key.");
  if (!new X509Certificate(chain).checkPrivateKey(privateKey)) {
    throw badSetting(key, `is not the key of the certificate in ${cert.source}.`);
  }
  return { ca: roots, cert: chain, key: keyText };
}

async function readCertificates(setting: Setting, env: Environment): Promise<string[]> {
  const certificates = certificatesIn(await readPem(setting, env)).filter((pem) =>
    parsed(() => new X509Certificate(pem)),
  );
  if (certificates.length === 0) throw badSetting(setting, "holds no PEM certificate.");
  return certificates;
}

/** The setting is PEM text or the path of a file. */
async function readPem(setting: Setting, env: Environment): Promise<string> {
  const { value, source, origin } = setting;
  if (value.includes("-----BEGIN ")) return value.replace(/^[ \t]+/gm, "");

  const home = homeOf(env);
  const path = home && /^~[/\\]/.test(value) ? join(home, value.slice(2)) : value;
  // What is meant as a key but lacks its PEM header must not be quoted.
  const mayBeKey = /[A-Za-z0-9+/]{60}|\n/.test(value);
  const name = mayBeKey ? "the file that it names" : path;
  const argument = origin === "argument" ? source : undefined;
  const bytes = readSmallFile(path, (complaint) => new SettingError(`${source}: ${name} ${complaint}.`, argument));
  if (!bytes) throw badSetting(setting, `is not PEM text, and ${name} does not exist.`);
  return decodeText(bytes) ?? bytes.toString("latin1");
}

function parsed<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch {
    return undefined;
  }
}
