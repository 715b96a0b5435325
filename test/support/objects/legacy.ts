import { under } from "./under.ts";

export const legacy = {
  openstack_fw_firewall_v1: under("network/fw/firewalls"),
  openstack_fw_policy_v1: under("network/fw/firewall_policies"),
  openstack_fw_rule_v1: under("network/fw/firewall_rules"),
  openstack_lb_vip_v1: under("network/lb/vips"),
  openstack_lb_member_v1: under("network/lb/members"),
  openstack_lb_pool_v1: under("network/lb/pools"),
  openstack_lb_monitor_v1: under("network/lb/health_monitors"),
};
