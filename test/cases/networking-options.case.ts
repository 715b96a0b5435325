// The arguments of networks, firewalls and load balancers that an everyday stack does not use. An administrator makes
// them all for another project, so that an owner that was not sent would show.
import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const OWNED = "tenant_id = var.project";

const networks = (gateway: string) => `
resource "openstack_networking_network_v2" "outside" {
  name     = var.name
  external = true
}
resource "openstack_networking_subnet_v2" "outside" {
  network_id  = openstack_networking_network_v2.outside.id
  cidr        = "198.51.100.0/24"
  enable_dhcp = false
}
resource "openstack_networking_network_v2" "inside" {
  ${OWNED}
  name                    = "\${var.name}-inside"
  shared                  = false
  availability_zone_hints = []
}
resource "openstack_networking_subnet_v2" "inside" {
  ${OWNED}
  network_id           = openstack_networking_network_v2.inside.id
  subnetpool_id        = var.pool
  cidr                 = "10.65.0.0/24"
  dns_publish_fixed_ip = true
  tags                 = [var.name]
  value_specs          = { enable_dhcp = "true" }
}
resource "openstack_networking_subnet_v2" "routed" {
  network_id = var.routed_network
  segment_id = var.segment
  cidr       = "10.66.0.0/24"
}
resource "openstack_networking_router_v2" "main" {
  ${OWNED}
  distributed             = false
  availability_zone_hints = []
  tags                    = [var.name]
  value_specs             = { admin_state_up = "false" }
  ${gateway}
}
resource "openstack_networking_router_v2" "floating" {
  ${OWNED}
  external_network_id = openstack_networking_subnet_v2.outside.network_id
}
resource "openstack_networking_router_interface_v2" "inside" {
  router_id = openstack_networking_router_v2.floating.id
  subnet_id = openstack_networking_subnet_v2.inside.id
}
resource "openstack_networking_secgroup_v2" "web" {
  ${OWNED}
  name = var.name
  tags = [var.name]
}
resource "openstack_networking_port_v2" "web" {
  ${OWNED}
  network_id         = openstack_networking_network_v2.inside.id
  security_group_ids = [openstack_networking_secgroup_v2.web.id]
  tags               = [var.name]
  value_specs        = { admin_state_up = "false" }
  fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.inside.id
    ip_address = "10.65.0.201"
  }
  fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.inside.id
    ip_address = "10.65.0.202"
  }
}
resource "openstack_networking_floatingip_v2" "web" {
  ${OWNED}
  pool        = openstack_networking_network_v2.outside.name
  subnet_ids  = [openstack_networking_subnet_v2.outside.id]
  tags        = [var.name]
  value_specs = { floating_ip_address = "198.51.100.200" }
}
resource "openstack_networking_floatingip_associate_v2" "web" {
  floating_ip = openstack_networking_floatingip_v2.web.address
  port_id     = openstack_networking_port_v2.web.id
  fixed_ip    = "10.65.0.202"
  depends_on  = [openstack_networking_router_interface_v2.inside]
}
`;

const GATEWAY = `external_network_id    = openstack_networking_network_v2.outside.id
  external_subnet_ids    = [openstack_networking_subnet_v2.outside.id]
  external_qos_policy_id = var.qos`;

const firewalls = ["tenant_id", "project_id"]
  .map(
    (owner) => `
resource "openstack_fw_rule_v2" "${owner}" {
  ${owner} = var.project
  shared   = true
}
resource "openstack_fw_policy_v2" "${owner}" {
  ${owner} = var.project
  shared   = true
  audited  = true
}
resource "openstack_fw_group_v2" "${owner}" {
  ${owner} = var.project
  shared   = true
}
data "openstack_fw_rule_v2" "${owner}" {
  rule_id  = openstack_fw_rule_v2.${owner}.id
  ${owner} = var.project
  shared   = true
}
data "openstack_fw_policy_v2" "${owner}" {
  policy_id = openstack_fw_policy_v2.${owner}.id
  ${owner}  = var.project
  shared    = true
  audited   = true
}
data "openstack_fw_group_v2" "${owner}" {
  group_id       = openstack_fw_group_v2.${owner}.id
  ${owner}       = var.project
  shared         = true
  admin_state_up = true
}`,
  )
  .join("");

const loadBalancers = `
resource "openstack_networking_port_v2" "vip" {
  ${OWNED}
  network_id = openstack_networking_subnet_v2.inside.network_id
}
resource "openstack_lb_loadbalancer_v2" "on_port" {
  ${OWNED}
  vip_port_id = openstack_networking_port_v2.vip.id
}
resource "openstack_lb_loadbalancer_v2" "app" {
  ${OWNED}
  vip_network_id = openstack_networking_subnet_v2.inside.network_id
  admin_state_up = false
  tags           = ["a", "b"]
}
resource "openstack_lb_pool_v2" "web" {
  ${OWNED}
  loadbalancer_id = openstack_lb_loadbalancer_v2.app.id
  protocol        = "HTTP"
  lb_method       = "SOURCE_IP"
}
resource "openstack_lb_listener_v2" "web" {
  ${OWNED}
  loadbalancer_id = openstack_lb_loadbalancer_v2.app.id
  default_pool_id = openstack_lb_pool_v2.web.id
  protocol        = "HTTP"
  protocol_port   = 80
}
resource "openstack_lb_member_v2" "web" {
  ${OWNED}
  pool_id       = openstack_lb_pool_v2.web.id
  address       = "10.65.0.201"
  protocol_port = 80
}
resource "openstack_lb_monitor_v2" "web" {
  ${OWNED}
  pool_id     = openstack_lb_pool_v2.web.id
  type        = "TCP"
  delay       = 5
  timeout     = 1
  max_retries = 1
}
resource "openstack_lb_l7policy_v2" "moved" {
  ${OWNED}
  listener_id  = openstack_lb_listener_v2.web.id
  action       = "REDIRECT_TO_URL"
  redirect_url = "https://www.example.test/new"
}
resource "openstack_lb_l7rule_v2" "moved" {
  ${OWNED}
  l7policy_id  = openstack_lb_l7policy_v2.moved.id
  type         = "PATH"
  compare_type = "EQUAL_TO"
  value        = "/old"
}
data "openstack_lb_loadbalancer_v2" "app" {
  loadbalancer_id = openstack_lb_loadbalancer_v2.app.id
  tags_any        = ["a", "z"]
  tags_not        = ["a", "z"]
  tags_not_any    = ["z"]
}
data "openstack_lb_listener_v2" "web" {
  loadbalancer_id = openstack_lb_listener_v2.web.loadbalancer_id
  protocol        = "HTTP"
  depends_on      = [openstack_lb_listener_v2.web]
}
data "openstack_lb_pool_v2" "web" {
  loadbalancer_id = openstack_lb_loadbalancer_v2.app.id
  protocol        = "HTTP"
  lb_method       = "SOURCE_IP"
  depends_on      = [openstack_lb_pool_v2.web]
}
`;

const TAGGED = `${OWNED}
  tags       = [var.name]
  depends_on = [openstack_networking_floatingip_associate_v2.web, openstack_networking_router_v2.main]`;

const portFilters = `${TAGGED}
  project_id         = var.project
  fixed_ip           = "10.65.0.202"
  status             = "DOWN"
  security_group_ids = [openstack_networking_secgroup_v2.web.id]`;

const subnetFilters = `${TAGGED}
  dhcp_enabled         = true
  dns_publish_fixed_ip = true
  subnetpool_id        = var.pool`;

const lookups = `
data "openstack_networking_network_v2" "inside" {
  ${OWNED}
  network_id       = openstack_networking_network_v2.inside.id
  status           = "ACTIVE"
  transparent_vlan = false
}
data "openstack_networking_subnet_v2" "inside" {
  ${subnetFilters}
}
data "openstack_networking_subnet_ids_v2" "inside" {
  ${subnetFilters}
}
data "openstack_networking_subnet_v2" "routed" {
  segment_id = openstack_networking_subnet_v2.routed.segment_id
  depends_on = [openstack_networking_subnet_v2.routed]
}
data "openstack_networking_subnet_ids_v2" "routed" {
  segment_id = openstack_networking_subnet_v2.routed.segment_id
  depends_on = [openstack_networking_subnet_v2.routed]
}
data "openstack_networking_port_v2" "web" {
  ${portFilters}
}
data "openstack_networking_port_ids_v2" "web" {
  ${portFilters}
  sort_key       = "mac_address"
  sort_direction = "desc"
}
data "openstack_networking_router_v2" "main" {
  ${TAGGED}
  status      = "ACTIVE"
  distributed = false
  enable_snat = true
}
data "openstack_networking_secgroup_v2" "web" {
  ${TAGGED}
  secgroup_id = openstack_networking_secgroup_v2.web.id
}
data "openstack_networking_floatingip_v2" "web" {
  ${TAGGED}
  fixed_ip = "10.65.0.202"
  status   = "DOWN"
}
`;

const adoption = `
resource "openstack_networking_secgroup_rule_v2" "out" {
  security_group_id  = openstack_networking_secgroup_v2.web.id
  direction          = "egress"
  ethertype          = "IPv4"
  adopt_default_rule = true
}
`;

/** Each data source finds the resource of its own name. */
const FOUND = [
  ...["network_v2.inside", "subnet_v2.inside", "subnet_v2.routed", "port_v2.web"].map((name) => `networking_${name}`),
  ...["router_v2.main", "secgroup_v2.web", "floatingip_v2.web"].map((name) => `networking_${name}`),
  ...["rule", "policy", "group"].flatMap((type) => [`fw_${type}_v2.tenant_id`, `fw_${type}_v2.project_id`]),
  ...["loadbalancer_v2.app", "listener_v2.web", "pool_v2.web"].map((name) => `lb_${name}`),
];

export const networkingOptions: Case = {
  name: "the rarer arguments of networks, firewalls and load balancers",
  asAdmin: true,
  recordsOnImport: [
    "floatingip_v2.web",
    "port_v2.web",
    "router_v2.main",
    "secgroup_rule_v2.out",
    "subnet_v2.inside",
  ].map((name) => `networking_${name}`),
  leavesOut: {
    "networking_floatingip_v2.dns_name": "Without a DNS driver, as on the lab, Neutron drops it.",
    "networking_floatingip_v2.dns_domain": "The same.",
    "networking_port_v2.binding.profile": "Neutron's default policy lets only a service set it.",
    "lb_loadbalancer_v2.availability_zone": "Octavia's zones are the operator's, and the lab has none.",
  },

  async setUp({ api, name, undo }) {
    async function make(collection: string, key: string, fields: object) {
      const { id } = await api.post(`network/${collection}`, { [key]: { name, ...fields } });
      undo(() => api.remove(`network/${collection}/${id}`));
      return id;
    }
    const project = (await api.get("identity/projects?name=demo"))[0].id;
    const routed_network = await make("networks", "network", { name: `${name}-routed` });
    return {
      project,
      routed_network,
      segment: (await api.get(`network/segments?network_id=${routed_network}`))[0].id,
      qos: await make("qos/policies", "policy", { project_id: project }),
      pool: await make("subnetpools", "subnetpool", { project_id: project, prefixes: ["10.65.0.0/16"] }),
    };
  },

  steps: [
    {
      name: "creates for another project, and finds it all again",
      hcl: networks(GATEWAY) + firewalls + loadBalancers + lookups,
      async check({ cloud, state, vars }) {
        for (const address of FOUND) expect(state(`data.${address}`).id, address).toBe(state(address).id);
        for (const name of ["subnet_ids_v2.inside", "subnet_ids_v2.routed", "port_ids_v2.web"]) {
          expect(state(`data.networking_${name}`).ids).toEqual([state(`networking_${name.replace("_ids", "")}`).id]);
        }
        const parts = ["lb_member_v2.web", "lb_monitor_v2.web", "lb_l7policy_v2.moved", "lb_l7rule_v2.moved"];
        for (const address of [...FOUND.filter((found) => !found.endsWith(".routed")), ...parts]) {
          const shared = address.startsWith("fw_") && { shared: true };
          expect(await cloud(address), address).toMatchObject({ project_id: vars.project, ...shared });
        }

        const outside = state("networking_subnet_v2.outside").id;
        expect(await cloud("networking_router_v2.main")).toMatchObject({
          admin_state_up: false,
          external_gateway_info: { qos_policy_id: vars.qos, external_fixed_ips: [{ subnet_id: outside }] },
        });
        expect((await cloud("networking_subnet_v2.inside")).dns_publish_fixed_ip).toBe(true);
        expect((await cloud("networking_subnet_v2.routed")).segment_id).toBe(vars.segment);
        expect(await cloud("networking_port_v2.web")).toMatchObject({ admin_state_up: false });
        expect(await cloud("networking_floatingip_v2.web")).toMatchObject({
          floating_ip_address: "198.51.100.200",
          fixed_ip_address: "10.65.0.202",
        });
        expect((await cloud("lb_loadbalancer_v2.on_port")).vip_port_id).toBe(state("networking_port_v2.vip").id);
        expect(await cloud("lb_loadbalancer_v2.app")).toMatchObject({
          admin_state_up: false,
          vip_network_id: state("networking_network_v2.inside").id,
        });
        expect((await cloud("lb_listener_v2.web")).default_pool_id).toBe(state("lb_pool_v2.web").id);
        expect((await cloud("lb_l7policy_v2.moved")).redirect_url).toBe("https://www.example.test/new");
      },
    },
    {
      name: "clears a gateway, and takes over a default rule",
      hcl: networks("no_gateway = true") + firewalls + loadBalancers + adoption,
      plans: { "networking_router_v2.main": "updated", "networking_secgroup_rule_v2.out": "created" },
      async check({ cloud, state }) {
        expect((await cloud("networking_router_v2.main")).external_gateway_info).toBeNull();
        const { security_group_rules } = await cloud("networking_secgroup_v2.web");
        expect(security_group_rules).toHaveLength(2);
        expect(security_group_rules.map(({ id }) => id)).toContain(state("networking_secgroup_rule_v2.out").id);
      },
    },
  ],
};
