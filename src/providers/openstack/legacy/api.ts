import type { Kind } from "../client/index.ts";
import { type FirewallApi, neutronKind, rulesAndPolicies } from "../firewall/api.ts";
import type { NeutronObject } from "../networking/api.ts";

export interface Pool extends NeutronObject {
  readonly vip_id?: string | null;
  readonly health_monitors?: readonly string[];
}

export interface Member extends NeutronObject {
  readonly pool_id?: string;
  readonly address?: string;
  readonly protocol_port?: number;
  readonly admin_state_up?: boolean;
}

export interface Monitor extends NeutronObject {
  readonly admin_state_up?: boolean;
  readonly pools?: readonly { readonly pool_id: string }[];
}

export interface Vip extends NeutronObject {
  readonly port_id?: string;
  readonly session_persistence?: { readonly type: string; readonly cookie_name?: string | null } | null;
}

export const pools: Kind<Pool> = neutronKind("lb", "pool", "pool", "pools");
export const members: Kind<Member> = neutronKind("lb", "member", "member", "members");
export const monitors: Kind<Monitor> = neutronKind("lb", "monitor", "health_monitor", "health_monitors");
export const vips: Kind<Vip> = neutronKind("lb", "VIP", "vip", "vips");
export const firewalls: Kind<NeutronObject> = neutronKind("fw", "firewall", "firewall", "firewalls");

export const v1: FirewallApi = { ...rulesAndPolicies("fw"), appliers: firewalls, policyFields: ["firewall_policy_id"] };
