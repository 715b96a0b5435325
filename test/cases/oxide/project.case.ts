import { createHash } from "node:crypto";
import { expect } from "vitest";
import type { Case } from "../../support/case.ts";

const KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl me";
const FILE = "a boot sector";

const inProject = (type: string, label: string, word: string, more: string) => `
  resource "oxide_${type}" "${label}" {
    project_id  = var.project
    name        = "${label}-${word}"
    description = "${word}"
    ${more}
  }
`;

const hcl = (word: string) => `
  resource "oxide_ssh_key" "it" {
    name        = "mine"
    description = "Mine"
    public_key  = "${KEY}"
  }
  ${inProject("snapshot", "it", "fixed", "disk_id = var.disk")}
  ${inProject("image", "it", "fixed", `os = "alpine"\nversion = ""\nsource_snapshot_id = oxide_snapshot.it.id`)}
  ${inProject(
    "image",
    "file",
    "fixed",
    `os = "debian"\nversion = "13"\nsource_file = var.file\nsource_sha256 = var.sha256\npromoted = ${word === "one"}`,
  )}
  ${inProject("floating_ip", "it", word, 'ip = "198.51.100.7"')}
  ${inProject("floating_ip", "pooled", word, "ip_pool_id = var.ip_pool")}
  ${inProject("floating_ip", "six", word, 'ip_version = "v6"')}
  ${inProject("external_subnet", "it", word, 'subnet = "100.70.1.0/24"')}
  ${inProject("external_subnet", "sized", word, 'prefix_len = 28\nip_version = "v4"\nsubnet_pool_id = var.subnet_pool\ndepends_on = [oxide_external_subnet.it]')}
  ${inProject("affinity_group", "it", word, 'policy = "allow"')}
  ${inProject("anti_affinity_group", "it", word, 'policy = "fail"')}
  resource "oxide_external_subnet_attachment" "it" {
    external_subnet_id = oxide_external_subnet.it.id
    instance_id        = var.instance
  }
  resource "oxide_affinity_group_member" "it" {
    group_id    = oxide_affinity_group.it.id
    instance_id = var.instance
  }
  resource "oxide_anti_affinity_group_member" "it" {
    group_id    = oxide_anti_affinity_group.it.id
    instance_id = var.instance
  }
`;

const FOUND = ["floating_ip", "image", "affinity_group", "anti_affinity_group"];
const lookups = `
  ${FOUND.map((type) => `data "oxide_${type}" "it" {\nproject_name = "demo"\nname = oxide_${type}.it.name\n}\n`).join("")}
  data "oxide_ssh_key" "it" { name = oxide_ssh_key.it.name }
  data "oxide_image" "silo" { name = "tiny" }
  data "oxide_images" "all" {
    project_id = var.project
    depends_on = [oxide_image.it, oxide_image.file]
  }
`;

const RENAMED = [
  "floating_ip.it",
  "floating_ip.pooled",
  "floating_ip.six",
  "external_subnet.it",
  "external_subnet.sized",
  "affinity_group.it",
  "anti_affinity_group.it",
];

async function expectNames({ cloud, vars }, word: string) {
  for (const address of RENAMED) {
    const name = `${address.split(".")[1]}-${word}`;
    expect(await cloud(address)).toMatchObject({ name, description: word, project_id: vars.project });
  }
}

export const oxideProject: Case = {
  name: "what a project holds",
  async setUp({ api, workspace }) {
    const link = { silo: (await api.get("me")).silo_id, is_default: false };
    const ipPool = await api.post("system/ip-pools", { name: "extra", description: "" });
    await api.post("system/ip-pools/extra/ranges/add", { first: "198.51.100.1", last: "198.51.100.9" });
    await api.post("system/ip-pools/extra/silos", link);
    const subnetPool = await api.post("system/subnet-pools", { name: "extra", description: "", ip_version: "v4" });
    await api.post("system/subnet-pools/extra/members/add", { subnet: "100.70.0.0/16" });
    await api.post("system/subnet-pools/extra/silos", link);
    const disk = await api.post("disks?project=demo", {
      name: "source",
      description: "",
      size: 2 ** 30,
      disk_backend: { type: "distributed", disk_source: { type: "blank", block_size: 4096 } },
    });
    const instance = await api.post("instances?project=demo", {
      name: "host",
      description: "",
      hostname: "host",
      ncpus: 1,
      memory: 2 ** 30,
    });
    await api.reaches(instance.id, "running");
    workspace.write("disk.raw", FILE);
    return {
      project: disk.project_id,
      disk: disk.id,
      instance: instance.id,
      ip_pool: ipPool.id,
      subnet_pool: subnetPool.id,
      file: `${workspace.dir}/disk.raw`,
      sha256: createHash("sha256").update(FILE).digest("hex"),
    };
  },
  steps: [
    {
      name: "creates",
      hcl: hcl("one"),
      warns: /The instance will be stopped.*"host" must be stopped to join/,
      async check(scene) {
        const { api, cloud, state, vars } = scene;
        await expectNames(scene, "one");
        expect(await cloud("ssh_key.it")).toMatchObject({ name: "mine", description: "Mine", public_key: KEY });
        expect(await cloud("snapshot.it")).toMatchObject({ name: "it-fixed", disk_id: vars.disk, state: "ready" });
        expect(await cloud("image.it")).toMatchObject({
          os: "alpine",
          version: "",
          block_size: 4096,
          project_id: vars.project,
        });
        expect(await cloud("image.file")).toMatchObject({
          os: "debian",
          version: "13",
          block_size: 512,
          size: 2 ** 30,
        });
        expect((await cloud("image.file")).project_id).toBeFalsy();
        expect((await cloud("floating_ip.it")).ip).toBe("198.51.100.7");
        expect((await cloud("floating_ip.pooled")).ip_pool_id).toBe(vars.ip_pool);
        expect((await cloud("floating_ip.six")).ip).toContain(":");
        expect(state("floating_ip.it")).toMatchObject({ instance_id: "", ip_version: "" });
        expect(await cloud("external_subnet.it")).toMatchObject({
          subnet: "100.70.1.0/24",
          instance_id: vars.instance,
        });
        expect(await cloud("external_subnet.sized")).toMatchObject({
          subnet: expect.stringMatching(/^100\.70\..*\/28$/),
          subnet_pool_id: vars.subnet_pool,
        });
        expect((await cloud("affinity_group.it")).policy).toBe("allow");
        expect((await cloud("anti_affinity_group.it")).policy).toBe("fail");
        for (const type of ["affinity_group_member", "anti_affinity_group_member"]) {
          expect((await cloud(`${type}.it`)).value.id).toBe(vars.instance);
        }
        expect((await api.get(`instances/${vars.instance}`)).run_state).toBe("running");
      },
    },
    {
      name: "updates in place, and looks up",
      hcl: hcl("two") + lookups,
      plans: Object.fromEntries([...RENAMED, "image.file"].map((address) => [address, "updated"])),
      async check(scene) {
        const { cloud, state, vars } = scene;
        await expectNames(scene, "two");
        expect((await cloud("image.file")).project_id).toBe(vars.project);
        for (const type of [...FOUND, "ssh_key"]) {
          const { project_name: _, ...found } = state(`data.${type}.it`);
          expect(state(`${type}.it`)).toMatchObject(found);
        }
        expect(state("data.image.silo")).toMatchObject({ project_id: "", size: expect.any(Number) });
        const ids = [state("image.it").id, state("image.file").id].sort();
        expect(state("data.images.all").images.map(({ id }) => id)).toEqual(ids);
      },
    },
  ],
  recordsOnImport: ["image.it", "image.file", "floating_ip.six", "external_subnet.sized"],
};
