import { type Kind, neutronMarker } from "../client/index.ts";
import type { NeutronObject } from "../networking/api.ts";

export const policies: Kind<NeutronObject> = {
  service: "network",
  noun: "QoS policy",
  path: ["qos", "policies"],
  singular: "policy",
  plural: "policies",
  proof: neutronMarker,
  listed: { filters: ["id"] },
};

/** A type of rule. */
export interface RuleType {
  /** Neutron's name for it, such as `bandwidth_limit`. */
  readonly name: string;
  readonly noun: string;
}

export function rulesOf({ name, noun }: RuleType, policyId: string): Kind<NeutronObject> {
  const plural = `${name}_rules`;
  return { service: "network", noun, path: [...policies.path, policyId, plural], singular: `${name}_rule`, plural };
}
