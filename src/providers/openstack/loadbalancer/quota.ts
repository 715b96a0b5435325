import type { OpenStackResource } from "../declare.ts";
import { limit, quotaResource } from "../quotas/resource.ts";

export const quota: OpenStackResource = quotaResource({
  type: "openstack_lb_quota_v2",
  subject: "load balancing",
  kind: { service: "load-balancer", noun: "quota", path: ["lbaas", "quotas"], singular: "quota", plural: "quotas" },
  limits: {
    loadbalancer: limit("The number of load balancers.").wire("load_balancer"),
    listener: limit("The number of listeners."),
    pool: limit("The number of pools."),
    member: limit("The number of members."),
    health_monitor: limit("The number of monitors."),
    l7_policy: limit("The number of L7 policies.").wire("l7policy"),
    l7_rule: limit("The number of L7 rules.").wire("l7rule"),
  },
});
