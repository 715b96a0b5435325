import type { Query } from "../../../http/paths.ts";
import { type Kind, type Named, type Rack, relisted } from "../client/index.ts";
import type { Timed } from "../fields.ts";
import { internetGateways, type Vpc, type VpcSubnet, vpcRouters, vpcSubnets, vpcs } from "./api.ts";
import { readRules } from "./firewall/rule-set.ts";

// The rack makes a VPC with each project and a subnet with each VPC, and each blocks its parent's deletion. Nothing
// marks them, so they are known by having been made with their parent and by being as the rack makes them.

const DEFAULT_BLOCK = "172.30.0.0/22";
const DEFAULT_RULES = ["allow-icmp", "allow-internal-inbound", "allow-rdp", "allow-ssh"];
const DEFAULT_PRIORITY = 65534;
const LONGEST_CREATION_MS = 5 * 60_000;
const MOST_NAMED = 10;

/** Deletes a VPC, with its default subnet if that is untouched and alone. Otherwise nothing is deleted. */
export async function removeVpc(rack: Rack, vpc: Vpc): Promise<void> {
  const subnets = await contentsOf(rack, vpcSubnets, { vpc: vpc.id });
  refuseToDelete(
    "VPC",
    labels(
      vpcSubnets.noun,
      subnets.filter((subnet) => !isDefaultSubnet(subnet, vpc)),
    ),
  );
  for (const { id } of subnets) await rack.remove(vpcSubnets, id);
  await rack.remove(vpcs, vpc.id);
}

/** Whether this is the VPC that came with the project, with nothing in it that somebody has added or changed. */
export async function isDefaultVpc(rack: Rack, vpc: Vpc, project: Timed): Promise<boolean> {
  const hasDefaults = vpc.name === "default" && vpc.dns_name === "default" && vpc.description === "Default VPC";
  if (!hasDefaults || !cameWith(vpc, project)) return false;
  const query = { vpc: vpc.id };
  const [subnets, routers, gateways, rules] = await Promise.all([
    contentsOf(rack, vpcSubnets, query),
    contentsOf(rack, vpcRouters, query),
    contentsOf(rack, internetGateways, query),
    relisted(rack, (from) => readRules(from, query)),
  ]);
  return (
    subnets.every((subnet) => isDefaultSubnet(subnet, vpc)) &&
    routers.every(({ kind }) => kind === "system") &&
    gateways.every((gateway) => gateway.name === "default" && cameWith(gateway, vpc)) &&
    rules.every(
      (rule) => DEFAULT_RULES.includes(rule.name) && rule.priority === DEFAULT_PRIORITY && cameWith(rule, vpc),
    )
  );
}

/** A list on which a deletion depends. */
export function contentsOf<T>(rack: Rack, kind: Kind<T>, parent: Query): Promise<readonly T[]> {
  return relisted(rack, (from) => from.list(kind, parent));
}

export function labels(noun: string, objects: readonly Named[]): string[] {
  return objects.map(({ name }) => `${noun} ${JSON.stringify(name)}`);
}

/** Throws if there are any `contents`. */
export function refuseToDelete(noun: string, contents: readonly string[]): void {
  if (contents.length === 0) return;
  const more = contents.length > MOST_NAMED ? [`${contents.length - MOST_NAMED} more`] : [];
  throw new Error(
    `The ${noun} still holds: ${[...contents.slice(0, MOST_NAMED), ...more].join(", ")}. Nothing was deleted. ` +
      "Delete what it holds first: a default VPC or subnet goes with its parent only while it is as the rack made it.",
  );
}

function isDefaultSubnet(subnet: VpcSubnet, vpc: Vpc): boolean {
  return (
    subnet.name === "default" &&
    // It ends with the name that the VPC had at first.
    /^The default subnet for \S+$/.test(subnet.description ?? "") &&
    subnet.ipv4_block === DEFAULT_BLOCK &&
    !subnet.custom_router_id &&
    cameWith(subnet, vpc)
  );
}

function cameWith(child: Timed, parent: Timed): boolean {
  return Date.parse(child.time_created ?? "") - Date.parse(parent.time_created ?? "") <= LONGEST_CREATION_MS;
}
