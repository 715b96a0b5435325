import { string } from "../../../sdk/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { ipsecPolicies } from "./api.ts";
import { algorithms, policyResource } from "./policy.ts";

export const ipsecPolicy: OpenStackResource = policyResource({
  type: "openstack_vpnaas_ipsec_policy_v2",
  description: "How a VPN protects its traffic (phase 2). Neutron refuses to change it while a connection uses it.",
  kind: ipsecPolicies,
  reference: "ipsecpolicy_id",
  schema: {
    transform_protocol: string("The protocol. Neutron's default is `esp`.")
      .optional()
      .computed()
      .oneOf("esp", "ah", "ah-esp"),
    encapsulation_mode: string("How packets are wrapped. Neutron's default is `tunnel`.")
      .optional()
      .computed()
      .oneOf("tunnel", "transport"),
    auth_algorithm: algorithms.auth.optional().computed(),
    encryption_algorithm: algorithms.encryption.optional().computed(),
    pfs: algorithms.pfs.optional().computed(),
  },
});
