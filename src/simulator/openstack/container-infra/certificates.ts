/** Each cluster's certificate authority, which signs real certificates, so that a client can load them. */
import { createPublicKey, generateKeyPairSync, type KeyObject, randomBytes, sign } from "node:crypto";
import { created, ok, type Routes } from "../api/call.ts";
import { badRequest } from "../api/errors.ts";
import { object, string } from "../api/schema.ts";
import type { Cluster, Magnum } from "./state.ts";

export interface Authority {
  readonly name: Buffer;
  readonly key: KeyObject;
  readonly pem: string;
}

const DAY_MS = 86_400_000;
const COMMON_NAME = Buffer.from("0603550403", "hex");
const ECDSA_WITH_SHA256 = Buffer.from("300a06082a8648ce3d040302", "hex");
/** The extensions of a certificate, of which the only one says that it is an authority's. */
const IS_AUTHORITY = Buffer.from("a3133011300f0603551d130101ff040530030101ff", "hex");

const readRequest = object({ cluster_uuid: string(), csr: string({ min: 1, max: 65_536 }) }, "cluster_uuid", "csr");

export function certificateRoutes(magnum: Magnum): Routes {
  function authorityOf(cluster: Cluster): Authority {
    const authority = magnum.authorities.get(cluster) ?? newAuthority(cluster.name);
    magnum.authorities.set(cluster, authority);
    return authority;
  }
  return {
    "GET /certificates/:id": ({ param, caller }) => {
      const cluster = magnum.findCluster(param("id"), caller);
      return ok({ cluster_uuid: cluster.id, pem: authorityOf(cluster).pem });
    },
    "POST /certificates": ({ body, caller }) => {
      const { cluster_uuid, csr } = readRequest(body, "certificate");
      const cluster = magnum.findCluster(cluster_uuid, caller);
      return created({ cluster_uuid: cluster.id, csr, pem: certify(authorityOf(cluster), ...subjectAndKey(csr)) });
    },
  };
}

function newAuthority(commonName: string): Authority {
  const { publicKey, privateKey: key } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const name = der(0x30, der(0x31, der(0x30, COMMON_NAME, der(0x0c, Buffer.from(commonName)))));
  return {
    name,
    key,
    pem: certify({ name, key }, name, publicKey.export({ type: "spki", format: "der" }), IS_AUTHORITY),
  };
}

function certify(issuer: Omit<Authority, "pem">, subject: Buffer, key: Buffer, ...extensions: Buffer[]): string {
  const time = (days: number): Buffer =>
    der(0x18, Buffer.from(new Date(Date.now() + days * DAY_MS).toISOString().replace(/[-:T]|\.\d+/g, "")));
  const version3 = der(0xa0, der(0x02, Buffer.of(2)));
  const serial = der(0x02, Buffer.of(1), randomBytes(15));
  const validity = der(0x30, time(-1), time(1825));
  const body = der(0x30, version3, serial, ECDSA_WITH_SHA256, issuer.name, validity, subject, key, ...extensions);
  const certificate = der(0x30, body, ECDSA_WITH_SHA256, der(0x03, Buffer.of(0), sign("sha256", body, issuer.key)));
  const lines = certificate.toString("base64").replace(/.{64}(?!$)/g, "$&\n");
  return `-----BEGIN CERTIFICATE-----\n${lines}\n-----END CERTIFICATE-----`;
}

function subjectAndKey(csr: string): [Buffer, Buffer] {
  try {
    const [signed = Buffer.of()] = childrenOf(Buffer.from(csr.replace(/-----[A-Z ]+-----/g, ""), "base64"));
    const [, subject = Buffer.of(), key = Buffer.of()] = childrenOf(signed);
    createPublicKey({ key, type: "spki", format: "der" });
    return [subject, key];
  } catch {
    throw badRequest(`Received invalid csr ${csr}.`);
  }
}

function der(tag: number, ...parts: Buffer[]): Buffer {
  const content = Buffer.concat(parts);
  const { length } = content;
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.of(tag, ...size), content]);
}

/** The elements inside a DER element, each with its tag and length. */
function childrenOf(element: Buffer): Buffer[] {
  const contentAt = (at: number): [start: number, end: number] => {
    const first = element.readUInt8(at + 1);
    const extra = first < 0x80 ? 0 : first - 0x80;
    const start = at + 2 + extra;
    return [start, start + (extra ? element.readUIntBE(at + 2, extra) : first)];
  };
  const children: Buffer[] = [];
  for (let [at] = contentAt(0); at < element.length; [, at] = contentAt(at)) {
    children.push(element.subarray(at, contentAt(at)[1]));
  }
  return children;
}
