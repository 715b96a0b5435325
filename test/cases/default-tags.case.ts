import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const [NETWORK, SUBNET, SERVER, IMAGE, BALANCER, POOL] = [
  "networking_network_v2.this",
  "networking_subnet_v2.this",
  "compute_instance_v2.this",
  "images_image_v2.this",
  "lb_loadbalancer_v2.this",
  "lb_pool_v2.this",
];
const TAGGED = [NETWORK, SERVER, IMAGE, BALANCER];
const UNTAGGED = [SUBNET, POOL];

const objects = `
resource "openstack_networking_network_v2" "this" {
  name = var.name
  tags = ["own"]
}
resource "openstack_networking_subnet_v2" "this" {
  network_id = openstack_networking_network_v2.this.id
  cidr       = "10.47.0.0/24"
}
resource "openstack_compute_instance_v2" "this" {
  name        = var.name
  flavor_name = "m1.tiny"
  image_name  = "tiny"
  tags        = ["own"]
  network {
    uuid = openstack_networking_subnet_v2.this.network_id
  }
}
resource "openstack_images_image_v2" "this" {
  name             = var.name
  container_format = "bare"
  disk_format      = "raw"
  local_file_path  = var.file
  tags             = ["own"]
}
resource "openstack_lb_loadbalancer_v2" "this" {
  name          = var.name
  vip_subnet_id = openstack_networking_subnet_v2.this.id
  tags          = ["own"]
}
resource "openstack_lb_pool_v2" "this" {
  loadbalancer_id = openstack_lb_loadbalancer_v2.this.id
  protocol        = "HTTP"
  lb_method       = "ROUND_ROBIN"
}
`;

export const withDefaults = (tags: string[], hcl = objects) =>
  `provider "openstack" {\n  default_tags = ${JSON.stringify(tags)}\n}\n${hcl}`;

const allUpdated = Object.fromEntries([...TAGGED, ...UNTAGGED].map((address) => [address, "updated" as const]));

function carries(defaults: string[]) {
  return async ({ cloud, state }) => {
    for (const address of [...TAGGED, ...UNTAGGED]) {
      const own = TAGGED.includes(address) ? ["own"] : [];
      const all = [...defaults, ...own];
      expect((await cloud(address)).tags.toSorted(), address).toEqual(all);
      expect(state(address).tags ?? [], address).toEqual(own);
      if (defaults.length > 0) expect(state(address).all_tags, address).toEqual(all);
    }
  };
}

export const defaultTags: Case = {
  name: "default tags",
  async setUp({ workspace }) {
    workspace.write("disk", "data");
    return { file: `${workspace.dir}/disk` };
  },
  recordsOnImport: [IMAGE],
  steps: [
    { name: "creates without them", hcl: objects, check: carries([]) },
    { name: "adds them", hcl: withDefaults(["a", "b"]), plans: allUpdated, check: carries(["a", "b"]) },
    { name: "takes them off", hcl: objects, plans: allUpdated, check: carries([]) },
    { name: "adds others", hcl: withDefaults(["b", "c"]), plans: allUpdated, check: carries(["b", "c"]) },
  ],
};
