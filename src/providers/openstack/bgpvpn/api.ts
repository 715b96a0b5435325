import type { Kind } from "../client/index.ts";
import type { NeutronObject } from "../networking/api.ts";

export interface BgpVpn extends NeutronObject {
  readonly shared?: boolean;
  readonly networks?: readonly string[];
  readonly routers?: readonly string[];
  readonly ports?: readonly string[];
}

export interface Association extends NeutronObject {
  readonly project_id?: string;
  readonly network_id?: string;
  readonly router_id?: string;
  readonly port_id?: string;
  readonly routes?: readonly object[];
  readonly advertise_extra_routes?: boolean;
}

/** What can be associated with a BGP VPN. */
export type Member = "network" | "router" | "port";

/** It has no description and no unique field, so nothing can prove whose one is. */
export const bgpVpns: Kind<BgpVpn> = {
  service: "network",
  noun: "BGP VPN",
  path: ["bgpvpn", "bgpvpns"],
  singular: "bgpvpn",
  plural: "bgpvpns",
  listed: { filters: ["id"] },
};

export function associationsOf(vpnId: string, member: Member): Kind<Association> {
  const field = `${member}_id` as const;
  const kind: Kind<Association> = {
    service: "network",
    noun: `${member} association`,
    path: [...bgpVpns.path, vpnId, `${member}_associations`],
    singular: `${member}_association`,
    plural: `${member}_associations`,
    proof: {
      by: "key",
      around: (cloud, requests) => cloud.list(kind, { query: { [field]: requests.map((it) => String(it[field])) } }),
      holds: (association, fields) => association[field] === fields[field],
    },
  };
  return kind;
}
