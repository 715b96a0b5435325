import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const networks = `
resource "openstack_networking_network_v2" "a" {
  name = var.name
}
resource "openstack_networking_network_v2" "b" {
  name = var.name
}
resource "openstack_networking_bgp_speaker_v2" "six" {
  local_as   = 4200000000
  ip_version = 6
}
`;

const first = `${networks}
resource "openstack_networking_bgp_peer_v2" "open" {
  peer_ip   = "192.0.2.1"
  remote_as = 65001
}
resource "openstack_networking_bgp_peer_v2" "signed" {
  name      = var.name
  peer_ip   = "192.0.2.2"
  remote_as = 65002
  auth_type = "md5"
  password  = "first secret"
  tenant_id = var.project
}
resource "openstack_networking_bgp_speaker_v2" "main" {
  name                              = var.name
  local_as                          = 65000
  advertise_floating_ip_host_routes = false
  advertise_tenant_networks         = false
  networks                          = [openstack_networking_network_v2.a.id]
  peers                             = [openstack_networking_bgp_peer_v2.open.id, openstack_networking_bgp_peer_v2.signed.id]
  tenant_id                         = var.project
}
`;

const second = `${networks}
resource "openstack_networking_bgp_peer_v2" "open" {
  peer_ip   = "192.0.2.1"
  remote_as = 65003
}
resource "openstack_networking_bgp_peer_v2" "signed" {
  peer_ip             = "192.0.2.2"
  remote_as           = 65002
  auth_type           = "md5"
  password_wo         = "hidden secret"
  password_wo_version = 1
}
resource "openstack_networking_bgp_speaker_v2" "main" {
  local_as                  = 65000
  advertise_tenant_networks = true
  networks                  = [openstack_networking_network_v2.b.id]
  peers                     = [openstack_networking_bgp_peer_v2.open.id, openstack_networking_bgp_peer_v2.signed.id]
}
`;

async function expectSpeaker({ state, cloud }, network: string, fields: object) {
  const speaker = await cloud("networking_bgp_speaker_v2.main");
  const peers = ["open", "signed"].map((name) => state(`networking_bgp_peer_v2.${name}`).id);
  expect(speaker).toMatchObject({ ...fields, networks: [state(`networking_network_v2.${network}`).id] });
  expect(speaker.peers.toSorted()).toEqual(peers.toSorted());
}

export const bgp: Case = {
  name: "BGP speakers",
  asAdmin: true,
  labParts: ["bgp"],
  setUp: async ({ api }) => ({ project: api.projectId }),
  recordsOnImport: ["networking_bgp_peer_v2.signed"],
  steps: [
    {
      name: "creates speakers with peers and networks",
      hcl: first,
      async check(scene) {
        const { state, cloud, vars } = scene;
        await expectSpeaker(scene, "a", {
          name: vars.name,
          local_as: 65000,
          ip_version: 4,
          advertise_floating_ip_host_routes: false,
          advertise_tenant_networks: false,
        });
        expect(await cloud("networking_bgp_speaker_v2.six")).toMatchObject({ local_as: 4200000000, ip_version: 6 });
        expect(state("networking_bgp_speaker_v2.six").advertised_routes).toEqual([]);
        expect(await cloud("networking_bgp_peer_v2.open")).toMatchObject({ auth_type: "none", remote_as: 65001 });
        expect(await cloud("networking_bgp_peer_v2.signed")).toMatchObject({
          name: vars.name,
          peer_ip: "192.0.2.2",
          auth_type: "md5",
        });
      },
    },
    {
      name: "moves to another network, replaces a peer that is in use, and takes a password out of state",
      hcl: second,
      plans: {
        "networking_bgp_peer_v2.open": "replaced",
        "networking_bgp_peer_v2.signed": "updated",
        "networking_bgp_speaker_v2.main": "updated",
      },
      async check(scene) {
        const flags = { advertise_floating_ip_host_routes: false, advertise_tenant_networks: true };
        await expectSpeaker(scene, "b", { name: "", ...flags });
        expect(JSON.stringify(scene.state("networking_bgp_peer_v2.signed"))).not.toContain("secret");
      },
    },
  ],
};
