import { isRecord } from "../../../../http/message.ts";

type Stored = Record<string, unknown>;

/**
 * Older state has its rules in a set, and the oldest has protocols as words such as "TCP". The incumbent changed the
 * latter without a new schema version, so this goes by the shape and serves for every step.
 */
export function upgradeRules(state: Stored): Stored {
  if (!Array.isArray(state.rules)) return state;
  const rules = state.rules
    .filter(isRecord)
    .map((rule) => [rule.name, { ...rule, filters: upgradeFilters(rule.filters) }]);
  return { ...state, rules: Object.fromEntries(rules) };
}

function upgradeFilters(filters: unknown): Stored {
  const { hosts, ports, protocols } = isRecord(filters) ? filters : {};
  const entries = (value: unknown): unknown[] | null => (Array.isArray(value) && value.length > 0 ? value : null);
  const upgradeProtocol = (old: unknown): unknown => (typeof old === "string" ? { type: old.toLowerCase() } : old);
  return { hosts: entries(hosts), ports: entries(ports), protocols: entries(protocols)?.map(upgradeProtocol) ?? null };
}
