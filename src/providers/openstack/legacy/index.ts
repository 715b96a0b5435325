import type { Types } from "../declare.ts";
import { firewall, policy, policyData, rule } from "./firewall.ts";
import { member } from "./member.ts";
import { monitor } from "./monitor.ts";
import { pool } from "./pool.ts";
import { FWAAS, LBAAS, retired, retiredData } from "./retired.ts";
import { vip } from "./vip.ts";

export const legacy: Types = {
  resources: [
    retired(pool, LBAAS, "openstack_lb_pool_v2"),
    retired(member, LBAAS, "openstack_lb_member_v2"),
    retired(monitor, LBAAS, "openstack_lb_monitor_v2"),
    retired(vip, LBAAS, "openstack_lb_loadbalancer_v2 with openstack_lb_listener_v2"),
    retired(firewall, FWAAS, "openstack_fw_group_v2"),
    retired(policy, FWAAS, "openstack_fw_policy_v2"),
    retired(rule, FWAAS, "openstack_fw_rule_v2"),
  ],
  dataSources: [retiredData(policyData, FWAAS, "openstack_fw_policy_v2")],
};
