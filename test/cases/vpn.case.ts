import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const network = `
resource "openstack_networking_network_v2" "main" {
  name = var.name
}
resource "openstack_networking_subnet_v2" "main" {
  network_id = openstack_networking_network_v2.main.id
  cidr       = "10.8.0.0/24"
}
resource "openstack_networking_router_v2" "main" {
  name                = var.name
  external_network_id = var.outside
}
resource "openstack_networking_router_interface_v2" "main" {
  router_id = openstack_networking_router_v2.main.id
  subnet_id = openstack_networking_subnet_v2.main.id
}
resource "openstack_vpnaas_ike_policy_v2" "plain" {}
resource "openstack_vpnaas_ipsec_policy_v2" "plain" {}
`;

/** The arguments that replace their object, and so are the same in both steps. */
const owned = `
  tenant_id   = var.project
  value_specs = { project_id = var.project }`;

const connection = (name: string, body: string) => `
resource "openstack_vpnaas_site_connection_v2" "${name}" {
  vpnservice_id  = openstack_vpnaas_service_v2.${name}.id
  ikepolicy_id   = openstack_vpnaas_ike_policy_v2.plain.id
  ipsecpolicy_id = openstack_vpnaas_ipsec_policy_v2.plain.id
  ${body}
}`;

const service = (name: string, body: string) => `
resource "openstack_vpnaas_service_v2" "${name}" {
  router_id = openstack_networking_router_interface_v2.main.router_id
  ${body}
}`;

const groups = `
  local_ep_group_id = openstack_vpnaas_endpoint_group_v2.local.id
  peer_ep_group_id  = openstack_vpnaas_endpoint_group_v2.peer.id`;

const first = `${network}
resource "openstack_vpnaas_ike_policy_v2" "tuned" {
  name                    = var.name
  description             = "Phase 1"
  ike_version             = "v2"
  auth_algorithm          = "sha256"
  encryption_algorithm    = "aes-256"
  pfs                     = "group14"
  phase1_negotiation_mode = "main"
  lifetime {
    units = "seconds"
    value = 7200
  }${owned}
}
resource "openstack_vpnaas_ipsec_policy_v2" "tuned" {
  name                 = var.name
  description          = "Phase 2"
  transform_protocol   = "ah"
  encapsulation_mode   = "transport"
  auth_algorithm       = "sha512"
  encryption_algorithm = "aes-192"
  pfs                  = "group14"
  lifetime {
    value = 1800
  }${owned}
}
resource "openstack_vpnaas_endpoint_group_v2" "local" {
  name        = var.name
  description = "Our side"
  type        = "subnet"
  endpoints   = [openstack_networking_subnet_v2.main.id]${owned}
}
resource "openstack_vpnaas_endpoint_group_v2" "peer" {
  type      = "cidr"
  endpoints = ["10.21.0.0/24", "10.20.0.0/24"]
}
${service("grouped", `name = var.name\ndescription = "By groups"${owned}`)}
${service("single", "subnet_id = openstack_networking_subnet_v2.main.id")}
${connection(
  "grouped",
  `name         = var.name
  description  = "Head office"
  peer_address = "192.0.2.10"
  peer_id      = "office.example.org"
  local_id     = "cloud.example.org"
  psk          = "first secret"
  initiator    = "response-only"
  mtu          = 1400
  dpd {
    action   = "restart"
    interval = 10
    timeout  = 40
  }${groups}${owned}`,
)}
${connection(
  "single",
  `peer_address = "192.0.2.20"
  peer_id      = "192.0.2.20"
  psk          = "old secret"
  peer_cidrs   = ["10.30.0.0/24"]`,
)}
`;

const second = `${network}
resource "openstack_vpnaas_ike_policy_v2" "tuned" {
  phase1_negotiation_mode = "aggressive"
  lifetime {
    value = 600
  }${owned}
}
resource "openstack_vpnaas_ipsec_policy_v2" "tuned" {
  encryption_algorithm = "aes-256-gcm-16"
  lifetime {
    units = "seconds"
    value = 900
  }${owned}
}
resource "openstack_vpnaas_endpoint_group_v2" "local" {
  type      = "subnet"
  endpoints = [openstack_networking_subnet_v2.main.id]${owned}
}
resource "openstack_vpnaas_endpoint_group_v2" "peer" {
  type      = "cidr"
  endpoints = ["10.22.0.0/24"]
  lifecycle {
    create_before_destroy = true
  }
}
${service("grouped", `admin_state_up = false${owned}`)}
${service("single", "subnet_id = openstack_networking_subnet_v2.main.id")}
${connection(
  "grouped",
  `peer_address   = "192.0.2.11"
  peer_id        = "192.0.2.11"
  psk            = "second secret"
  admin_state_up = false
  dpd {
    timeout = 60
  }${groups}${owned}`,
)}
${connection(
  "single",
  `peer_address   = "192.0.2.20"
  peer_id        = "192.0.2.20"
  psk_wo         = "hidden secret"
  psk_wo_version = 1
  peer_cidrs     = ["10.32.0.0/24", "10.31.0.0/24"]`,
)}
`;

const withSpecs = ["ike_policy_v2.tuned", "ipsec_policy_v2.tuned", "endpoint_group_v2.local", "service_v2.grouped"];
const edited = [...withSpecs, "site_connection_v2.grouped", "site_connection_v2.single"].map(
  (name) => `vpnaas_${name}`,
);

export const vpn: Case = {
  name: "VPNs",
  async setUp({ api }) {
    const [outside] = await api.get("network/networks?name=public");
    return { outside: outside.id, project: api.projectId };
  },
  recordsOnImport: edited,
  steps: [
    {
      name: "connects sites, by endpoint groups and by one subnet",
      hcl: first,
      async check({ state, cloud, vars }) {
        const labels = (description: string) => ({ name: vars.name, description, project_id: vars.project });
        const subnet = state("networking_subnet_v2.main").id;
        expect(await cloud("vpnaas_ike_policy_v2.tuned")).toMatchObject({
          ...labels("Phase 1"),
          ike_version: "v2",
          auth_algorithm: "sha256",
          encryption_algorithm: "aes-256",
          pfs: "group14",
          lifetime: { units: "seconds", value: 7200 },
        });
        expect(await cloud("vpnaas_ipsec_policy_v2.tuned")).toMatchObject({
          ...labels("Phase 2"),
          transform_protocol: "ah",
          encapsulation_mode: "transport",
          auth_algorithm: "sha512",
          encryption_algorithm: "aes-192",
          pfs: "group14",
          lifetime: { value: 1800 },
        });
        expect(state("vpnaas_ipsec_policy_v2.plain").lifetime).toEqual([{ units: "seconds", value: 3600 }]);
        expect(await cloud("vpnaas_endpoint_group_v2.local")).toMatchObject({
          ...labels("Our side"),
          type: "subnet",
          endpoints: [subnet],
        });
        expect(await cloud("vpnaas_service_v2.grouped")).toMatchObject({ ...labels("By groups"), subnet_id: null });
        expect(await cloud("vpnaas_service_v2.single")).toMatchObject({ subnet_id: subnet, admin_state_up: true });
        const [gateway] = (await cloud("networking_router_v2.main")).external_gateway_info.external_fixed_ips;
        expect(state("vpnaas_service_v2.single").external_v4_ip).toBe(gateway.ip_address);
        expect(await cloud("vpnaas_site_connection_v2.grouped")).toMatchObject({
          ...labels("Head office"),
          peer_address: "192.0.2.10",
          peer_id: "office.example.org",
          local_id: "cloud.example.org",
          psk: "first secret",
          initiator: "response-only",
          mtu: 1400,
          dpd: { action: "restart", interval: 10, timeout: 40 },
          local_ep_group_id: state("vpnaas_endpoint_group_v2.local").id,
          admin_state_up: true,
        });
        expect(await cloud("vpnaas_site_connection_v2.single")).toMatchObject({ peer_cidrs: ["10.30.0.0/24"] });
      },
    },
    {
      name: "changes them in place, replaces a group that is in use, and takes a key out of state",
      hcl: second,
      plans: {
        ...Object.fromEntries(edited.map((address) => [address, "updated"])),
        "vpnaas_endpoint_group_v2.peer": "replaced",
      },
      async check({ state, cloud }) {
        expect(await cloud("vpnaas_ike_policy_v2.tuned")).toMatchObject({
          name: "",
          ike_version: "v1",
          auth_algorithm: "sha1",
          phase1_negotiation_mode: "aggressive",
          lifetime: { value: 600 },
        });
        expect(await cloud("vpnaas_ipsec_policy_v2.tuned")).toMatchObject({
          encryption_algorithm: "aes-256-gcm-16",
          auth_algorithm: "sha512",
          lifetime: { value: 900 },
        });
        expect(await cloud("vpnaas_service_v2.grouped")).toMatchObject({ description: "", admin_state_up: false });
        expect(await cloud("vpnaas_site_connection_v2.grouped")).toMatchObject({
          peer_address: "192.0.2.11",
          local_id: "",
          psk: "second secret",
          admin_state_up: false,
          dpd: { action: "restart", interval: 10, timeout: 60 },
          peer_ep_group_id: state("vpnaas_endpoint_group_v2.peer").id,
        });
        const single = await cloud("vpnaas_site_connection_v2.single");
        expect(single.psk).toBe("hidden secret");
        expect(single.peer_cidrs.toSorted()).toEqual(["10.31.0.0/24", "10.32.0.0/24"]);
        expect(JSON.stringify(state("vpnaas_site_connection_v2.single"))).not.toContain("secret");
      },
    },
  ],
};
