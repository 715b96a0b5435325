import type { Kind } from "../client/index.ts";
import { groups, v2 } from "../firewall/api.ts";
import type { NeutronObject } from "../networking/api.ts";
import { found, type Listing } from "./listing.ts";

function listingOf(
  kind: Kind<NeutronObject>,
  defaults: RegExp,
  rest: Pick<Listing, "type" | "target" | "references">,
): Listing {
  return {
    ...rest,
    service: "network",
    extension: "fwaas_v2",
    find: async (survey) =>
      (await survey.own(kind)).map((object) => ({
        ...found(object),
        leftOut: defaults.test(object.name ?? "")
          ? "It is part of the firewall that Neutron gives every project"
          : undefined,
      })),
  };
}

export const firewallListings: readonly Listing[] = [
  listingOf(v2.rules, /^default (in|e)gress ipv[46]( \(\w+ all\))?$/, {
    type: "openstack_fw_rule_v2",
    target: "firewall rule",
  }),
  listingOf(v2.policies, /^default (in|e)gress$/, {
    type: "openstack_fw_policy_v2",
    target: "firewall policy",
    references: { rules: "firewall rule" },
  }),
  listingOf(groups, /^default$/, {
    type: "openstack_fw_group_v2",
    references: {
      ingress_firewall_policy_id: "firewall policy",
      egress_firewall_policy_id: "firewall policy",
      ports: "port",
    },
  }),
];
