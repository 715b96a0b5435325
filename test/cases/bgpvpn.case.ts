import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const configuration = ({ vpn, router, port }) => `
resource "openstack_networking_network_v2" "main" {
  name = var.name
}
resource "openstack_networking_port_v2" "main" {
  network_id = openstack_networking_network_v2.main.id
}
resource "openstack_networking_router_v2" "main" {
  name = var.name
}
resource "openstack_bgpvpn_v2" "main" {
  project_id = var.project
  ${vpn}
}
resource "openstack_bgpvpn_v2" "other" {}
resource "openstack_bgpvpn_v2" "ethernet" {
  type = "l2"
  vni  = 4711
}
resource "openstack_bgpvpn_network_associate_v2" "main" {
  bgpvpn_id  = openstack_bgpvpn_v2.ethernet.id
  network_id = openstack_networking_network_v2.main.id
  project_id = var.project
}
resource "openstack_bgpvpn_router_associate_v2" "main" {
  bgpvpn_id  = openstack_bgpvpn_v2.main.id
  router_id  = openstack_networking_router_v2.main.id
  project_id = var.project
  ${router}
}
resource "openstack_bgpvpn_port_associate_v2" "main" {
  bgpvpn_id  = openstack_bgpvpn_v2.main.id
  port_id    = openstack_networking_port_v2.main.id
  project_id = var.project
  ${port}
}
`;

const prefixRoute = (prefix: string, preference = "null") =>
  `routes {\ntype = "prefix"\nprefix = "${prefix}"\nlocal_pref = ${preference}\n}`;

// Not in the first step: the incumbent refuses this type of route.
const VPN_ROUTE = 'routes {\ntype = "bgpvpn"\nbgpvpn_id = openstack_bgpvpn_v2.other.id\n}';

async function expectPort({ state, cloud }, advertise_fixed_ips: boolean, ...routes: object[]) {
  const association = await cloud("bgpvpn_port_associate_v2.main");
  expect(association).toMatchObject({ port_id: state("networking_port_v2.main").id, advertise_fixed_ips });
  expect(association.routes.toSorted((a, b) => (a.prefix ?? "").localeCompare(b.prefix ?? ""))).toEqual(routes);
}

export const bgpVpn: Case = {
  name: "BGP VPNs",
  asAdmin: true,
  labParts: ["bgpvpn"],
  setUp: async ({ api }) => ({ project: api.projectId }),
  steps: [
    {
      name: "creates VPNs, and joins a network, a router and a port to them",
      hcl: configuration({
        vpn: `name                 = var.name
              route_targets        = ["64512:1"]
              import_targets       = ["192.0.2.1:2"]
              export_targets       = ["4200000000:3"]
              route_distinguishers = ["64512:4"]
              local_pref           = 200`,
        router: "",
        port: `advertise_fixed_ips = false\n${prefixRoute("10.40.0.0/24", "50")}\n${prefixRoute("10.41.0.0/24")}`,
      }),
      async check(scene) {
        const { state, cloud, vars } = scene;
        expect(await cloud("bgpvpn_v2.main")).toMatchObject({
          name: vars.name,
          type: "l3",
          route_targets: ["64512:1"],
          import_targets: ["192.0.2.1:2"],
          export_targets: ["4200000000:3"],
          route_distinguishers: ["64512:4"],
          local_pref: 200,
          routers: [state("networking_router_v2.main").id],
        });
        const networks = [state("networking_network_v2.main").id];
        expect(await cloud("bgpvpn_v2.ethernet")).toMatchObject({ type: "l2", vni: 4711, networks });
        expect(await cloud("bgpvpn_router_associate_v2.main")).toMatchObject({ advertise_extra_routes: true });
        await expectPort(
          scene,
          false,
          { type: "prefix", prefix: "10.40.0.0/24", local_pref: 50 },
          { type: "prefix", prefix: "10.41.0.0/24", local_pref: null },
        );
      },
    },
    {
      name: "changes and clears targets, and changes what is announced",
      hcl: configuration({
        vpn: 'route_targets = ["64512:5"]\nimport_targets = []',
        router: "advertise_extra_routes = false",
        port: `advertise_fixed_ips = true\n${prefixRoute("2001:db8::/64")}\n${VPN_ROUTE}`,
      }),
      plans: {
        "bgpvpn_v2.main": "updated",
        "bgpvpn_router_associate_v2.main": "updated",
        "bgpvpn_port_associate_v2.main": "updated",
      },
      async check(scene) {
        const { state, cloud } = scene;
        expect(await cloud("bgpvpn_v2.main")).toMatchObject({
          name: "",
          route_targets: ["64512:5"],
          import_targets: [],
          export_targets: ["4200000000:3"],
          local_pref: null,
        });
        expect(state("bgpvpn_v2.main").ports).toEqual([state("networking_port_v2.main").id]);
        expect(await cloud("bgpvpn_router_associate_v2.main")).toMatchObject({ advertise_extra_routes: false });
        await expectPort(
          scene,
          true,
          { type: "bgpvpn", bgpvpn_id: state("bgpvpn_v2.other").id, local_pref: null },
          { type: "prefix", prefix: "2001:db8::/64", local_pref: null },
        );
      },
    },
  ],
};
