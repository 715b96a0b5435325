import type { Field } from "../../../sdk/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { limit, quotaResource } from "../quotas/resource.ts";
import { quotas } from "./api.ts";

export const limits: Readonly<Record<string, Field<number | null>>> = {
  network: limit("The number of networks."),
  subnet: limit("The number of subnets."),
  subnetpool: limit("The number of subnet pools."),
  port: limit("The number of ports."),
  router: limit("The number of routers."),
  floatingip: limit("The number of floating IPs."),
  security_group: limit("The number of security groups."),
  security_group_rule: limit("The number of rules in all groups."),
  rbac_policy: limit("The number of RBAC policies."),
};

export const quota: OpenStackResource = quotaResource({
  type: "openstack_networking_quota_v2",
  subject: "networking",
  kind: quotas,
  limits,
});
