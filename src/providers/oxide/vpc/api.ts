import type { Kind, Named } from "../client/index.ts";
import type { Timed } from "../fields.ts";

export interface Vpc extends Named, Timed {
  readonly description?: string;
  readonly dns_name?: string;
  readonly ipv6_prefix: string;
}

export interface VpcSubnet extends Named, Timed {
  readonly vpc_id: string;
  readonly description?: string;
  readonly ipv4_block: string;
  readonly ipv6_block: string;
  readonly custom_router_id?: string | null;
}

export interface VpcRouter extends Named, Timed {
  readonly vpc_id: string;
  readonly kind?: string;
}

export interface InternetGateway extends Named, Timed {
  readonly vpc_id: string;
}

/** What a route or a firewall rule points at. */
export interface Endpoint {
  readonly type: string;
  readonly value?: string | null;
}

export interface Route extends Named, Timed {
  readonly vpc_router_id: string;
  readonly destination: Endpoint;
  readonly target: Endpoint;
}

export interface Protocol {
  readonly type: string;
  readonly value?: { readonly icmp_type: number; readonly code?: string | null } | null;
}

export interface FirewallRule extends Timed {
  readonly name: string;
  readonly description: string;
  readonly action: string;
  readonly direction: string;
  readonly priority: number;
  readonly status: string;
  readonly targets: readonly Endpoint[];
  readonly filters: {
    readonly hosts?: readonly Endpoint[] | null;
    readonly ports?: readonly string[] | null;
    readonly protocols?: readonly Protocol[] | null;
  };
}

export const vpcs: Kind<Vpc> = { noun: "VPC", path: ["vpcs"], listed: { by: "project" } };
export const vpcSubnets: Kind<VpcSubnet> = { noun: "VPC subnet", path: ["vpc-subnets"], listed: { by: "vpc" } };
export const vpcRouters: Kind<VpcRouter> = { noun: "VPC router", path: ["vpc-routers"], listed: { by: "vpc" } };
export const routes: Kind<Route> = { noun: "route", path: ["vpc-router-routes"], listed: { by: "router" } };
export const internetGateways: Kind<InternetGateway> = {
  noun: "internet gateway",
  path: ["internet-gateways"],
  listed: { by: "vpc" },
};
