import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const SNAPSHOT = "compute_instance_snapshot_v2.baked";

const hcl = (suffix: string, waits: boolean) => `
resource "openstack_compute_instance_v2" "builder" {
  name        = "\${var.name}-builder"
  flavor_name = "m1.tiny"
  image_name  = "tiny"
  power_state = "shutoff"
  network {
    uuid = var.network_id
  }
}
resource "openstack_compute_instance_snapshot_v2" "baked" {
  instance_id      = openstack_compute_instance_v2.builder.id
  name             = "\${var.name}-${suffix}"
  wait_for_shutoff = ${waits}
}
resource "openstack_compute_instance_v2" "node" {
  name        = "\${var.name}-node"
  flavor_name = "m1.tiny"
  image_id    = openstack_compute_instance_snapshot_v2.baked.id
  network {
    uuid = var.network_id
  }
}
`;

export const bakedImage: Case = {
  name: "a baked image",
  async setUp({ api, name, undo }) {
    const { id: network_id } = await api.post("network/networks", { network: { name } });
    undo(() => api.remove(`network/networks/${network_id}`));
    await api.post("network/subnets", { subnet: { network_id, cidr: "10.1.0.0/24", ip_version: 4 } });
    return { network_id };
  },
  steps: [
    {
      name: "snapshots a stopped server, and boots another from the image",
      hcl: hcl("baked", true),
      async check({ cloud, state, vars }) {
        expect(await cloud(SNAPSHOT)).toMatchObject({
          name: `${vars.name}-baked`,
          status: "active",
          visibility: "private",
          image_type: "snapshot",
          instance_uuid: state("compute_instance_v2.builder").id,
          min_disk: 1,
        });
        expect(state(SNAPSHOT).min_disk_gb).toBe(1);
        const node = await cloud("compute_instance_v2.node");
        expect(node).toMatchObject({ status: "ACTIVE", image: { id: state(SNAPSHOT).id } });
      },
    },
    {
      name: "renames the image in place",
      hcl: hcl("renamed", false),
      plans: { [SNAPSHOT]: "updated" },
      async check({ cloud, was, vars }) {
        expect(await cloud(SNAPSHOT)).toMatchObject({ id: was(SNAPSHOT).id, name: `${vars.name}-renamed` });
      },
    },
  ],
};
