import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const shared = `
data "openstack_networking_network_v2" "public" {
  name     = "public"
  external = true
}
resource "openstack_networking_router_interface_v2" "v4" {
  router_id = openstack_networking_router_v2.main.id
  subnet_id = openstack_networking_subnet_v2.v4.id
}
resource "openstack_networking_subnet_v2" "v6" {
  network_id        = openstack_networking_network_v2.main.id
  cidr              = "fd00:1::/64"
  ip_version        = 6
  ipv6_address_mode = "dhcpv6-stateful"
  ipv6_ra_mode      = "dhcpv6-stateful"
}
resource "openstack_networking_secgroup_v2" "bare" {
  name                 = "\${var.name}-bare"
  delete_default_rules = true
  stateful             = true
}
resource "openstack_networking_secgroup_rule_v2" "peers" {
  security_group_id = openstack_networking_secgroup_v2.web.id
  direction         = "ingress"
  ethertype         = "IPv6"
  protocol          = "udp"
  remote_group_id   = openstack_networking_secgroup_v2.bare.id
}
resource "openstack_networking_floatingip_v2" "spare" {
  pool = "public"
}
`;

const first = `${shared}
resource "openstack_networking_network_v2" "main" {
  name                  = var.name
  description           = "first"
  admin_state_up        = true
  mtu                   = 1400
  port_security_enabled = true
  dns_domain            = "one.example."
  tags                  = ["a", "b"]
}
resource "openstack_networking_subnet_v2" "v4" {
  name            = var.name
  description     = "first"
  network_id      = openstack_networking_network_v2.main.id
  cidr            = "10.1.0.0/24"
  gateway_ip      = "10.1.0.254"
  dns_nameservers = ["192.0.2.2", "192.0.2.1"]
  tags            = ["a"]
  allocation_pool {
    start = "10.1.0.100"
    end   = "10.1.0.150"
  }
  allocation_pool {
    start = "10.1.0.10"
    end   = "10.1.0.50"
  }
}
resource "openstack_networking_subnet_v2" "isolated" {
  network_id    = openstack_networking_network_v2.main.id
  cidr          = "10.2.0.0/24"
  no_gateway    = true
  enable_dhcp   = false
  service_types = ["compute:nova"]
}
resource "openstack_networking_router_v2" "main" {
  name                = var.name
  description         = "first"
  admin_state_up      = true
  external_network_id = data.openstack_networking_network_v2.public.id
  tags                = ["a"]
  vendor_options {
    set_router_gateway_after_create = true
  }
}
resource "openstack_networking_secgroup_v2" "web" {
  name        = var.name
  description = "first"
  tags        = ["a"]
}
resource "openstack_networking_secgroup_rule_v2" "ssh" {
  security_group_id = openstack_networking_secgroup_v2.web.id
  description       = "ssh"
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 22
  port_range_max    = 22
  remote_ip_prefix  = "192.0.2.0/24"
}
resource "openstack_networking_port_v2" "web" {
  name               = var.name
  description        = "first"
  network_id         = openstack_networking_network_v2.main.id
  mac_address        = "fa:16:3e:00:00:01"
  dns_name           = "web"
  security_group_ids = [openstack_networking_secgroup_v2.web.id]
  tags               = ["a"]
  fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.v4.id
    ip_address = "10.1.0.20"
  }
  fixed_ip {
    subnet_id = openstack_networking_subnet_v2.v6.id
  }
  allowed_address_pairs {
    ip_address = "10.1.0.200"
  }
  allowed_address_pairs {
    ip_address  = "10.9.0.0/24"
    mac_address = "fa:16:3e:00:00:02"
  }
  extra_dhcp_option {
    name  = "bootfile-name"
    value = "pxelinux.0"
  }
  extra_dhcp_option {
    name       = "dns-server"
    value      = "fd00::53"
    ip_version = 6
  }
}
resource "openstack_networking_port_v2" "other" {
  network_id         = openstack_networking_network_v2.main.id
  no_security_groups = true
  device_owner       = "test:first"
  device_id          = "first"
  fixed_ip {
    subnet_id = openstack_networking_subnet_v2.v4.id
  }
  binding {
    vnic_type = "normal"
  }
}
resource "openstack_networking_port_v2" "bare" {
  # Even for a port without addresses, Neutron wants a subnet that serves its device owner.
  network_id            = openstack_networking_subnet_v2.v4.network_id
  no_fixed_ip           = true
  port_security_enabled = false
  admin_state_up        = false
}
resource "openstack_networking_floatingip_v2" "web" {
  pool        = data.openstack_networking_network_v2.public.name
  description = "first"
  port_id     = openstack_networking_port_v2.web.id
  fixed_ip    = "10.1.0.20"
  tags        = ["a"]
  depends_on  = [openstack_networking_router_interface_v2.v4]
}
resource "openstack_networking_floatingip_associate_v2" "spare" {
  floating_ip = openstack_networking_floatingip_v2.spare.address
  port_id     = openstack_networking_port_v2.other.id
  depends_on  = [openstack_networking_router_interface_v2.v4]
}
`;

const second = `${shared}
resource "openstack_networking_network_v2" "main" {
  name       = "\${var.name}-2"
  mtu        = 1300
  dns_domain = "two.example."
  tags       = ["b", "c"]
}
resource "openstack_networking_subnet_v2" "v4" {
  network_id      = openstack_networking_network_v2.main.id
  cidr            = "10.1.0.0/24"
  gateway_ip      = "10.1.0.254"
  dns_nameservers = ["192.0.2.1", "192.0.2.2"]
  allocation_pool {
    start = "10.1.0.10"
    end   = "10.1.0.199"
  }
}
resource "openstack_networking_subnet_v2" "isolated" {
  network_id    = openstack_networking_network_v2.main.id
  cidr          = "10.2.0.0/24"
  service_types = []
  allocation_pool {
    start = "10.2.0.2"
    end   = "10.2.0.9"
  }
}
resource "openstack_networking_router_v2" "main" {
  name                = "\${var.name}-2"
  external_network_id = data.openstack_networking_network_v2.public.id
}
resource "openstack_networking_secgroup_v2" "web" {
  name        = "\${var.name}-2"
  description = "second"
}
resource "openstack_networking_secgroup_rule_v2" "ssh" {
  security_group_id = openstack_networking_secgroup_v2.web.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "6"
  port_range_min    = 1
  port_range_max    = 65535
  remote_ip_prefix  = "192.0.2.7"
}
resource "openstack_networking_port_v2" "web" {
  name               = "\${var.name}-2"
  network_id         = openstack_networking_network_v2.main.id
  mac_address        = "FA:16:3E:00:00:01"
  dns_name           = "www"
  security_group_ids = [openstack_networking_secgroup_v2.bare.id]
  fixed_ip {
    subnet_id = openstack_networking_subnet_v2.v6.id
  }
  fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.v4.id
    ip_address = "10.1.0.20"
  }
  fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.v4.id
    ip_address = "10.1.0.221"
  }
  extra_dhcp_option {
    name  = "bootfile-name"
    value = "ipxe.efi"
  }
}
resource "openstack_networking_port_v2" "other" {
  network_id         = openstack_networking_network_v2.main.id
  security_group_ids = [openstack_networking_secgroup_v2.web.id]
  device_owner       = "test:second"
  device_id          = "second"
  fixed_ip {
    subnet_id = openstack_networking_subnet_v2.v4.id
  }
}
resource "openstack_networking_port_v2" "bare" {
  network_id            = openstack_networking_subnet_v2.v4.network_id
  port_security_enabled = false
  admin_state_up        = true
  fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.v4.id
    ip_address = "10.1.0.230"
  }
}
resource "openstack_networking_floatingip_v2" "web" {
  pool       = data.openstack_networking_network_v2.public.id
  port_id    = openstack_networking_port_v2.web.id
  fixed_ip   = "10.1.0.221"
  depends_on = [openstack_networking_router_interface_v2.v4]
}
resource "openstack_networking_floatingip_associate_v2" "spare" {
  floating_ip = openstack_networking_floatingip_v2.spare.address
  port_id     = openstack_networking_port_v2.bare.id
  depends_on  = [openstack_networking_router_interface_v2.v4]
}
`;

const lookups = `
data "openstack_networking_network_v2" "main" {
  name                 = openstack_networking_network_v2.main.name
  matching_subnet_cidr = openstack_networking_subnet_v2.v4.cidr
  tags                 = ["a", "b"]
}
data "openstack_networking_subnet_v2" "v4" {
  network_id   = openstack_networking_subnet_v2.v4.network_id
  ip_version   = 4
  dhcp_enabled = true
  depends_on   = [openstack_networking_subnet_v2.isolated]
}
data "openstack_networking_subnet_ids_v2" "v4" {
  network_id     = openstack_networking_subnet_v2.v4.network_id
  ip_version     = 4
  sort_key       = "cidr"
  sort_direction = "desc"
  depends_on     = [openstack_networking_subnet_v2.isolated]
}
data "openstack_networking_subnet_ids_v2" "named" {
  network_id = openstack_networking_subnet_v2.v4.network_id
  name_regex = "(?i)^CASE-[[:xdigit:]]+$"
}
data "openstack_networking_port_v2" "web" {
  network_id = openstack_networking_port_v2.web.network_id
  fixed_ip   = "10.1.0.20"
}
data "openstack_networking_port_ids_v2" "web" {
  network_id         = openstack_networking_port_v2.web.network_id
  security_group_ids = [openstack_networking_secgroup_v2.web.id]
}
data "openstack_networking_router_v2" "main" {
  router_id = openstack_networking_router_v2.main.id
}
data "openstack_networking_secgroup_v2" "web" {
  name = openstack_networking_secgroup_v2.web.name
}
data "openstack_networking_floatingip_v2" "web" {
  pool    = data.openstack_networking_network_v2.public.id
  address = openstack_networking_floatingip_v2.web.address
}
`;

const addressesOf = (port) => port.fixed_ips.map((ip) => ip.ip_address).sort();

export const networking: Case = {
  name: "networking",
  recordsOnImport: ["networking_secgroup_v2.bare"],
  steps: [
    {
      name: "creates, sending every argument, and finds it all again",
      hcl: first + lookups,
      async check({ cloud, state, vars }) {
        const network = await cloud("networking_network_v2.main");
        expect(network).toMatchObject({ name: vars.name, description: "first", mtu: 1400, dns_domain: "one.example." });
        expect(network.tags.sort()).toEqual(["a", "b"]);

        const v4 = await cloud("networking_subnet_v2.v4");
        expect(v4).toMatchObject({
          gateway_ip: "10.1.0.254",
          dns_nameservers: ["192.0.2.2", "192.0.2.1"],
          tags: ["a"],
        });
        expect(v4.allocation_pools.map(({ start }) => start).sort()).toEqual(["10.1.0.10", "10.1.0.100"]);
        expect(await cloud("networking_subnet_v2.v6")).toMatchObject({
          ipv6_address_mode: "dhcpv6-stateful",
          ipv6_ra_mode: "dhcpv6-stateful",
        });
        const isolated = await cloud("networking_subnet_v2.isolated");
        expect(isolated).toMatchObject({ gateway_ip: null, enable_dhcp: false, service_types: ["compute:nova"] });

        const router = await cloud("networking_router_v2.main");
        expect(router.external_gateway_info.network_id).toBe(state("data.networking_network_v2.public").id);
        expect(state("networking_router_v2.main").external_fixed_ip).toEqual(
          router.external_gateway_info.external_fixed_ips,
        );
        expect(await cloud("networking_router_interface_v2.v4")).toMatchObject({
          device_id: router.id,
          fixed_ips: [{ ip_address: "10.1.0.254" }],
        });

        const bare = await cloud("networking_secgroup_v2.bare");
        expect(bare.security_group_rules).toEqual([]);
        expect(await cloud("networking_secgroup_rule_v2.ssh")).toMatchObject({
          description: "ssh",
          protocol: "tcp",
          port_range_min: 22,
          port_range_max: 22,
          remote_ip_prefix: "192.0.2.0/24",
        });
        expect(await cloud("networking_secgroup_rule_v2.peers")).toMatchObject({
          ethertype: "IPv6",
          remote_group_id: bare.id,
        });

        const web = await cloud("networking_port_v2.web");
        expect(web).toMatchObject({
          mac_address: "fa:16:3e:00:00:01",
          dns_name: "web",
          security_groups: [state("networking_secgroup_v2.web").id],
        });
        expect(addressesOf(web)).toEqual(["10.1.0.20", expect.stringMatching(/^fd00:1:/)]);
        expect(state("networking_port_v2.web").all_fixed_ips.sort()).toEqual(addressesOf(web));
        expect(web.allowed_address_pairs).toContainEqual(
          expect.objectContaining({ ip_address: "10.9.0.0/24", mac_address: "fa:16:3e:00:00:02" }),
        );
        expect(web.extra_dhcp_opts).toContainEqual({ opt_name: "dns-server", opt_value: "fd00::53", ip_version: 6 });
        const other = await cloud("networking_port_v2.other");
        expect(other).toMatchObject({ security_groups: [], device_owner: "test:first", device_id: "first" });
        expect(await cloud("networking_port_v2.bare")).toMatchObject({
          fixed_ips: [],
          port_security_enabled: false,
          admin_state_up: false,
        });

        const floating = await cloud("networking_floatingip_v2.web");
        expect(floating).toMatchObject({
          port_id: web.id,
          fixed_ip_address: "10.1.0.20",
          description: "first",
          tags: ["a"],
        });
        expect(await cloud("networking_floatingip_v2.spare")).toMatchObject({ port_id: other.id });

        expect(state("data.networking_network_v2.main")).toMatchObject({
          id: network.id,
          mtu: 1400,
          shared: "false",
          admin_state_up: "true",
        });
        expect(state("data.networking_subnet_v2.v4")).toMatchObject({
          id: v4.id,
          subnet_id: v4.id,
          cidr: "10.1.0.0/24",
          enable_dhcp: true,
        });
        expect(state("data.networking_subnet_ids_v2.v4").ids).toEqual([isolated.id, v4.id]);
        expect(state("data.networking_subnet_ids_v2.named").ids).toEqual([v4.id]);
        expect(state("data.networking_port_v2.web")).toMatchObject({
          id: web.id,
          mac_address: web.mac_address,
          binding: [{ vnic_type: "normal" }],
        });
        expect(state("data.networking_port_ids_v2.web").ids).toEqual([web.id]);
        expect(state("data.networking_router_v2.main")).toMatchObject({
          name: vars.name,
          external_network_id: router.external_gateway_info.network_id,
        });
        expect(state("data.networking_secgroup_v2.web")).toMatchObject({ id: web.security_groups[0], all_tags: ["a"] });
        expect(state("data.networking_floatingip_v2.web")).toMatchObject({ id: floating.id, port_id: web.id });
      },
    },
    {
      name: "undoes drift, and leaves the tags and groups of others",
      hcl: first,
      async behind({ api, state }) {
        const network = `network/networks/${state("networking_network_v2.main").id}`;
        await api.put(network, { network: { description: "edited" } });
        await api.put(`${network}/tags`, { tags: ["a", "theirs"] });
        const groups = [state("networking_secgroup_v2.web").id, state("networking_secgroup_v2.bare").id];
        await api.put(`network/ports/${state("networking_port_v2.web").id}`, { port: { security_groups: groups } });
      },
      plans: { "networking_network_v2.main": "updated" },
      async check({ cloud }) {
        const network = await cloud("networking_network_v2.main");
        expect(network.description).toBe("first");
        expect(network.tags.sort()).toEqual(["a", "b", "theirs"]);
        expect((await cloud("networking_port_v2.web")).security_groups).toHaveLength(2);
      },
    },
    {
      name: "updates in place, and replaces only a rule",
      hcl: second,
      plans: {
        "networking_network_v2.main": "updated",
        "networking_subnet_v2.v4": "updated",
        "networking_subnet_v2.isolated": "updated",
        "networking_router_v2.main": "updated",
        "networking_secgroup_v2.web": "updated",
        "networking_secgroup_rule_v2.ssh": "replaced",
        "networking_port_v2.web": "updated",
        "networking_port_v2.other": "updated",
        "networking_port_v2.bare": "updated",
        "networking_floatingip_v2.web": "updated",
        "networking_floatingip_associate_v2.spare": "updated",
      },
      async check({ cloud, state, was, vars }) {
        const name = `${vars.name}-2`;
        const network = await cloud("networking_network_v2.main");
        expect(network).toMatchObject({ name, description: "", mtu: 1300, dns_domain: "two.example." });
        expect(network.tags.sort()).toEqual(["b", "c", "theirs"]);
        expect(await cloud("networking_subnet_v2.v4")).toMatchObject({
          name: "",
          tags: [],
          dns_nameservers: ["192.0.2.1", "192.0.2.2"],
          allocation_pools: [{ start: "10.1.0.10", end: "10.1.0.199" }],
        });
        expect(await cloud("networking_subnet_v2.isolated")).toMatchObject({
          gateway_ip: "10.2.0.1",
          enable_dhcp: true,
          service_types: [],
        });
        expect(await cloud("networking_router_v2.main")).toMatchObject({ name, description: "", tags: [] });
        expect(await cloud("networking_secgroup_v2.web")).toMatchObject({ name, description: "second" });

        const web = await cloud("networking_port_v2.web");
        expect(addressesOf(web)).toEqual([...was("networking_port_v2.web").all_fixed_ips, "10.1.0.221"].sort());
        expect(web).toMatchObject({
          dns_name: "www",
          security_groups: [state("networking_secgroup_v2.bare").id],
          allowed_address_pairs: [],
          extra_dhcp_opts: [{ opt_name: "bootfile-name", opt_value: "ipxe.efi" }],
        });
        expect(await cloud("networking_port_v2.other")).toMatchObject({
          device_id: "second",
          security_groups: [state("networking_secgroup_v2.web").id],
        });
        expect(await cloud("networking_floatingip_v2.web")).toMatchObject({
          fixed_ip_address: "10.1.0.221",
          description: "",
        });
        expect(await cloud("networking_floatingip_v2.spare")).toMatchObject({ fixed_ip_address: "10.1.0.230" });
      },
    },
    {
      // An import manages all the tags that it finds, so this also prepares for it.
      name: "plans nothing when another's tag goes",
      behind: ({ api, state }) =>
        api.call("DELETE", `network/networks/${state("networking_network_v2.main").id}/tags/theirs`),
    },
  ],
};
