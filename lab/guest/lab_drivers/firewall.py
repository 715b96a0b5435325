"""A FWaaS driver with no agent: a group takes at once the status that an L3 agent would report."""

from neutron_fwaas.services.firewall.service_drivers import driver_api


def status_of(group):
    has_policy = group["ingress_firewall_policy_id"] or group["egress_firewall_policy_id"]
    if not (group["ports"] and has_policy):
        return "INACTIVE"
    return "ACTIVE" if group["admin_state_up"] else "DOWN"


class LabFirewallDriver(driver_api.FirewallDriverDB):
    def is_supported_l3_port(self, port):
        return True

    def create_firewall_group_precommit(self, context, firewall_group):
        firewall_group["status"] = status_of(firewall_group)

    def update_firewall_group_precommit(self, context, old_firewall_group, new_firewall_group):
        new_firewall_group["status"] = status_of(new_firewall_group)
