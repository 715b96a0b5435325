import { z } from "zod";
import { now } from "../api/collection.ts";
import { invalidValue } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { type Identity, identity, ip, ipNet, name } from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { Vpc } from "../rows.ts";

const MAX_RULES = 1024;
const MAX_ENTRIES = 256;

/** A number or a range of them. The server writes a range of one as a number. */
function range(min: number, max: number): z.ZodType<string> {
  return z
    .string()
    .regex(/^\d{1,5}(-\d{1,5})?$/, "expected a number or a range")
    .transform((text) => text.split("-").map(Number))
    .refine(
      ([first = 0, last = first]) => min <= first && first <= last && last <= max,
      `expected a range within ${min}-${max}`,
    )
    .transform((ends) => [...new Set(ends)].join("-"));
}

function filter<Entry>(entry: z.ZodType<Entry>): z.ZodType<Entry[] | null> {
  return z.array(entry).max(MAX_ENTRIES).nullable().default(null);
}

const host = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["vpc", "subnet", "instance"]), value: name }),
  z.object({ type: z.literal("ip"), value: ip }),
  z.object({ type: z.literal("ip_net"), value: ipNet }),
]);
const icmpFilter = z.object({ icmp_type: z.int().min(0).max(255), code: range(0, 255).nullable().default(null) });
const protocol = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["tcp", "udp"]) }),
  z.object({ type: z.enum(["icmp", "icmp6"]), value: icmpFilter.nullable().default(null) }),
]);
const rule = identity.extend({
  action: z.enum(["allow", "deny"]),
  direction: z.enum(["inbound", "outbound"]),
  status: z.enum(["enabled", "disabled"]),
  priority: z.int().min(0).max(65535),
  targets: z.array(host).max(MAX_ENTRIES),
  filters: z.object({ hosts: filter(host), ports: filter(range(1, 65535)), protocols: filter(protocol) }),
});
const rulesUpdate = z.object({ rules: z.array(rule).max(MAX_RULES).default([]) });

export function defaultRules(vpc: Vpc): Identity[] {
  const everyone = [{ type: "vpc", value: vpc.name }];
  const common = { action: "allow", direction: "inbound", status: "enabled", priority: 65534, targets: everyone };
  return [
    {
      name: "allow-internal-inbound",
      description: "allow inbound traffic to all instances within the VPC if originated within the VPC",
      filters: { hosts: everyone },
    },
    {
      name: "allow-ssh",
      description: "allow inbound TCP connections on port 22 from anywhere",
      filters: { ports: ["22"], protocols: [{ type: "tcp" }] },
    },
    {
      name: "allow-icmp",
      description: "allow inbound ICMP traffic from anywhere",
      filters: { protocols: [{ type: "icmp" }] },
    },
  ].map((fields) => rule.parse({ ...common, ...fields }));
}

/** The set is replaced whole, and even an unchanged rule gets a new id. */
export function replaceRules(rack: Rack, vpc: Vpc, rules: readonly Identity[]): void {
  const names = rules.map((each) => each.name);
  const repeated = names.filter((each, index) => names.indexOf(each) !== index);
  if (repeated.length > 0) {
    throw invalidValue("rules", `Rule names must be unique. Duplicates: ${JSON.stringify([...new Set(repeated)])}`);
  }
  const time = now();
  vpc.internal.rules = rules
    .map((fields) => ({ id: rack.newId(), ...fields, vpc_id: vpc.id, time_created: time, time_modified: time }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function serveFirewall(api: Router, rack: Rack): void {
  api.get("vpc-firewall-rules", (call) => ({ rules: rack.vpcs.selected(call).internal.rules }));
  api.put("vpc-firewall-rules", (call) => {
    const vpc = rack.vpcs.selected(call);
    replaceRules(rack, vpc, call.body(rulesUpdate).rules);
    return { rules: vpc.internal.rules };
  });
}
