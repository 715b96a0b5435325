import type { Query } from "../../../../http/paths.ts";
import type { Report } from "../../../../sdk/index.ts";
import type { Rack } from "../../client/index.ts";
import type { FirewallRule, Protocol } from "../api.ts";
import type { ProtocolFilter, Rule } from "./schema.ts";

const path = ["vpc-firewall-rules"];

export async function readRules(rack: Rack, vpc: Query): Promise<readonly FirewallRule[]> {
  const reply = await rack.call<{ rules?: FirewallRule[] } | undefined>({ method: "GET", path, query: vpc });
  if (!Array.isArray(reply?.rules)) throw new Error("The reply holds no list of firewall rules.");
  return reply.rules;
}

/** Replaces all of a VPC's rules. */
export async function writeRules(rack: Rack, vpc: string, all: readonly FirewallRule[]): Promise<void> {
  const rules = all.map(({ name, description, action, direction, priority, status, targets, filters }) => {
    return { name, description, action, direction, priority, status, targets, filters };
  });
  await rack.call({ method: "PUT", path, query: { vpc }, body: { rules } });
}

export function encodeRules(rules: Readonly<Record<string, Rule>>): FirewallRule[] {
  return Object.entries(rules).map(([name, rule]) => ({
    ...rule,
    name,
    filters: { ...rule.filters, protocols: rule.filters.protocols?.map(encodeProtocol) },
  }));
}

export function decodeRules(rules: readonly FirewallRule[]): Record<string, Report<Rule>> {
  const decode = (rule: FirewallRule): Report<Rule> => {
    const { hosts = null, ports = null, protocols } = rule.filters;
    return { ...rule, filters: { hosts, ports, protocols: protocols?.map(decodeProtocol) ?? null } };
  };
  return Object.fromEntries(rules.map((rule) => [rule.name, decode(rule)]));
}

function encodeProtocol({ type, icmp_type, icmp_code }: ProtocolFilter): Protocol {
  if (!type.startsWith("icmp")) return { type };
  return { type, value: icmp_type === null ? null : { icmp_type, code: icmp_code } };
}

function decodeProtocol({ type, value }: Protocol): ProtocolFilter {
  return { type, icmp_type: value?.icmp_type ?? null, icmp_code: value?.code ?? null };
}
