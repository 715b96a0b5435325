import { ArgumentError, blockList, fromWire, int, list, string, UNKNOWN } from "../../../sdk/index.ts";
import { atLeast } from "../checks.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { sorted } from "../managed.ts";
import { expandValueSpecs, value_specs } from "../value-specs.ts";
import { type ServerGroup, serverGroups } from "./api.ts";

const schema = {
  name: string("A name, which need not be unique.").required().replaces(),
  policies: list(
    string().oneOf("affinity", "anti-affinity", "soft-affinity", "soft-anti-affinity"),
    "The one policy: `affinity`, `anti-affinity`, `soft-affinity` or `soft-anti-affinity`.",
  )
    .optional()
    .replaces()
    .atMost(1),
  rules: blockList("Refinements of the `anti-affinity` policy.", {
    max_server_per_host: int("How many members may share a host.").optional().check(atLeast(0)),
  })
    .atMost(1)
    .replaces()
    .local()
    .comparedAs((rules) => rules.filter((rule) => rule.max_server_per_host)),
  members: list(string(), "The ids of its servers.").computed().comparedAs(sorted),
  value_specs,
};

export const serverGroup: OpenStackResource = openstackResource({
  type: "openstack_compute_servergroup_v2",
  description: "Keeps servers together or apart. A server joins through its `scheduler_hints`.",
  schema,

  validate({ policies }) {
    if (policies !== UNKNOWN && !policies?.length) throw new ArgumentError("policies", "Nova needs one policy.");
  },

  async create(cloud, { values: { name, policies, rules, value_specs }, save }) {
    const max_server_per_host = rules[0]?.max_server_per_host;
    const [policy = ""] = policies ?? [];
    const fields = max_server_per_host ? { policy, rules: { max_server_per_host } } : { policies };
    const needs = [
      ...(max_server_per_host ? [{ microversion: "2.64", feature: "rules" }] : []),
      ...(policy.startsWith("soft-") ? [{ microversion: "2.15", feature: policy }] : []),
    ];
    const group = await cloud.create(serverGroups, { name, ...fields, ...expandValueSpecs(value_specs) }, { needs });
    save({ id: group.id });
  },

  async read(cloud, { state }) {
    const group = await cloud.find(serverGroups, state.id);
    return group ? { ...fromWire(schema, group), ...decodePolicy(group) } : null;
  },

  delete: (cloud, { state }) => cloud.remove(serverGroups, state.id),
});

export function decodePolicy({ policy, policies, rules }: ServerGroup): {
  policies?: readonly string[];
  rules?: NonNullable<ServerGroup["rules"]>[];
} {
  return { policies: policy ? [policy] : policies, rules: rules && (rules.max_server_per_host ? [rules] : []) };
}
