import { randomInt } from "node:crypto";
import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const configuration = (labels: string, direction: string) => `
resource "openstack_networking_network_v2" "main" {
  name = var.name
}
resource "openstack_networking_port_v2" "main" {
  network_id = openstack_networking_network_v2.main.id
}
resource "openstack_taas_tap_mirror_v2" "both" {
  port_id     = openstack_networking_port_v2.main.id
  mirror_type = "gre"
  remote_ip   = "192.0.2.7"
  tenant_id   = var.project
  directions {
    in  = var.tunnel
    out = var.tunnel + 1
  }
  ${labels}
}
resource "openstack_taas_tap_mirror_v2" "one" {
  port_id     = openstack_networking_port_v2.main.id
  mirror_type = "erspanv1"
  remote_ip   = "192.0.2.8"
  directions {
    ${direction} = var.tunnel + 2
  }
}
`;

export const tapMirrors: Case = {
  name: "tap mirrors",
  labParts: ["taas"],
  // A tunnel id is unique in its project, which other tests share.
  setUp: async ({ api }) => ({ project: api.projectId, tunnel: randomInt(1000, 1_000_000) }),
  steps: [
    {
      name: "mirrors both directions of a port, and one",
      hcl: configuration('name = var.name\ndescription = "To the probe"', "in"),
      async check({ state, cloud, vars }) {
        expect(await cloud("taas_tap_mirror_v2.both")).toMatchObject({
          name: vars.name,
          description: "To the probe",
          port_id: state("networking_port_v2.main").id,
          mirror_type: "gre",
          remote_ip: "192.0.2.7",
          directions: { IN: `${vars.tunnel}`, OUT: `${vars.tunnel + 1}` },
        });
        expect((await cloud("taas_tap_mirror_v2.one")).directions).toEqual({ IN: `${vars.tunnel + 2}` });
        expect(state("taas_tap_mirror_v2.one").project_id).toBe(vars.project);
      },
    },
    {
      name: "clears labels in place, and replaces a mirror to turn it round",
      hcl: configuration("", "out"),
      plans: { "taas_tap_mirror_v2.both": "updated", "taas_tap_mirror_v2.one": "replaced" },
      async check({ cloud, vars }) {
        expect(await cloud("taas_tap_mirror_v2.both")).toMatchObject({ name: "", description: "" });
        expect((await cloud("taas_tap_mirror_v2.one")).directions).toEqual({ OUT: `${vars.tunnel + 2}` });
      },
    },
  ],
};
