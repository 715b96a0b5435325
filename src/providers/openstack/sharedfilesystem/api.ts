import type { Cloud, Kind, Need, Service } from "../client/index.ts";

export interface Share {
  readonly id: string;
  readonly status?: string;
  readonly size?: number;
  /** The type's id, or before microversion 2.6 its name. */
  readonly share_type?: string | null;
  readonly share_type_name?: string | null;
  readonly availability_zone?: string | null;
  readonly share_network_id?: string | null;
  readonly metadata?: Readonly<Record<string, string>>;
  readonly is_soft_deleted?: boolean;
  readonly scheduled_to_be_deleted_at?: string | null;
}

export interface Snapshot {
  readonly id: string;
  readonly share_id?: string;
}

export interface AccessRule {
  readonly id: string;
  readonly share_id?: string;
  readonly state?: string;
  readonly access_type?: string;
  readonly access_to?: string;
  readonly access_level?: string;
  readonly access_key?: string | null;
}

export interface ShareNetwork {
  readonly id: string;
  readonly status?: string;
}

export interface SecurityService {
  readonly id: string;
  readonly type?: string;
  readonly password?: string | null;
}

export const service: Service = "shared-file-system";

/** A refresh is not served from lists: Manila ignores the marker in its own links to a next page. */
export const shares: Kind<Share> = {
  service,
  noun: "share",
  path: ["shares"],
  listPath: ["shares", "detail"],
  singular: "share",
  plural: "shares",
  // 2.11 adds replication, and 2.69 the recycle bin.
  readWith: ["2.11", "2.69"],
  proof: { by: "marker", field: "description", filter: ({ name }) => ({ name: name ? String(name) : null }) },
};

export const snapshots: Kind<Snapshot> = {
  service,
  noun: "snapshot",
  path: ["snapshots"],
  listPath: ["snapshots", "detail"],
  singular: "snapshot",
  plural: "snapshots",
  // It adds the project.
  readWith: ["2.17"],
};

/** Read without a microversion, since 2.51 moves the Neutron network into a list of subnets. */
export const shareNetworks: Kind<ShareNetwork> = {
  service,
  noun: "share network",
  path: ["share-networks"],
  listPath: ["share-networks", "detail"],
  singular: "share_network",
  plural: "share_networks",
  proof: { by: "marker", field: "description", blank: null },
};

export const securityServices: Kind<SecurityService> = {
  service,
  noun: "security service",
  path: ["security-services"],
  listPath: ["security-services", "detail"],
  singular: "security_service",
  plural: "security_services",
  // It adds `ou`.
  readWith: ["2.44"],
  proof: { by: "marker", field: "description", blank: null, filter: ({ type }) => ({ type: String(type) }) },
};

/** Microversion 2.7 gave actions and zones their present names. */
export function presentNames(feature: string): Need {
  return { microversion: "2.7", feature };
}

/** A share network does not show its security services. */
export function securityServicesOf(cloud: Cloud, share_network_id: string): Promise<SecurityService[]> {
  // The short list, unlike the detailed one, has no passwords.
  return cloud.list({ ...securityServices, listPath: undefined }, { query: { share_network_id } });
}

/** Manila keeps the reasons for failures apart from the object, in messages. */
export async function reasonFor(cloud: Cloud, resource_id: string): Promise<string> {
  const reply = await cloud
    .call<{ messages?: { user_message?: string; resource_id?: string }[] }>(service, {
      method: "GET",
      path: ["messages"],
      query: { resource_id, sort_key: "created_at", sort_dir: "desc", limit: 1 },
      needs: [{ microversion: "2.37", feature: "messages" }],
    })
    .catch(() => undefined);
  const message = reply?.messages?.find((found) => found.resource_id === resource_id)?.user_message;
  return message ? `Manila's last message about it: ${message}` : "Manila gives no reason.";
}
