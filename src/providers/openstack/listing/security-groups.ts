import { addressGroups, type SecurityGroup, type SecurityGroupRule, securityGroups } from "../networking/api.ts";
import { rulesOf } from "../networking/security-group.ts";
import { isDefaultRule } from "../networking/security-group-rule.ts";
import { type Found, found, type Key, type Listing } from "./listing.ts";
import { partsOf } from "./survey.ts";

export function isOctavias({ name = "" }: SecurityGroup): boolean {
  return /^lb-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(name);
}

/** A group that lacks one of the rules for all egress is rebuilt by deleting both, and adding what it has. */
function hasDefaultRules(rules: readonly SecurityGroupRule[]): boolean {
  return new Set(rules.filter(isDefaultRule).map(({ ethertype }) => ethertype)).size === 2;
}

const group: Listing = {
  type: "openstack_networking_secgroup_v2",
  service: "network",
  extension: "security-group",
  target: "security group",
  usual: { stateful: [true] },
  find: async (survey) =>
    (await survey.own(securityGroups)).map((object) => ({
      ...found(object),
      handles: [["security group", object.name, "name"]],
      ...(object.name === "default" && { leftOut: "Neutron gives every project one", hasUserParts: true }),
      ...(isOctavias(object) && { leftOut: "Octavia keeps it for a load balancer" }),
      arrange: async () => ({ delete_default_rules: !hasDefaultRules(await rulesOf(survey.cloud, object)) }),
    })),
};

const rule: Listing = {
  type: "openstack_networking_secgroup_rule_v2",
  service: "network",
  extension: "security-group",
  references: {
    security_group_id: "security group",
    remote_group_id: "security group",
    remote_address_group_id: "address group",
  },
  find: async (survey) =>
    partsOf(await survey.own(securityGroups), async (holder) => {
      const rules = await rulesOf(survey.cloud, holder);
      const isDefaultGroup = holder.name === "default";
      const isEgressNeutrons = isDefaultGroup || hasDefaultRules(rules);
      const isNeutrons = (object: SecurityGroupRule): boolean =>
        (isEgressNeutrons && isDefaultRule(object)) || (isDefaultGroup && admitsMembers(object));
      return rules.map((object) => ({
        ...foundRule(holder, object),
        leftOut: isNeutrons(object) ? "Neutron gives every such group this rule" : undefined,
      }));
    }),
};

function admitsMembers({
  direction,
  protocol,
  description,
  remote_group_id,
  security_group_id,
}: SecurityGroupRule): boolean {
  return direction === "ingress" && remote_group_id === security_group_id && !protocol && !description;
}

function foundRule(holder: SecurityGroup, object: SecurityGroupRule): Found {
  const { id, direction, ethertype, protocol, port_range_min: min, port_range_max: max } = object;
  const parent: Key = ["security group", holder.id];
  const remote: Key = object.remote_group_id
    ? ["security group", object.remote_group_id]
    : ["address group", object.remote_address_group_id];
  return {
    id,
    parent,
    words: [parent, direction, protocol ?? "any", min, max === min ? null : max, ethertype === "IPv6" ? "v6" : null],
    qualifier: object.remote_ip_prefix ?? remote,
  };
}

const addressGroup: Listing = {
  type: "openstack_networking_address_group_v2",
  service: "network",
  extension: "address-group",
  target: "address group",
  find: async (survey) => (await survey.own(addressGroups)).map(found),
};

export const securityGroupListings: readonly Listing[] = [addressGroup, group, rule];
