import { randomInt } from "node:crypto";
import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const shared = `
resource "openstack_networking_subnet_v2" "outside" {
  network_id  = openstack_networking_network_v2.outside.id
  cidr        = "203.0.113.0/24"
  enable_dhcp = false
}
resource "openstack_networking_network_v2" "inside" {
  name             = "\${var.name}-inside"
  tenant_id        = var.project
  transparent_vlan = false
  value_specs      = { port_security_enabled = "false" }
  segments {
    network_type    = "vxlan"
    segmentation_id = var.tunnel
  }
}
resource "openstack_networking_subnet_v2" "pooled" {
  network_id    = openstack_networking_network_v2.inside.id
  tenant_id     = var.project
  subnetpool_id = var.pool
  prefix_length = 26
}
resource "openstack_networking_port_v2" "gateway" {
  network_id = openstack_networking_network_v2.inside.id
  tenant_id  = var.project
  fixed_ip {
    subnet_id = openstack_networking_subnet_v2.pooled.id
  }
}
resource "openstack_networking_router_interface_v2" "by_port" {
  router_id     = openstack_networking_router_v2.main.id
  port_id       = openstack_networking_port_v2.gateway.id
  force_destroy = true
}
resource "openstack_networking_secgroup_v2" "stateless" {
  name      = var.name
  tenant_id = var.project
  stateful  = false
}
resource "openstack_networking_secgroup_rule_v2" "listed" {
  security_group_id       = openstack_networking_secgroup_v2.stateless.id
  tenant_id               = var.project
  direction               = "ingress"
  ethertype               = "IPv4"
  remote_address_group_id = var.address_group
}
resource "openstack_networking_floatingip_v2" "chosen" {
  pool       = openstack_networking_network_v2.outside.name
  tenant_id  = var.project
  subnet_id  = openstack_networking_subnet_v2.outside.id
  address    = "203.0.113.77"
}
`;

function hcl({ outside, router, host }) {
  return `${shared}
resource "openstack_networking_network_v2" "outside" {
  external      = true
  qos_policy_id = var.qos
  ${outside}
  segments {
    network_type     = "flat"
    physical_network = var.name
  }
}
resource "openstack_networking_router_v2" "main" {
  name                = var.name
  tenant_id           = var.project
  external_network_id = openstack_networking_network_v2.outside.id
  ${router}
}
resource "openstack_networking_port_v2" "bound" {
  network_id    = openstack_networking_subnet_v2.outside.network_id
  qos_policy_id = var.qos
  no_fixed_ip   = true
  binding {
    host_id = "${host}"
  }
}
`;
}

const gateway = (address: string) => `external_fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.outside.id
    ip_address = "${address}"
  }`;

export const networkingAsAdmin: Case = {
  name: "networking, as the administrator",
  asAdmin: true,
  recordsOnImport: [
    "networking_network_v2.inside",
    "networking_subnet_v2.pooled",
    "networking_router_interface_v2.by_port",
    "networking_floatingip_v2.chosen",
  ],

  async setUp({ api, name, undo }) {
    async function make(collection: string, key: string, fields: object) {
      const { id } = await api.post(`network/${collection}`, { [key]: { name, ...fields } });
      undo(() => api.remove(`network/${collection}/${id}`));
      return id;
    }
    return {
      project: api.projectId,
      tunnel: String(randomInt(10_000, 10_000_000)),
      qos: await make("qos/policies", "policy", {}),
      pool: await make("subnetpools", "subnetpool", { prefixes: ["10.64.0.0/16"] }),
      address_group: await make("address-groups", "address_group", { addresses: ["192.0.2.0/24"] }),
    };
  },

  steps: [
    {
      name: "creates, sending every argument",
      hcl: hcl({
        outside: "name = var.name",
        router: `enable_snat = false\n  ${gateway("203.0.113.5")}`,
        host: "compute1",
      }),
      async check({ cloud, state, vars }) {
        expect(await cloud("networking_network_v2.outside")).toMatchObject({
          "router:external": true,
          "provider:network_type": "flat",
          "provider:physical_network": vars.name,
          qos_policy_id: vars.qos,
        });
        const inside = await cloud("networking_network_v2.inside");
        expect(inside.port_security_enabled).toBe(false);
        expect(inside["provider:segmentation_id"]).toBe(Number(vars.tunnel));
        expect(await cloud("networking_subnet_v2.pooled")).toMatchObject({
          subnetpool_id: vars.pool,
          cidr: "10.64.0.0/26",
        });
        expect((await cloud("networking_router_v2.main")).external_gateway_info).toMatchObject({
          enable_snat: false,
          external_fixed_ips: [{ ip_address: "203.0.113.5" }],
        });
        expect((await cloud("networking_port_v2.gateway")).device_id).toBe(state("networking_router_v2.main").id);
        expect(await cloud("networking_port_v2.bound")).toMatchObject({
          "binding:host_id": "compute1",
          qos_policy_id: vars.qos,
        });
        expect((await cloud("networking_secgroup_v2.stateless")).stateful).toBe(false);
        expect((await cloud("networking_secgroup_rule_v2.listed")).remote_address_group_id).toBe(vars.address_group);
        expect(await cloud("networking_floatingip_v2.chosen")).toMatchObject({
          floating_ip_address: "203.0.113.77",
        });
      },
    },
    {
      name: "keeps a floating IP whose pool was renamed elsewhere, and updates the rest in place",
      behind: ({ api, state, vars }) =>
        api.put(`network/networks/${state("networking_network_v2.outside").id}`, {
          network: { name: `${vars.name}-2` },
        }),
      hcl: hcl({
        outside: `name = "\${var.name}-2"\n  admin_state_up = false`,
        router: `enable_snat = true\n  ${gateway("203.0.113.6")}`,
        host: "compute2",
      }),
      plans: {
        "networking_network_v2.outside": "updated",
        "networking_router_v2.main": "updated",
        "networking_port_v2.bound": "updated",
      },
      async check({ cloud }) {
        expect((await cloud("networking_network_v2.outside")).admin_state_up).toBe(false);
        expect((await cloud("networking_router_v2.main")).external_gateway_info).toMatchObject({
          enable_snat: true,
          external_fixed_ips: [{ ip_address: "203.0.113.6" }],
        });
        expect((await cloud("networking_port_v2.bound"))["binding:host_id"]).toBe("compute2");
      },
    },
  ],
};
