import { expect } from "vitest";
import type { Case } from "../../support/case.ts";

const ip = (value: string) => `{ value = "${value}" }`;

/** `n` goes into every argument that can change in place. */
const resources = (n: number) => `
data "nutanix_subnet" "primary" {
  subnet_name = "primary"
}
data "nutanix_subnet" "external" {
  subnet_name = "external"
  additional_filter {
    name   = "cluster_uuid"
    values = [data.nutanix_subnet.primary.cluster_uuid]
  }
}

resource "nutanix_subnet_v2" "uplink" {
  name              = "uplink-${n}"
  description       = "Uplink ${n}"
  subnet_type       = "VLAN"
  cluster_reference = data.nutanix_subnet.primary.cluster_uuid
  network_id        = 20${n}
  is_external       = true
  ip_config {
    ipv4 {
      ip_subnet {
        ip ${ip("203.0.113.0")}
        prefix_length = 24
      }
      default_gateway_ip ${ip("203.0.113.1")}
      pool_list {
        start_ip ${ip("203.0.113.10")}
        end_ip ${ip(`203.0.113.9${n}`)}
      }
    }
  }
  reserved_ip_addresses ${ip(`203.0.113.8${n}`)}
}

resource "nutanix_vpc_v2" "app" {
  name        = "app-${n}"
  description = "App ${n}"
  external_subnets {
    subnet_reference = nutanix_subnet_v2.uplink.id
  }
  common_dhcp_options {
    domain_name_servers {
      ipv4 ${ip(`192.0.2.5${n}`)}
    }
  }
  externally_routable_prefixes {
    ipv4 {
      ip ${ip(`172.2${n}.0.0`)}
      prefix_length = 16
    }
    ipv4 {
      ip ${ip("172.16.0.0")}
      prefix_length = 16
    }
  }
}

resource "nutanix_vpc" "old" {
  name                           = "old-${n}"
  external_subnet_reference_uuid = [data.nutanix_subnet.external.id]
  common_domain_name_server_ip_list {
    ip = "192.0.2.5${n}"
  }
  externally_routable_prefix_list {
    ip            = "172.3${n - 1}.0.0"
    prefix_length = 16
  }
}

resource "nutanix_subnet" "overlay" {
  name                         = "overlay-${n}"
  description                  = "Overlay ${n}"
  subnet_type                  = "OVERLAY"
  vpc_reference_uuid           = nutanix_vpc_v2.app.id
  subnet_ip                    = "10.1.0.0"
  prefix_length                = 24
  default_gateway_ip           = "10.1.0.${n}"
  ip_config_pool_list_ranges   = ["10.1.0.10 10.1.0.9${n}"]
  dhcp_domain_name_server_list = ["192.0.2.5${n}"]
  dhcp_domain_search_list      = ["v${n}.test"]
  dhcp_options                 = { domain_name = "v${n}.test" }
}

resource "nutanix_floating_ip_v2" "web" {
  name                      = "web-${n}"
  description               = "Web ${n}"
  external_subnet_reference = nutanix_subnet_v2.uplink.id
  association {
    private_ip_association {
      vpc_reference = nutanix_vpc_v2.app.id
      private_ip {
        ipv4 ${ip(`10.1.0.2${n}`)}
      }
    }
  }
}

resource "nutanix_floating_ip" "old" {
  external_subnet_reference_uuid = data.nutanix_subnet.external.id
  vpc_reference_uuid             = nutanix_vpc.old.id
  private_ip                     = "10.2.0.2${n}"
}
`;

const lookups = `
data "nutanix_subnet_v2" "it" { ext_id = nutanix_subnet.overlay.id }
data "nutanix_subnets" "it" {
  metadata { filter = "name==overlay-2" }
}
data "nutanix_subnets_v2" "it" {
  filter = "name eq 'overlay-2'"
  expand = "vpc"
}
data "nutanix_vpc" "it" { vpc_uuid = nutanix_vpc_v2.app.id }
data "nutanix_vpc_v2" "it" { ext_id = nutanix_vpc.old.id }
data "nutanix_vpcs" "it" {}
data "nutanix_vpcs_v2" "it" { order_by = "name desc" }
data "nutanix_floating_ip" "it" { floating_ip_uuid = nutanix_floating_ip_v2.web.id }
data "nutanix_floating_ip_v2" "it" { ext_id = nutanix_floating_ip.old.id }
data "nutanix_floating_ips" "it" {}
data "nutanix_floating_ips_v2" "it" {
  filter = "name eq 'web-2'"
  expand = "externalSubnet"
}
`;

const checkCloud = (n: number) =>
  async function check({ cloud, state }) {
    expect(await cloud("subnet_v2.uplink")).toMatchObject({
      name: `uplink-${n}`,
      description: `Uplink ${n}`,
      networkId: 200 + n,
      isExternal: true,
      ipConfig: [{ ipv4: { poolList: [{ endIp: { value: `203.0.113.9${n}` } }] } }],
      reservedIpAddresses: [{ ipv4: { value: `203.0.113.8${n}` } }],
    });
    expect(await cloud("vpc_v2.app")).toMatchObject({
      name: `app-${n}`,
      externalSubnets: [{ externalIps: [{ ipv4: { value: "203.0.113.10" } }] }],
      commonDhcpOptions: { domainNameServers: [{ ipv4: { value: `192.0.2.5${n}` } }] },
      externallyRoutablePrefixes: [`172.2${n}.0.0`, "172.16.0.0"].map((value) => ({ ipv4: { ip: { value } } })),
    });
    expect((await cloud("vpc.old")).status).toMatchObject({
      name: `old-${n}`,
      resources: {
        common_domain_name_server_ip_list: [{ ip: `192.0.2.5${n}` }],
        externally_routable_prefix_list: [{ ip: `172.3${n - 1}.0.0`, prefix_length: 16 }],
      },
    });
    expect((await cloud("subnet.overlay")).status).toMatchObject({
      name: `overlay-${n}`,
      description: `Overlay ${n}`,
      resources: {
        vpc_reference: { uuid: state("vpc_v2.app").id },
        ip_config: {
          default_gateway_ip: `10.1.0.${n}`,
          pool_list: [{ range: `10.1.0.10 10.1.0.9${n}` }],
          dhcp_options: {
            domain_name: `v${n}.test`,
            domain_search_list: [`v${n}.test`],
            domain_name_server_list: [`192.0.2.5${n}`],
          },
        },
      },
    });
    const address = "203.0.113.11";
    expect(await cloud("floating_ip_v2.web")).toMatchObject({ floatingIpValue: address, privateIp: `10.1.0.2${n}` });
    expect(state("floating_ip_v2.web")).toMatchObject({ floating_ip_value: address, private_ip: `10.1.0.2${n}` });
    expect((await cloud("floating_ip.old")).status.resources.private_ip).toBe(`10.2.0.2${n}`);
  };

const ALL = ["subnet_v2.uplink", "vpc_v2.app", "vpc.old", "subnet.overlay", "floating_ip_v2.web", "floating_ip.old"];

export const networking: Case = {
  name: "Nutanix networking",
  steps: [
    { name: "creates", hcl: resources(1), check: checkCloud(1) },
    {
      name: "changes everything in place",
      hcl: resources(2),
      plans: Object.fromEntries(ALL.map((address) => [address, "updated"])),
      check: checkCloud(2),
    },
    {
      name: "finds what one generation made through the other",
      hcl: resources(2) + lookups,
      async check({ state }) {
        const found = (type: string) => state(`data.${type}.it`);
        expect(found("subnet_v2")).toMatchObject({ ip_prefix: "10.1.0.0/24", ip_usage: [{ num_free_ips: 83 }] });
        expect(found("subnets").entities).toMatchObject([{ subnet_ip: "10.1.0.0", vlan_id: 0 }]);
        expect(found("subnets_v2").subnets).toMatchObject([
          { vpc: [{ name: "app-2", externally_routable_prefixes: [{ ipv4: [{}, {}] }] }] },
        ]);
        expect(found("vpc").status[0].resources[0].external_subnet_list[0].external_ip_list).toEqual(["203.0.113.10"]);
        expect(found("vpc_v2").name).toBe("old-2");
        expect(found("vpcs").metadata).toMatchObject([{ total_matches: 2 }]);
        expect(found("vpcs_v2").vpcs.map(({ name }) => name)).toEqual(["old-2", "app-2"]);
        expect(found("floating_ip").status[0].resources[0].floating_ip).toBe("203.0.113.11");
        expect(found("floating_ip_v2").private_ip).toBe("10.2.0.22");
        expect(found("floating_ips").entities).toHaveLength(2);
        expect(found("floating_ips_v2").floating_ips).toMatchObject([{ external_subnet: [{ name: "uplink-2" }] }]);
      },
    },
    { name: "drops the lookups, which would fail once their objects are deleted", hcl: resources(2) },
  ],
};
