import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const network = `
resource "openstack_networking_network_v2" "main" {
  name = var.name
}
resource "openstack_networking_subnet_v2" "main" {
  network_id = openstack_networking_network_v2.main.id
  cidr       = "10.7.0.0/24"
}
resource "openstack_networking_router_v2" "main" {
  name = var.name
}
resource "openstack_networking_router_interface_v2" "main" {
  router_id = openstack_networking_router_v2.main.id
  subnet_id = openstack_networking_subnet_v2.main.id
}
`;

const rule = (name: string, body = "") => `resource "openstack_fw_rule_v2" "${name}" {\n${body}\n}\n`;
const ids = (...names: string[]) => `[${names.map((name) => `openstack_fw_rule_v2.${name}.id`).join(", ")}]`;

const first = `${network}
resource "openstack_fw_rule_v2" "web" {
  name                   = var.name
  description            = "HTTPS"
  action                 = "allow"
  protocol               = "tcp"
  source_ip_address      = "192.0.2.0/24"
  destination_ip_address = "10.7.0.10"
  source_port            = "1024:65535"
  destination_port       = "443"
}
${rule("six", 'ip_version = 6\nprotocol = "icmp"\naction = "reject"\nsource_ip_address = "2001:db8::/32"')}
${rule("dns", 'protocol = "udp"\ndestination_port = "53"\naction = "allow"')}
${rule("rest")}
resource "openstack_fw_policy_v2" "in" {
  name        = var.name
  description = "Inbound"
  audited     = true
  rules       = ${ids("web", "six", "dns", "rest")}
}
resource "openstack_fw_policy_v2" "out" {
  rules = ${ids("rest")}
}
resource "openstack_fw_group_v2" "main" {
  name                       = var.name
  description                = "Edge"
  ingress_firewall_policy_id = openstack_fw_policy_v2.in.id
  egress_firewall_policy_id  = openstack_fw_policy_v2.out.id
  ports                      = [openstack_networking_router_interface_v2.main.port_id]
}
data "openstack_fw_group_v2" "main" {
  group_id = openstack_fw_group_v2.main.id
}
data "openstack_fw_policy_v2" "in" {
  name = openstack_fw_policy_v2.in.name
  depends_on = [openstack_fw_policy_v2.in]
}
data "openstack_fw_rule_v2" "web" {
  name       = var.name
  protocol   = "tcp"
  depends_on = [openstack_fw_policy_v2.in]
}
`;

function later({ generation }) {
  const replacedWith = (lifecycle: string) =>
    `lifecycle {\nreplace_triggered_by = [openstack_fw_rule_v2.trigger]\n${lifecycle}\n}`;
  return `${network}
${rule("trigger", `name = "${generation}"\nenabled = false`)}
${rule("web", `action = "DENY"\n${replacedWith("")}`)}
${rule("six", `protocol = "tcp"\ndestination_port = "22:22"\n${replacedWith("create_before_destroy = true")}`)}
${rule("rest")}
resource "openstack_fw_policy_v2" "in" {
  audited = true
  rules   = ${ids("rest", "six", "web")}
}
resource "openstack_fw_group_v2" "main" {
  ingress_firewall_policy_id = openstack_fw_policy_v2.in.id
  admin_state_up             = false
  ports                      = [openstack_networking_router_interface_v2.main.port_id]
}
`;
}

async function expectOrder({ state, cloud }, ...names: string[]) {
  const firewall_rules = names.map((name) => state(`fw_rule_v2.${name}`).id);
  expect(await cloud("fw_policy_v2.in")).toMatchObject({ firewall_rules, audited: true });
}

export const firewall: Case = {
  name: "firewalls",
  steps: [
    {
      name: "creates rules, policies and a group, and finds them",
      hcl: first,
      async check(scene) {
        const { state, cloud, vars } = scene;
        await expectOrder(scene, "web", "six", "dns", "rest");
        expect(await cloud("fw_rule_v2.web")).toMatchObject({
          name: vars.name,
          description: "HTTPS",
          action: "allow",
          protocol: "tcp",
          source_ip_address: "192.0.2.0/24",
          destination_ip_address: "10.7.0.10",
          source_port: "1024:65535",
          destination_port: "443",
        });
        expect(await cloud("fw_rule_v2.six")).toMatchObject({ ip_version: 6, action: "reject" });
        expect(await cloud("fw_rule_v2.rest")).toMatchObject({ protocol: null, action: "deny", enabled: true });
        const policy = state("fw_policy_v2.in");
        const group = {
          status: "ACTIVE",
          ports: [state("networking_router_interface_v2.main").port_id],
          ingress_firewall_policy_id: policy.id,
          egress_firewall_policy_id: state("fw_policy_v2.out").id,
        };
        expect(await cloud("fw_group_v2.main")).toMatchObject(group);
        expect(state("data.fw_group_v2.main")).toMatchObject(group);
        expect(state("data.fw_policy_v2.in")).toMatchObject({ id: policy.id, rules: policy.rules });
        expect(state("data.fw_rule_v2.web")).toMatchObject({
          destination_port: "443",
          firewall_policy_id: [policy.id],
        });
      },
    },
    {
      name: "reorders, clears arguments, and removes a rule and a policy that are in use",
      hcl: later({ generation: 1 }).replaceAll(/^replace_triggered_by.*|^create_before.*/gm, ""),
      plans: {
        "fw_rule_v2.trigger": "created",
        "fw_rule_v2.web": "updated",
        "fw_rule_v2.six": "updated",
        "fw_rule_v2.dns": "destroyed",
        "fw_policy_v2.in": "updated",
        "fw_policy_v2.out": "destroyed",
        "fw_group_v2.main": "updated",
      },
      async check(scene) {
        const { cloud } = scene;
        await expectOrder(scene, "rest", "six", "web");
        // Not in the first step: the incumbent creates such a rule enabled.
        expect(await cloud("fw_rule_v2.trigger")).toMatchObject({ enabled: false });
        const cleared = { name: "", protocol: null, source_ip_address: null, destination_port: null };
        expect(await cloud("fw_rule_v2.web")).toMatchObject({ ...cleared, action: "deny" });
        expect(await cloud("fw_rule_v2.six")).toMatchObject({ ip_version: 4, destination_port: "22" });
        expect(await cloud("fw_group_v2.main")).toMatchObject({ status: "DOWN", egress_firewall_policy_id: null });
      },
    },
    {
      name: "replaces rules that are in use, with and without create_before_destroy",
      hcl: later({ generation: 2 }),
      plans: {
        "fw_rule_v2.trigger": "updated",
        "fw_rule_v2.web": "replaced",
        "fw_rule_v2.six": "replaced",
        "fw_policy_v2.in": "updated",
      },
      async check(scene) {
        await expectOrder(scene, "rest", "six", "web");
        for (const name of ["web", "six"]) {
          const { id } = scene.was(`fw_rule_v2.${name}`);
          expect(await scene.api.exists(`network/fwaas/firewall_rules/${id}`)).toBe(false);
        }
      },
    },
  ],
};
