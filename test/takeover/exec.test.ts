import { cpSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { platform } from "../../src/engine/platform.ts";
import { registry, requiring, useBuild, World } from "../packaged/world.ts";
import { onLab, uniqueName, useTarget } from "../support/target.ts";

const incumbent = process.env.FREEHOLD_INCUMBENT;
const pinned = (version: string) =>
  requiring({ openstack: `source = "terraform-provider-openstack/openstack", version = "${version}"` });

const MODULE = `${pinned("~> 3.4.0")}
variable "name" {}
resource "openstack_networking_network_v2" "main" {
  name = var.name
}
resource "openstack_networking_subnet_v2" "main" {
  network_id = openstack_networking_network_v2.main.id
  cidr       = "10.9.0.0/24"
}
resource "openstack_compute_instance_v2" "main" {
  name        = var.name
  image_name  = "tiny"
  flavor_name = "m1.tiny"
  network {
    uuid = openstack_networking_subnet_v2.main.network_id
  }
}
output "address" {
  value = openstack_compute_instance_v2.main.access_ip_v4
}
`;

const ROOT = `${pinned("3.4.0")}
variable "name" {}
module "web" {
  source = "git::file://ROOT/module?ref=v1.0.0"
  name   = var.name
}
output "address" {
  value = module.web.address
}
`;

describe.runIf(incumbent && onLab)("in a folder that the incumbent applied", () => {
  const target = useTarget();
  const dist = useBuild();

  test("a read-only plan is empty, the simulator is refused, and no file changes", async () => {
    const world = new World(dist, { "module/main.tf": MODULE, "project/main.tf.in": ROOT });
    const folder = `mirror/${registry}/terraform-provider-openstack/openstack/3.4.0/${platform()}`;
    cpSync(incumbent, world.path(`${folder}/terraform-provider-openstack`));
    Object.assign(world.env, target.env, { TF_VAR_name: uniqueName() });
    await world.ok(`sed 's|ROOT|${world.root}|' main.tf.in > main.tf`);
    await world.ok("cd ../module && git init -q && git add . && git -c user.name=t -c user.email=t commit -qm m");
    await world.ok("git -C ../module tag v1.0.0 && $ENGINE init");

    try {
      await world.ok("$ENGINE apply -auto-approve");
      const before = world.snapshot("project");
      expect(Object.keys(before)).toContain("project/.terraform.lock.hcl");

      const plan = await world.ok("freehold exec --read-only -- $ENGINE plan -detailed-exitcode");
      expect(plan).toContain("development overrides are in effect");
      expect(plan).toContain("No changes.");
      expect(world.snapshot("project")).toEqual(before);

      const refused = await world.sh("freehold sim -- $ENGINE apply -auto-approve");
      expect(refused.status).toBe(1);
      expect(refused.output).toContain("This state describes a real cloud");
      expect(world.snapshot("project")).toEqual(before);
    } finally {
      await world.ok("$ENGINE destroy -auto-approve");
    }
  });
});
