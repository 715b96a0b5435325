import { string } from "../../../sdk/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { ikePolicies } from "./api.ts";
import { algorithms, policyResource } from "./policy.ts";

export const ikePolicy: OpenStackResource = policyResource({
  type: "openstack_vpnaas_ike_policy_v2",
  description:
    "How the two ends of a VPN agree on keys (phase 1). Neutron refuses to change it while a connection uses it.",
  kind: ikePolicies,
  reference: "ikepolicy_id",
  schema: {
    ike_version: string("The protocol's version.").default("v1").oneOf("v1", "v2"),
    auth_algorithm: algorithms.auth.default("sha1"),
    encryption_algorithm: algorithms.encryption.default("aes-128"),
    pfs: algorithms.pfs.default("group5"),
    phase1_negotiation_mode: string("The exchange that IKEv1 uses.").default("main").oneOf("main", "aggressive"),
  },
});
