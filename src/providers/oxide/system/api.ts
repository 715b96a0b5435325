import type { Kind, Named } from "../client/index.ts";
import type { Timed } from "../fields.ts";

export interface Pool extends Named, Timed {
  readonly ip_version?: string;
}

/** A pool as a silo that it is linked to sees it. */
export interface LinkedPool extends Pool {
  readonly is_default: boolean;
}

export interface Silo extends Named, Timed {
  readonly admin_group_name?: string | null;
  readonly mapped_fleet_roles?: Record<string, string[]>;
}

export interface SamlProvider extends Named, Timed {
  readonly group_attribute_name?: string | null;
}

export const ipPools: Kind<Pool> = { noun: "IP pool", path: ["system", "ip-pools"], listed: {} };
export const linkedIpPools: Kind<LinkedPool> = { noun: "IP pool", path: ["ip-pools"] };
export const subnetPools: Kind<Pool> = { noun: "subnet pool", path: ["system", "subnet-pools"], listed: {} };
export const silos: Kind<Silo> = { noun: "silo", path: ["system", "silos"], listed: {} };
export const samlProviders: Kind<SamlProvider> = {
  noun: "SAML identity provider",
  path: ["system", "identity-providers", "saml"],
};
