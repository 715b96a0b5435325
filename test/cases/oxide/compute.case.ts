import { expect } from "vitest";
import type { Case } from "../../support/case.ts";
import { diskIdsBySlot } from "../../support/objects/oxide-compute.ts";

const GIB = 2 ** 30;

const nic = (name: string, subnet: string, rest: string) => `{
  name        = "${name}"
  description = "Interface ${name}"
  vpc_id      = var.vpc
  subnet_id   = var.${subnet}
  ${rest}
}`;

const configuration = (gib: number, instance: string) => `
resource "oxide_disk" "boot" {
  project_id      = var.project
  name            = "boot"
  description     = "System"
  size            = ${gib * GIB}
  source_image_id = var.image
}

resource "oxide_disk" "data" {
  project_id  = var.project
  name        = "data"
  description = "Tables"
  size        = ${gib * GIB}
  block_size  = 4096
  timeouts    = { create = "1m" }
}

resource "oxide_disk" "cache" {
  project_id  = var.project
  name        = "cache"
  description = "Scratch"
  size        = ${GIB}
  disk_type   = "local"
}

resource "oxide_instance" "db" {
  project_id      = var.project
  name            = "db"
  description     = "Database"
  hostname        = "db.internal"
  user_data       = base64encode("#cloud-config")
  ssh_public_keys = [var.key]
  ${instance}
}

resource "oxide_instance" "bare" {
  project_id  = var.project
  name        = "bare"
  description = ""
  ncpus       = 1
  memory      = ${GIB}
}

data "oxide_disk" "boot" {
  project_name = "demo"
  name         = oxide_disk.boot.name
  depends_on   = [oxide_instance.db]
}

data "oxide_instance_external_ips" "db" {
  instance_id = oxide_instance.db.id
}
`;

const first = `
  ncpus                = 1
  memory               = ${GIB}
  boot_disk_id         = oxide_disk.boot.id
  disk_attachments     = [oxide_disk.boot.id, oxide_disk.data.id]
  anti_affinity_groups = [var.group]
  network_interfaces   = [${nic("front", "subnet", 'ip_config = { v4 = { ip = "auto" }, v6 = { ip = "auto" } }')}]
  external_ips         = { ephemeral = [{ ip_version = "v4" }], floating = [{ id = var.floating }] }`;

const second = `
  ncpus               = 2
  memory              = ${2 * GIB}
  cpu_platform        = "amd_milan"
  auto_restart_policy = "never"
  disk_attachments    = [oxide_disk.boot.id, oxide_disk.data.id, oxide_disk.cache.id]
  external_ips        = { ephemeral = [{ ip_version = "v4" }, { ip_version = "v6" }] }
  network_interfaces = [
    ${nic("front", "subnet", 'ip_config = { v4 = { ip = "auto" }, v6 = { ip = "auto" } }')},
    ${nic("back", "other_subnet", 'ip_config = { v4 = { ip = "10.7.0.9" } }\ntransit_ips = ["10.8.0.0/16"]')},
  ]`;

async function expectRunningWith({ api, state, cloud }, disks: string[]) {
  expect(await diskIdsBySlot(api, state("instance.db").id)).toEqual(disks.map((name) => state(`disk.${name}`).id));
  expect(await cloud("instance.db")).toMatchObject({ run_state: "running", boot_disk_id: state("disk.boot").id });
}

export const compute: Case = {
  name: "Oxide instances and disks",
  recordsOnImport: ["disk.data", "instance.db"],

  async setUp({ api }) {
    const named = { name: "fixture", description: "" };
    const subnet = await api.get("vpc-subnets/default?project=demo&vpc=default");
    const post = async (path: string, body: object) => (await api.post(path, { ...named, ...body })).id;
    return {
      project: api.projectId,
      image: (await api.get("images/tiny")).id,
      vpc: subnet.vpc_id,
      subnet: subnet.id,
      other_subnet: await post("vpc-subnets?project=demo&vpc=default", { ipv4_block: "10.7.0.0/24" }),
      key: await post("me/ssh-keys", { public_key: "ssh-ed25519 AAAA" }),
      group: await post("anti-affinity-groups?project=demo", { policy: "allow", failure_domain: "sled" }),
      floating: await post("floating-ips?project=demo", {
        address_allocator: { type: "auto", pool_selector: { type: "auto", ip_version: "v4" } },
      }),
    };
  },

  steps: [
    {
      name: "creates",
      hcl: configuration(2, first),
      async check(scene) {
        const { api, vars, state, cloud } = scene;
        const { id } = state("instance.db");
        await expectRunningWith(scene, ["boot", "data"]);
        expect(await cloud("instance.db")).toMatchObject({ hostname: "db.internal", description: "Database" });
        expect(await cloud("disk.boot")).toMatchObject({ image_id: vars.image, size: 2 * GIB });
        expect(await cloud("disk.data")).toMatchObject({ block_size: 4096, disk_type: "distributed" });
        expect(await cloud("disk.cache")).toMatchObject({ disk_type: "local" });
        expect(await api.get(`instances/${id}/ssh-public-keys`)).toMatchObject([{ id: vars.key }]);
        expect(await api.get(`instances/${id}/anti-affinity-groups`)).toMatchObject([{ id: vars.group }]);
        expect(state("data.disk.boot")).toMatchObject({
          image_id: vars.image,
          state: { state: "attached", instance: id },
        });
        const floating = await api.get(`floating-ips/${vars.floating}`);
        expect(state("data.instance_external_ips.db").external_ips).toContainEqual({
          kind: "floating",
          ip: floating.ip,
        });

        const bare = state("instance.bare");
        expect(await cloud("instance.bare")).toMatchObject({ hostname: "bare" });
        expect(await api.get(`instances/${bare.id}/ssh-public-keys`)).toEqual([]);
        expect(await api.get(`network-interfaces?instance=${bare.id}`)).toEqual([]);
      },
    },
    {
      name: "updates in place",
      hcl: configuration(2, second),
      plans: { "instance.db": "updated" },
      warns: /"db" will be stopped, changed and started again/,
      async check(scene) {
        const { api, vars, state, was, cloud } = scene;
        const { id, attached_network_interfaces: interfaces } = state("instance.db");
        await expectRunningWith(scene, ["boot", "data", "cache"]);
        const settings = { ncpus: 2, memory: 2 * GIB, cpu_platform: "amd_milan", auto_restart_policy: "never" };
        expect(await cloud("instance.db")).toMatchObject(settings);
        expect(interfaces.front).toEqual(was("instance.db").attached_network_interfaces.front);
        expect(await api.get(`network-interfaces/${interfaces.back.id}`)).toMatchObject({
          primary: false,
          ip_stack: { value: { ip: "10.7.0.9", transit_ips: ["10.8.0.0/16"] } },
        });
        expect(await api.get(`instances/${id}/anti-affinity-groups`)).toEqual([]);
        expect((await api.get(`floating-ips/${vars.floating}`)).instance_id ?? null).toBe(null);
        const ips = await api.get(`instances/${id}/external-ips`);
        expect(ips.filter(({ kind }) => kind === "ephemeral")).toHaveLength(2);
      },
    },
    {
      name: "replaces the boot disk and a data disk in one apply",
      hcl: configuration(3, second),
      plans: { "disk.boot": "replaced", "disk.data": "replaced", "instance.db": "updated" },
      warns: /Replacing an attached disk stops its instance/,
      check: (scene) => expectRunningWith(scene, ["boot", "data", "cache"]),
    },
  ],
};
