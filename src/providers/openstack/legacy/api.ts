import { isSameAddress } from "../addresses.ts";
import type { Fields, Kind } from "../client/index.ts";
import { type FirewallApi, markedKind, neutronKind, rulesAndPolicies } from "../firewall/api.ts";
import type { NeutronObject } from "../networking/api.ts";

export interface Pool extends NeutronObject {
  readonly vip_id?: string | null;
  readonly members?: readonly string[];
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

export const pools: Kind<Pool> = markedKind("lb", "pool", "pool", "pools");

export const members: Kind<Member> = {
  ...neutronKind<Member>("lb", "member", "member", "members"),
  proof: {
    by: "key",
    around: (cloud, [fields]) => cloud.list(members, { query: { pool_id: String(fields?.pool_id) } }),
    holds: (member, fields) =>
      agree(member, fields, ["pool_id", "protocol_port"]) && isSameAddress(member.address, String(fields.address)),
  },
};

/** A monitor has neither a name nor a description, and any number may be alike. */
export const monitors: Kind<Monitor> = {
  ...neutronKind<Monitor>("lb", "monitor", "health_monitor", "health_monitors"),
  proof: {
    by: "nothing",
    candidates: async (cloud, fields) =>
      (await cloud.list(monitors)).filter((found) => agree(found, fields, ["type", "delay", "timeout", "max_retries"])),
  },
};

/** A pool has at most one VIP. */
export const vips: Kind<Vip> = {
  ...neutronKind<Vip>("lb", "VIP", "vip", "vips"),
  proof: {
    by: "key",
    around: (cloud, [fields]) => cloud.list(vips, { query: { pool_id: String(fields?.pool_id) } }),
    holds: (vip, fields) => agree(vip, fields, ["pool_id"]),
  },
};

export const firewalls: Kind<NeutronObject> = markedKind("fw", "firewall", "firewall", "firewalls");

function agree(object: object, fields: Fields, names: readonly string[]): boolean {
  return names.every((name) => Reflect.get(object, name) === fields[name]);
}

export const v1: FirewallApi = { ...rulesAndPolicies("fw"), appliers: firewalls, policyFields: ["firewall_policy_id"] };
