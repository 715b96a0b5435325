import { type Planning, UNKNOWN } from "../../../../sdk/index.ts";
import { isSatisfied } from "../fixed-ips.ts";
import type { PortSchema } from "./schema.ts";

export function planPort(planning: Planning<PortSchema>): void {
  planFixedIps(planning);
  planSecurityGroups(planning);
  planBinding(planning);
}

function planFixedIps({ config, prior, planned }: Planning<PortSchema>): void {
  const wanted = config.fixed_ip;
  if (wanted === UNKNOWN) return;
  if (wanted.length === 0) {
    if (!prior || config.no_fixed_ip) planned.fixed_ip = [];
    // Leaving out `no_fixed_ip` asks for no address in particular, which the port already satisfies.
    else if (!config.no_fixed_ip) planned.no_fixed_ip = prior.no_fixed_ip;
    return;
  }
  // An import records whole addresses, and a block that names only the subnet is content with any of them.
  if (prior && isSatisfied(wanted, prior.fixed_ip)) planned.fixed_ip = prior.fixed_ip;
}

function planSecurityGroups({ config, prior, planned, changes }: Planning<PortSchema>): void {
  if (prior && !config.no_security_groups && !changes("security_group_ids")) {
    planned.no_security_groups = prior.no_security_groups;
  }
}

/** The driver plugs the port in anew when its binding changes. */
function planBinding({ planned, changes }: Planning<PortSchema>): void {
  const [binding] = planned.binding === UNKNOWN ? [] : planned.binding;
  if (!changes("binding") || !binding || binding === UNKNOWN) return;
  planned.binding = [{ ...binding, vif_type: UNKNOWN, vif_details: UNKNOWN }];
}
