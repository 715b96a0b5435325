import { isReadOnly } from "../../../http/guards.ts";
import type { Cloud } from "../client/index.ts";
import { isRefusal } from "../errors.ts";
import { type Cluster, clusters } from "./api.ts";
import { certificateRequest } from "./certificate-request.ts";

type Kubeconfig = Record<string, string>;

/**
 * Has Magnum sign a new key for the cluster's administrator. Magnum keeps no record of that, and cannot revoke it.
 * Resolves to `undefined` if the cluster has no API yet or, with a warning, if this run may not ask.
 */
export async function issueKubeconfig(
  cloud: Cloud,
  { uuid, name, api_address: host }: Cluster,
  warn: (summary: string, detail: string) => void,
): Promise<Kubeconfig | undefined> {
  const without = (reason: string): undefined => void warn(`The cluster ${uuid} has no kubeconfig`, reason);
  if (!host) return undefined;
  if (isReadOnly(cloud.env)) return without("Signing its key is a write, which FREEHOLD_READ_ONLY does not allow.");
  try {
    const path = ["certificates"];
    const authority = await cloud.call<{ pem: string }>(clusters.service, { method: "GET", path: [...path, uuid] });
    const { key, request } = await certificateRequest("admin", "system:masters");
    const body = { cluster_uuid: uuid, csr: request };
    const { pem } = await cloud.call<{ pem: string }>(clusters.service, {
      method: "POST",
      path,
      body,
      repeatable: true,
    });
    const parts = { host, cluster_ca_certificate: authority.pem, client_certificate: pem, client_key: key };
    return { ...parts, raw_config: fileOf(name ?? uuid, parts) };
  } catch (error) {
    if (isRefusal(error, 403)) return without(error.message);
    throw error;
  }
}

function fileOf(
  cluster: string,
  parts: Readonly<Record<"host" | "cluster_ca_certificate" | "client_certificate" | "client_key", string>>,
): string {
  const name = JSON.stringify(cluster);
  const user = JSON.stringify(`${cluster}-admin`);
  const data = (pem: string): string => Buffer.from(pem).toString("base64");
  return `apiVersion: v1
kind: Config
clusters:
- name: ${name}
  cluster:
    server: ${JSON.stringify(parts.host)}
    certificate-authority-data: ${data(parts.cluster_ca_certificate)}
users:
- name: ${user}
  user:
    client-certificate-data: ${data(parts.client_certificate)}
    client-key-data: ${data(parts.client_key)}
contexts:
- name: ${name}
  context:
    cluster: ${name}
    user: ${user}
current-context: ${name}
`;
}
