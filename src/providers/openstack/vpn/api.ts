import type { Kind } from "../client/index.ts";
import type { NeutronObject } from "../networking/api.ts";

export interface Policy extends NeutronObject {
  readonly lifetime?: { readonly units?: string; readonly value?: number } | null;
}

export interface Service extends NeutronObject {
  readonly admin_state_up?: boolean;
}

export interface Connection extends NeutronObject {
  readonly psk?: string;
  readonly peer_address?: string;
  readonly dpd?: { readonly action?: string; readonly interval?: number; readonly timeout?: number } | null;
}

function vpnKind<T>(noun: string, singular: string, plural: string): Kind<T> {
  const path = ["vpn", plural.replaceAll("_", "-")];
  return { service: "network", noun, path, singular, plural, listed: { filters: ["id"] } };
}

function markedKind<T>(noun: string, singular: string, plural: string): Kind<T> {
  return { ...vpnKind<T>(noun, singular, plural), proof: { by: "marker", field: "description" } };
}

export const ikePolicies: Kind<Policy> = markedKind("IKE policy", "ikepolicy", "ikepolicies");
export const ipsecPolicies: Kind<Policy> = markedKind("IPsec policy", "ipsecpolicy", "ipsecpolicies");
export const endpointGroups: Kind<NeutronObject> = markedKind("endpoint group", "endpoint_group", "endpoint_groups");

// These two get no marker. They refuse the update that takes it off while they are pending, which may be for ever.
export const services: Kind<Service> = vpnKind("VPN service", "vpnservice", "vpnservices");
export const connections: Kind<Connection> = vpnKind(
  "site connection",
  "ipsec_site_connection",
  "ipsec_site_connections",
);
