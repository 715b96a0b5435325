import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const first = `
resource "openstack_lb_monitor_v1" "http" {
  tenant_id      = var.project
  type           = "HTTP"
  delay          = 10
  timeout        = 5
  max_retries    = 3
  url_path       = "/health"
  http_method    = "HEAD"
  expected_codes = "200-204"
  admin_state_up = "true"
}
resource "openstack_lb_monitor_v1" "ping" {
  type        = "PING"
  delay       = 30
  timeout     = 5
  max_retries = 2
}
resource "openstack_lb_pool_v1" "web" {
  tenant_id   = var.project
  name        = var.name
  protocol    = "HTTP"
  subnet_id   = var.subnet
  lb_method   = "ROUND_ROBIN"
  lb_provider = "haproxy"
  monitor_ids = [openstack_lb_monitor_v1.http.id, openstack_lb_monitor_v1.ping.id]
}
resource "openstack_lb_member_v1" "one" {
  tenant_id      = var.project
  pool_id        = openstack_lb_pool_v1.web.id
  address        = "10.8.0.21"
  port           = 8080
  admin_state_up = true
}
resource "openstack_lb_vip_v1" "web" {
  tenant_id      = var.project
  name           = var.name
  description    = "Front"
  pool_id        = openstack_lb_pool_v1.web.id
  subnet_id      = var.subnet
  address        = "10.8.0.200"
  protocol       = "HTTP"
  port           = 80
  conn_limit     = 100
  admin_state_up = true
  persistence    = { type = "APP_COOKIE", cookie_name = "session" }
  floating_ip    = var.floating_ip
}
resource "openstack_fw_rule_v1" "web" {
  tenant_id              = var.project
  enabled                = true
  ip_version             = 4
  value_specs            = { shared = "false" }
  name                   = var.name
  description            = "HTTP"
  protocol               = "tcp"
  action                 = "allow"
  source_ip_address      = "192.0.2.0/24"
  destination_ip_address = "10.8.0.200"
  source_port            = "1024:65535"
  destination_port       = "80"
}
resource "openstack_fw_rule_v1" "gone" {
  protocol = "icmp"
  action   = "allow"
}
resource "openstack_fw_rule_v1" "rest" {
  protocol = "any"
  action   = "deny"
}
resource "openstack_fw_policy_v1" "main" {
  tenant_id   = var.project
  shared      = false
  value_specs = { description = "Edge" }
  name        = var.name
  description = "Edge"
  audited     = true
  rules       = [openstack_fw_rule_v1.web.id, openstack_fw_rule_v1.gone.id, openstack_fw_rule_v1.rest.id]
}
resource "openstack_fw_firewall_v1" "main" {
  tenant_id          = var.project
  admin_state_up     = true
  value_specs        = { description = "Edge" }
  name               = var.name
  description        = "Edge"
  policy_id          = openstack_fw_policy_v1.main.id
  associated_routers = [var.router]
}
data "openstack_fw_policy_v1" "main" {
  policy_id = openstack_fw_policy_v1.main.id
  tenant_id = var.project
}
`;

function edited(hcl: string, edits: [string | RegExp, string][]) {
  return edits.reduce((text, [from, to]) => {
    if (text.replace(from, to) === text) throw new Error(`The configuration lacks ${from}.`);
    return text.replace(from, to);
  }, hcl);
}

const second = edited(first, [
  [/resource "openstack_lb_monitor_v1" "ping" \{[^}]*\}/, ""],
  [/resource "openstack_fw_rule_v1" "gone" \{[^}]*\}/, ""],
  [
    ", openstack_lb_monitor_v1.ping.id]",
    ']\nmember {\naddress = "10.8.0.22"\nport = 8080\nadmin_state_up = true\ntenant_id = var.project\nregion = "RegionOne"\n}',
  ],
  ["ROUND_ROBIN", "LEAST_CONNECTIONS"],
  [/url_path .*\n.*\n.*\n.*/, 'admin_state_up = "false"'],
  ["port           = 8080", "port = 8080\nweight = 0"],
  ["conn_limit     = 100", "conn_limit = -1"],
  ['destination_port       = "80"', 'destination_port = "80:81"'],
  [/rules +=.*/, "rules = [openstack_fw_rule_v1.rest.id, openstack_fw_rule_v1.web.id]"],
  [/associated_routers.*/, "no_routers = true"],
]);

export const legacy: Case = {
  name: "LBaaS v1 and FWaaS v1",
  simulatorOnly: "No current OpenStack serves its API.",
  // The old incumbent sleeps for seconds at each object, so it is spared the network.
  async setUp({ api }) {
    const [outside] = await api.get("network/networks?name=public");
    const network = await api.post("network/networks", { network: {} });
    const subnet = await api.post("network/subnets", {
      subnet: { network_id: network.id, ip_version: 4, cidr: "10.8.0.0/24" },
    });
    const router = await api.post("network/routers", { router: { external_gateway_info: { network_id: outside.id } } });
    await api.put(`network/routers/${router.id}/add_router_interface`, { subnet_id: subnet.id });
    const floating = await api.post("network/floatingips", { floatingip: { floating_network_id: outside.id } });
    return {
      project: api.projectId,
      subnet: subnet.id,
      router: router.id,
      floating_ip: floating.floating_ip_address,
      floating_ip_id: floating.id,
    };
  },
  steps: [
    {
      name: "creates a load balancer and a firewall",
      hcl: first,
      async check({ api, state, cloud, vars }) {
        const idOf = (address: string) => state(address).id;
        const pool = await cloud("lb_pool_v1.web");
        expect(pool).toMatchObject({
          status: "ACTIVE",
          vip_id: idOf("lb_vip_v1.web"),
          members: [idOf("lb_member_v1.one")],
        });
        expect(pool.health_monitors).toHaveLength(2);
        const check = { url_path: "/health", http_method: "HEAD", expected_codes: "200-204", delay: 10 };
        expect(await cloud("lb_monitor_v1.http")).toMatchObject(check);
        expect(await cloud("lb_vip_v1.web")).toMatchObject({
          address: "10.8.0.200",
          protocol_port: 80,
          connection_limit: 100,
        });
        const { port_id } = await api.get(`network/floatingips/${vars.floating_ip_id}`);
        expect(port_id).toBe(state("lb_vip_v1.web").port_id);

        const rules = ["web", "gone", "rest"].map((name) => idOf(`fw_rule_v1.${name}`));
        expect(await cloud("fw_policy_v1.main")).toMatchObject({ firewall_rules: rules, audited: true });
        expect(state("data.fw_policy_v1.main")).toMatchObject({ rules, name: vars.name });
        expect(await cloud("fw_firewall_v1.main")).toMatchObject({ status: "ACTIVE", router_ids: [vars.router] });
      },
    },
    {
      name: "changes everything in place, and removes a monitor and a rule that are in use",
      hcl: second,
      plans: {
        "lb_monitor_v1.http": "updated",
        "lb_monitor_v1.ping": "destroyed",
        "lb_pool_v1.web": "updated",
        "lb_member_v1.one": "updated",
        "lb_vip_v1.web": "updated",
        "fw_rule_v1.web": "updated",
        "fw_rule_v1.gone": "destroyed",
        "fw_policy_v1.main": "updated",
        "fw_firewall_v1.main": "updated",
      },
      async check({ state, cloud }) {
        const pool = await cloud("lb_pool_v1.web");
        expect(pool).toMatchObject({
          lb_method: "LEAST_CONNECTIONS",
          health_monitors: [state("lb_monitor_v1.http").id],
        });
        expect(pool.members).toHaveLength(2);
        expect(await cloud("lb_monitor_v1.http")).toMatchObject({
          url_path: "/",
          http_method: "GET",
          admin_state_up: false,
        });
        expect(await cloud("lb_member_v1.one")).toMatchObject({ weight: 0 });
        const session_persistence = { type: "APP_COOKIE", cookie_name: "session" };
        expect(await cloud("lb_vip_v1.web")).toMatchObject({ connection_limit: -1, session_persistence });
        expect(await cloud("fw_rule_v1.web")).toMatchObject({ destination_port: "80:81", position: 2 });
        expect(await cloud("fw_firewall_v1.main")).toMatchObject({ status: "INACTIVE", router_ids: [] });
      },
    },
  ],
  // An import claims no member and no floating IP, and the cloud returns no `no_routers`, no `value_specs`
  // and no owner of a member.
  recordsOnImport: [
    "lb_pool_v1.web",
    "lb_vip_v1.web",
    "lb_member_v1.one",
    "fw_firewall_v1.main",
    "fw_policy_v1.main",
    "fw_rule_v1.web",
  ],
};
