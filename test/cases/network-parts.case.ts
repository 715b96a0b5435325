import { randomInt } from "node:crypto";
import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const LIMITS = [
  "network",
  "subnet",
  "subnetpool",
  "port",
  "router",
  "floatingip",
  "security_group",
  "security_group_rule",
  "rbac_policy",
];

const limitsFrom = (first: number) => Object.fromEntries(LIMITS.map((name, index) => [name, first + index]));

// Neutron takes any text for a project's id, so `var.name` stands for a project that no other test uses.
function hcl(pick: (first: unknown, second: unknown) => unknown) {
  const limits = Object.entries(limitsFrom(Number(pick(1, 0)))).map(([name, limit]) => `${name} = ${limit}`);
  return `
resource "openstack_networking_quota_v2" "other" {
  project_id = var.name
  ${limits.join("\n  ")}
}

resource "openstack_networking_qos_policy_v2" "gold" {
  name        = "\${var.name}${pick("", "-2")}"
  description = "${pick("Gold", "")}"
  project_id  = var.name
  shared      = ${pick(false, true)}
  is_default  = ${pick(true, false)}
  tags        = ${pick("null", '["b"]')}
  value_specs = {}
}
resource "openstack_networking_qos_bandwidth_limit_rule_v2" "gold" {
  qos_policy_id = openstack_networking_qos_policy_v2.gold.id
  max_kbps      = ${pick(3000, 500)}
  ${pick('max_burst_kbps = 300\n  direction = "ingress"', "")}
}
resource "openstack_networking_qos_minimum_bandwidth_rule_v2" "gold" {
  qos_policy_id = openstack_networking_qos_policy_v2.gold.id
  min_kbps      = ${pick(1000, 100)}
  direction     = "egress"
}
resource "openstack_networking_qos_dscp_marking_rule_v2" "gold" {
  qos_policy_id = openstack_networking_qos_policy_v2.gold.id
  dscp_mark     = ${pick(26, 0)}
}

resource "openstack_networking_addressscope_v2" "site" {
  name       = "\${var.name}${pick("", "-2")}"
  ip_version = 4
  project_id = var.project
  shared     = ${pick(false, true)}
}
resource "openstack_networking_subnetpool_v2" "site" {
  name              = "\${var.name}${pick("", "-2")}"
  project_id        = var.project
  prefixes          = ${pick('["10.64.0.0/16", "10.80.0.0/16"]', '["10.96.0.0/16", "10.64.0.0/17"]')}
  ip_version        = 4
  min_prefixlen     = ${pick(20, 21)}
  default_prefixlen = ${pick(24, 25)}
  max_prefixlen     = ${pick(28, 29)}
  shared            = false
  is_default        = false
  tags              = ["${pick("a", "b")}"]
  value_specs       = {}
  ${pick('description = "Site"\n  default_quota = 1024\n  address_scope_id = openstack_networking_addressscope_v2.site.id', "")}
}

resource "openstack_networking_network_v2" "racks" {
  name          = "\${var.name}-racks"
  qos_policy_id = openstack_networking_qos_policy_v2.gold.id
}
resource "openstack_networking_segment_v2" "rack" {
  network_id       = openstack_networking_network_v2.racks.id
  network_type     = "vlan"
  physical_network = "physnet1"
  segmentation_id  = var.vlan
  ${pick('name = var.name\n  description = "Rack"', "")}
}
resource "openstack_networking_subnet_v2" "rack" {
  network_id    = openstack_networking_network_v2.racks.id
  segment_id    = openstack_networking_segment_v2.rack.id
  subnetpool_id = openstack_networking_subnetpool_v2.site.id
  cidr          = "10.64.0.0/24"
}
resource "openstack_networking_rbac_policy_v2" "racks" {
  object_type   = "network"
  object_id     = openstack_networking_network_v2.racks.id
  action        = "access_as_shared"
  target_tenant = "\${var.name}${pick("", "-2")}"
}

resource "openstack_networking_address_group_v2" "office" {
  name        = "\${var.name}${pick("", "-2")}"
  description = "${pick("Office", "")}"
  project_id  = var.project
  addresses   = ["192.0.2.0/24", "${pick("198.51.100.7/32", "2001:db8::/32")}"]
}
resource "openstack_networking_secgroup_v2" "office" {
  name = var.name
}
resource "openstack_networking_secgroup_rule_v2" "office" {
  security_group_id       = openstack_networking_secgroup_v2.office.id
  direction               = "ingress"
  ethertype               = "IPv4"
  remote_address_group_id = openstack_networking_address_group_v2.office.id
}

data "openstack_networking_network_v2" "public" {
  name = "public"
}
resource "openstack_networking_network_v2" "main" {
  name = var.name
}
resource "openstack_networking_subnet_v2" "main" {
  network_id = openstack_networking_network_v2.main.id
  cidr       = "10.0.0.0/24"
}
resource "openstack_networking_router_v2" "edge" {
  external_network_id    = data.openstack_networking_network_v2.public.id
  external_qos_policy_id = openstack_networking_qos_policy_v2.gold.id
}
resource "openstack_networking_router_interface_v2" "edge" {
  router_id = openstack_networking_router_v2.edge.id
  subnet_id = openstack_networking_subnet_v2.main.id
}
resource "openstack_networking_router_route_v2" "each" {
  count            = 2
  router_id        = openstack_networking_router_interface_v2.edge.router_id
  destination_cidr = "10.1.\${count.index}.0/24"
  next_hop         = "10.0.0.9"
}
resource "openstack_networking_subnet_route_v2" "each" {
  count            = ${pick(3, 2)}
  subnet_id        = openstack_networking_subnet_v2.main.id
  destination_cidr = "10.2.\${count.index}.0/24"
  next_hop         = "10.0.0.9"
}

resource "openstack_networking_network_v2" "tagged" {}
resource "openstack_networking_subnet_v2" "tagged" {
  network_id = openstack_networking_network_v2.tagged.id
  cidr       = "10.0.1.0/24"
}
resource "openstack_networking_router_v2" "inner" {}
resource "openstack_networking_router_interface_v2" "inner" {
  router_id = openstack_networking_router_v2.inner.id
  subnet_id = openstack_networking_subnet_v2.tagged.id
}
resource "openstack_networking_router_routes_v2" "inner" {
  router_id = openstack_networking_router_interface_v2.inner.router_id
  routes {
    destination_cidr = "10.3.0.0/24"
    next_hop         = "10.0.1.9"
  }
  routes {
    destination_cidr = "10.4.0.0/24"
    next_hop         = "10.0.1.${pick(9, 10)}"
  }
}

resource "openstack_networking_port_v2" "parent" {
  network_id = openstack_networking_subnet_v2.main.network_id
  lifecycle {
    ignore_changes = [security_group_ids]
  }
}
resource "openstack_networking_port_secgroup_associate_v2" "parent" {
  port_id            = openstack_networking_port_v2.parent.id
  security_group_ids = [openstack_networking_secgroup_v2.office.id]
  enforce            = ${pick(false, true)}
}
resource "openstack_networking_port_v2" "sub" {
  count      = ${pick(2, 1)}
  network_id = openstack_networking_subnet_v2.tagged.network_id
  lifecycle {
    create_before_destroy = true
  }
}
resource "openstack_networking_trunk_v2" "main" {
  port_id        = openstack_networking_port_v2.parent.id
  name           = "\${var.name}${pick("", "-2")}"
  description    = "${pick("Trunk", "")}"
  tenant_id      = var.project
  admin_state_up = ${pick(true, false)}
  tags           = ["${pick("a", "b")}"]
  dynamic "sub_port" {
    for_each = openstack_networking_port_v2.sub[*].id
    content {
      port_id           = sub_port.value
      segmentation_type = "vlan"
      segmentation_id   = ${pick(100, 200)} + sub_port.key
    }
  }
}

resource "openstack_networking_port_v2" "second" {
  network_id = openstack_networking_subnet_v2.main.network_id
}
resource "openstack_networking_floatingip_v2" "shared" {
  pool = "public"
}
resource "openstack_networking_portforwarding_v2" "ssh" {
  depends_on          = [openstack_networking_router_interface_v2.edge]
  floatingip_id       = openstack_networking_floatingip_v2.shared.id
  protocol            = "${pick("tcp", "udp")}"
  external_port       = ${pick(2222, 2223)}
  internal_port       = ${pick(22, 23)}
  internal_port_id    = openstack_networking_port_v2.${pick("parent", "second")}.id
  internal_ip_address = openstack_networking_port_v2.${pick("parent", "second")}.all_fixed_ips[0]
  description         = "${pick("SSH", "")}"
}
`;
}

const lookUps = `
data "openstack_networking_quota_v2" "other" {
  project_id = openstack_networking_quota_v2.other.project_id
}
data "openstack_networking_qos_policy_v2" "gold" {
  name        = openstack_networking_qos_policy_v2.gold.name
  description = "Gold"
  project_id  = var.name
  is_default  = true
  shared      = false
}
data "openstack_networking_qos_bandwidth_limit_rule_v2" "gold" {
  qos_policy_id  = openstack_networking_qos_bandwidth_limit_rule_v2.gold.qos_policy_id
  max_kbps       = 3000
  max_burst_kbps = 300
}
data "openstack_networking_qos_minimum_bandwidth_rule_v2" "gold" {
  qos_policy_id = openstack_networking_qos_minimum_bandwidth_rule_v2.gold.qos_policy_id
  min_kbps      = 1000
  direction     = "egress"
}
data "openstack_networking_qos_dscp_marking_rule_v2" "gold" {
  qos_policy_id = openstack_networking_qos_dscp_marking_rule_v2.gold.qos_policy_id
  dscp_mark     = 26
}
data "openstack_networking_addressscope_v2" "site" {
  name       = openstack_networking_addressscope_v2.site.name
  project_id = var.project
  ip_version = 4
  shared     = false
}
data "openstack_networking_subnetpool_v2" "site" {
  name              = openstack_networking_subnetpool_v2.site.name
  description       = "Site"
  project_id        = var.project
  address_scope_id  = openstack_networking_addressscope_v2.site.id
  ip_version        = 4
  min_prefixlen     = 20
  default_prefixlen = 24
  max_prefixlen     = 28
  default_quota     = 1024
  shared            = false
  is_default        = false
  tags              = ["a"]
}
data "openstack_networking_segment_v2" "rack" {
  segment_id       = openstack_networking_segment_v2.rack.id
  name             = var.name
  description      = "Rack"
  network_id       = openstack_networking_network_v2.racks.id
  network_type     = "vlan"
  physical_network = "physnet1"
  segmentation_id  = var.vlan
  revision_number  = openstack_networking_segment_v2.rack.revision_number
}
data "openstack_networking_subnet_v2" "rack" {
  network_id    = openstack_networking_subnet_v2.rack.network_id
  segment_id    = openstack_networking_segment_v2.rack.id
  subnetpool_id = openstack_networking_subnetpool_v2.site.id
}
data "openstack_networking_subnet_ids_v2" "rack" {
  network_id    = openstack_networking_subnet_v2.rack.network_id
  segment_id    = openstack_networking_segment_v2.rack.id
  subnetpool_id = openstack_networking_subnetpool_v2.site.id
}
data "openstack_networking_trunk_v2" "main" {
  trunk_id       = openstack_networking_trunk_v2.main.id
  port_id        = openstack_networking_port_v2.parent.id
  name           = var.name
  description    = "Trunk"
  project_id     = var.project
  admin_state_up = true
  status         = "DOWN"
  tags           = ["a"]
}
`;

// The incumbent cannot tag a QoS policy on the lab, so the first step has none.
const byTag = `
data "openstack_networking_qos_policy_v2" "tagged" {
  project_id = openstack_networking_qos_policy_v2.gold.project_id
  tags       = ["b"]
}
`;

const routesOf = (routes) => routes.map(({ destination, nexthop }) => `${destination} ${nexthop}`).sort();

export const networkParts: Case = {
  name: "QoS, pools, segments, routes, trunks and port forwarding",
  asAdmin: true,
  withoutDeletion: ["networking_quota_v2.other"],
  recordsOnImport: ["networking_port_secgroup_associate_v2.parent"],

  async setUp({ api, name, undo }) {
    undo(() => api.send("DELETE", `network/quotas/${name}`));
    return { project: api.projectId, vlan: String(randomInt(1, 4095)) };
  },

  steps: [
    {
      name: "creates, sending every argument, and looks up",
      hcl: hcl((first) => first) + lookUps,
      async check({ cloud, state, vars }) {
        const id = (address: string) => state(address).id;
        const { name, project } = vars;
        expect(await cloud("networking_quota_v2.other")).toMatchObject(limitsFrom(1));

        const qos_policy_id = id("networking_qos_policy_v2.gold");
        expect(await cloud("networking_qos_policy_v2.gold")).toMatchObject({
          name,
          description: "Gold",
          project_id: name,
          shared: false,
          is_default: true,
        });
        expect(await cloud("networking_qos_bandwidth_limit_rule_v2.gold")).toMatchObject({
          max_kbps: 3000,
          max_burst_kbps: 300,
          direction: "ingress",
        });
        expect(await cloud("networking_qos_minimum_bandwidth_rule_v2.gold")).toMatchObject({
          min_kbps: 1000,
          direction: "egress",
        });
        expect(await cloud("networking_qos_dscp_marking_rule_v2.gold")).toMatchObject({ dscp_mark: 26 });
        expect((await cloud("networking_router_v2.edge")).external_gateway_info).toMatchObject({ qos_policy_id });

        const scope = id("networking_addressscope_v2.site");
        expect(await cloud("networking_addressscope_v2.site")).toMatchObject({
          name,
          ip_version: 4,
          shared: false,
          project_id: project,
        });
        expect(await cloud("networking_subnetpool_v2.site")).toMatchObject({
          name,
          description: "Site",
          prefixes: ["10.64.0.0/16", "10.80.0.0/16"],
          min_prefixlen: "20",
          default_prefixlen: "24",
          max_prefixlen: "28",
          default_quota: 1024,
          address_scope_id: scope,
          shared: false,
          tags: ["a"],
        });
        expect(await cloud("networking_network_v2.racks")).toMatchObject({ qos_policy_id, ipv4_address_scope: scope });
        expect(await cloud("networking_segment_v2.rack")).toMatchObject({
          name,
          description: "Rack",
          network_type: "vlan",
          physical_network: "physnet1",
          segmentation_id: Number(vars.vlan),
        });
        expect(await cloud("networking_subnet_v2.rack")).toMatchObject({
          segment_id: id("networking_segment_v2.rack"),
          subnetpool_id: id("networking_subnetpool_v2.site"),
        });
        expect(await cloud("networking_rbac_policy_v2.racks")).toMatchObject({
          object_id: id("networking_network_v2.racks"),
          action: "access_as_shared",
          target_tenant: name,
        });

        const office = await cloud("networking_address_group_v2.office");
        expect(office).toMatchObject({ name, description: "Office", project_id: project });
        expect(office.addresses.sort()).toEqual(["192.0.2.0/24", "198.51.100.7/32"]);
        expect((await cloud("networking_secgroup_rule_v2.office")).remote_address_group_id).toBe(office.id);
        const { security_groups } = await cloud("networking_port_v2.parent");
        expect(security_groups).toHaveLength(2);
        expect(security_groups).toContain(id("networking_secgroup_v2.office"));

        expect(routesOf((await cloud("networking_router_v2.edge")).routes)).toEqual([
          "10.1.0.0/24 10.0.0.9",
          "10.1.1.0/24 10.0.0.9",
        ]);
        expect(routesOf((await cloud("networking_router_v2.inner")).routes)).toEqual([
          "10.3.0.0/24 10.0.1.9",
          "10.4.0.0/24 10.0.1.9",
        ]);
        expect((await cloud("networking_subnet_v2.main")).host_routes).toHaveLength(3);

        const subPorts = [0, 1].map((index) => ({
          port_id: id(`networking_port_v2.sub[${index}]`),
          segmentation_type: "vlan",
          segmentation_id: 100 + index,
        }));
        const sub_ports = expect.arrayContaining(subPorts);
        expect(await cloud("networking_trunk_v2.main")).toMatchObject({
          name,
          description: "Trunk",
          port_id: id("networking_port_v2.parent"),
          tags: ["a"],
          sub_ports,
        });
        expect(await cloud("networking_portforwarding_v2.ssh")).toMatchObject({
          protocol: "tcp",
          external_port: 2222,
          internal_port: 22,
          internal_port_id: id("networking_port_v2.parent"),
          description: "SSH",
        });

        const found = [
          "networking_quota_v2.other",
          "networking_qos_policy_v2.gold",
          "networking_qos_bandwidth_limit_rule_v2.gold",
          "networking_qos_minimum_bandwidth_rule_v2.gold",
          "networking_qos_dscp_marking_rule_v2.gold",
          "networking_addressscope_v2.site",
          "networking_subnetpool_v2.site",
          "networking_segment_v2.rack",
          "networking_subnet_v2.rack",
          "networking_trunk_v2.main",
        ];
        for (const address of found) expect(id(`data.${address}`), address).toBe(id(address));
        expect(state("data.networking_subnet_ids_v2.rack").ids).toEqual([id("networking_subnet_v2.rack")]);
        expect(state("data.networking_quota_v2.other")).toMatchObject(limitsFrom(1));
        expect(state("data.networking_qos_bandwidth_limit_rule_v2.gold").direction).toBe("ingress");
        expect(state("data.networking_subnetpool_v2.site").prefixes).toEqual(["10.64.0.0/16", "10.80.0.0/16"]);
        expect(state("data.networking_trunk_v2.main").sub_port).toEqual(sub_ports);
      },
    },
    {
      name: "changes and clears in place",
      hcl: hcl((_, second) => second) + byTag,
      plans: {
        "networking_subnet_route_v2.each[2]": "destroyed",
        "networking_port_v2.sub[1]": "destroyed",
        "networking_quota_v2.other": "updated",
        "networking_qos_policy_v2.gold": "updated",
        "networking_qos_bandwidth_limit_rule_v2.gold": "updated",
        "networking_qos_minimum_bandwidth_rule_v2.gold": "updated",
        "networking_qos_dscp_marking_rule_v2.gold": "updated",
        "networking_addressscope_v2.site": "updated",
        "networking_subnetpool_v2.site": "updated",
        "networking_segment_v2.rack": "updated",
        "networking_rbac_policy_v2.racks": "updated",
        "networking_address_group_v2.office": "updated",
        "networking_router_routes_v2.inner": "updated",
        "networking_port_secgroup_associate_v2.parent": "updated",
        "networking_trunk_v2.main": "updated",
        "networking_portforwarding_v2.ssh": "updated",
      },
      async check({ cloud, state, vars }) {
        const id = (address: string) => state(address).id;
        const name = `${vars.name}-2`;
        expect(await cloud("networking_quota_v2.other")).toMatchObject(limitsFrom(0));
        expect(id("data.networking_qos_policy_v2.tagged")).toBe(id("networking_qos_policy_v2.gold"));
        expect(await cloud("networking_qos_policy_v2.gold")).toMatchObject({
          name,
          description: "",
          shared: true,
          is_default: false,
          tags: ["b"],
        });
        expect(await cloud("networking_qos_bandwidth_limit_rule_v2.gold")).toMatchObject({
          max_kbps: 500,
          max_burst_kbps: 0,
          direction: "egress",
        });
        expect((await cloud("networking_qos_minimum_bandwidth_rule_v2.gold")).min_kbps).toBe(100);
        expect((await cloud("networking_qos_dscp_marking_rule_v2.gold")).dscp_mark).toBe(0);
        expect(await cloud("networking_addressscope_v2.site")).toMatchObject({ name, shared: true });
        expect(await cloud("networking_subnetpool_v2.site")).toMatchObject({
          name,
          description: "",
          prefixes: ["10.64.0.0/17", "10.96.0.0/16"],
          min_prefixlen: "21",
          default_prefixlen: "25",
          max_prefixlen: "29",
          default_quota: 0,
          address_scope_id: null,
          tags: ["b"],
        });
        expect(await cloud("networking_segment_v2.rack")).toMatchObject({ name: "", description: "" });
        expect((await cloud("networking_rbac_policy_v2.racks")).target_tenant).toBe(name);
        expect((await cloud("networking_address_group_v2.office")).addresses.sort()).toEqual([
          "192.0.2.0/24",
          "2001:db8::/32",
        ]);
        expect((await cloud("networking_port_v2.parent")).security_groups).toEqual([
          id("networking_secgroup_v2.office"),
        ]);
        expect(routesOf((await cloud("networking_router_v2.inner")).routes)).toEqual([
          "10.3.0.0/24 10.0.1.9",
          "10.4.0.0/24 10.0.1.10",
        ]);
        expect(routesOf((await cloud("networking_subnet_v2.main")).host_routes)).toEqual([
          "10.2.0.0/24 10.0.0.9",
          "10.2.1.0/24 10.0.0.9",
        ]);
        expect(await cloud("networking_trunk_v2.main")).toMatchObject({
          name,
          description: "",
          admin_state_up: false,
          tags: ["b"],
          sub_ports: [{ segmentation_id: 200 }],
        });
        expect(await cloud("networking_portforwarding_v2.ssh")).toMatchObject({
          protocol: "udp",
          external_port: 2223,
          internal_port: 23,
          internal_port_id: id("networking_port_v2.second"),
          description: "",
        });
      },
    },
  ],
};
