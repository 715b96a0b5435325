import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const COMPUTE_LIMITS = {
  instances: 11,
  cores: 12,
  ram: 13,
  key_pairs: 14,
  metadata_items: 15,
  server_groups: 16,
  server_group_members: 17,
  injected_files: 18,
  injected_file_content_bytes: 19,
  injected_file_path_bytes: 20,
  fixed_ips: 21,
  floating_ips: 22,
  security_groups: 23,
  security_group_rules: 24,
};

const lines = (values: object) =>
  Object.entries(values)
    .map(([name, value]) => `${name} = ${value}`)
    .join("\n");

/** The lab's hosts run other tests' servers, so the aggregate with hosts has no zone, and the zone has no hosts. */
const nova = (isEdited: boolean) => `
resource "openstack_compute_flavor_v2" "full" {
  name         = var.name
  flavor_id    = "\${var.name}-id"
  vcpus        = 2
  ram          = 256
  disk         = 3
  ephemeral    = 4
  swap         = 128
  rx_tx_factor = 1.5
  is_public    = false
  description  = ${isEdited ? "null" : '"Pinned"'}
  extra_specs  = ${isEdited ? '{ "hw:cpu_policy" = "shared", tier = "2" }' : '{ "hw:cpu_policy" = "dedicated", "a b" = "1" }'}
}
resource "openstack_compute_flavor_v2" "plain" {
  name  = "\${var.name}-plain"
  vcpus = 1
  ram   = ${isEdited ? 128 : 64}
  disk  = 0
}
resource "openstack_compute_flavor_access_v2" "team" {
  flavor_id = openstack_compute_flavor_v2.plain.id
  tenant_id = var.project
}
resource "openstack_compute_aggregate_v2" "rack" {
  name     = "\${var.name}${isEdited ? "-renamed" : ""}"
  hosts    = ["${isEdited ? "compute2" : "compute1"}"]
  metadata = ${isEdited ? '{ row = "2" }' : '{ row = "1", rack = "7" }'}
}
resource "openstack_compute_aggregate_v2" "zone" {
  name = "\${var.name}-zone"
  zone = "\${var.name}-${isEdited ? "b" : "a"}"
}
resource "openstack_compute_quotaset_v2" "team" {
  project_id = var.project
  ${lines(isEdited ? { cores: 0, ram: -1 } : COMPUTE_LIMITS)}
}
`;

const cinder = (isEdited: boolean) => `
resource "openstack_blockstorage_volume_type_v3" "full" {
  name        = "\${var.name}${isEdited ? "-renamed" : ""}"
  description = "${isEdited ? "Slow" : "Fast"}"
  is_public   = false
  extra_specs = ${isEdited ? '{ tier = "2" }' : '{ tier = "1", multiattach = "<is> True" }'}
}
resource "openstack_blockstorage_volume_type_v3" "plain" {
  name = "\${var.name}-plain"
}
resource "openstack_blockstorage_volume_type_access_v3" "team" {
  volume_type_id = openstack_blockstorage_volume_type_v3.full.id
  project_id     = var.project
}
resource "openstack_blockstorage_qos_v3" "full" {
  name     = var.name
  consumer = ${isEdited ? "null" : '"front-end"'}
  specs    = ${isEdited ? '{ total_iops_sec = "300" }' : '{ read_iops_sec = "200", write_iops_sec = "100" }'}
}
resource "openstack_blockstorage_qos_v3" "plain" {
  name     = "\${var.name}-${isEdited ? "b" : "a"}"
  consumer = "back-end" # The incumbent's plan is never empty without it.
}
resource "openstack_blockstorage_qos_association_v3" "plain" {
  qos_id         = openstack_blockstorage_qos_v3.plain.id
  volume_type_id = openstack_blockstorage_volume_type_v3.plain.id
}
`;

const glance = (isEdited: boolean) => `
resource "openstack_images_image_access_v2" "team" {
  image_id  = var.image
  member_id = var.project
}
resource "openstack_images_image_access_accept_v2" "team" {
  image_id  = openstack_images_image_access_v2.team.image_id
  member_id = openstack_images_image_access_v2.team.member_id
  status    = "${isEdited ? "pending" : "accepted"}"
}
resource "openstack_images_image_access_v2" "answered" {
  image_id  = var.image
  member_id = var.name
  status    = "${isEdited ? "rejected" : "accepted"}"
}
`;

const octavia = (isEdited: boolean) => `
resource "openstack_lb_flavorprofile_v2" "used" {
  name          = "\${var.name}${isEdited ? "-renamed" : ""}"
  provider_name = "amphora"
  flavor_data   = jsonencode({ loadbalancer_topology = "SINGLE" })
}
resource "openstack_lb_flavorprofile_v2" "spare" {
  name          = "\${var.name}-spare"
  provider_name = "amphora"
  flavor_data   = jsonencode({ loadbalancer_topology = "${isEdited ? "ACTIVE_STANDBY" : "SINGLE"}" })
}
resource "openstack_lb_flavor_v2" "used" {
  name              = var.name
  flavor_profile_id = openstack_lb_flavorprofile_v2.used.id
}
resource "openstack_lb_flavor_v2" "full" {
  name              = "\${var.name}-${isEdited ? "b" : "a"}"
  description       = ${isEdited ? "null" : '"Single"'}
  enabled           = ${!isEdited}
  flavor_profile_id = openstack_lb_flavorprofile_v2.used.id
}
resource "openstack_lb_loadbalancer_v2" "flavored" {
  vip_subnet_id = var.subnet
  flavor_id     = openstack_lb_flavor_v2.used.id
}
resource "openstack_lb_quota_v2" "team" {
  project_id     = var.project
  loadbalancer   = ${isEdited ? 0 : 1}
  listener       = 2
  pool           = 3
  member         = 4
  health_monitor = 5
  l7_policy      = 6
  l7_rule        = ${isEdited ? "null" : 7}
}
`;

const lookups = `
data "openstack_compute_aggregate_v2" "rack" {
  name     = openstack_compute_aggregate_v2.rack.name
  hosts    = ["compute1"]
  metadata = { row = "1" }
}
data "openstack_compute_hypervisor_v2" "second" {
  hostname = "compute2"
}
data "openstack_compute_limits_v2" "team" {
  project_id = openstack_compute_quotaset_v2.team.project_id
}
data "openstack_compute_quotaset_v2" "team" {
  project_id = openstack_compute_quotaset_v2.team.project_id
}
data "openstack_blockstorage_snapshot_v3" "newest" {
  name        = var.name
  status      = "available"
  volume_id   = var.volume
  most_recent = true
}
data "openstack_lb_flavor_v2" "by_id" {
  flavor_id = openstack_lb_flavor_v2.full.id
}
data "openstack_lb_flavor_v2" "by_name" {
  name = openstack_lb_flavor_v2.used.name
}
data "openstack_loadbalancer_flavor_v2" "by_id" {
  flavor_id = openstack_lb_flavor_v2.used.id
}
data "openstack_lb_flavorprofile_v2" "by_id" {
  flavorprofile_id = openstack_lb_flavorprofile_v2.spare.id
}
data "openstack_lb_flavorprofile_v2" "by_name" {
  name       = openstack_lb_flavorprofile_v2.used.name
  depends_on = [openstack_lb_flavorprofile_v2.used]
}
`;

const retiredLookup = `
data "openstack_blockstorage_snapshot_v2" "newest" {
  name        = var.name
  status      = "available"
  volume_id   = var.volume
  most_recent = true
}
`;

const everything = (isEdited: boolean) => [nova, cinder, glance, octavia].map((hcl) => hcl(isEdited)).join("");

/** Microversions hide some limits, so they are read with the first. */
const computeQuotas = (api, project: string) =>
  api.call("GET", `compute/os-quota-sets/${project}`, undefined, { "openstack-api-version": "compute 2.1" });

export const administration: Case = {
  name: "flavors, aggregates, volume types, grants and quotas",
  asAdmin: true,

  async setUp({ api, name, undo }) {
    async function make(path: string, body: object, status?: string) {
      const { id } = await api.post(path, body);
      undo(() => api.remove(`${path}/${id}`));
      if (status) await api.until(`${path}/${id}`, async () => (await api.get(`${path}/${id}`)).status === status);
      return id;
    }
    const project = await make("identity/projects", { project: { name, domain_id: "default" } });
    undo(() => api.send("DELETE", `compute/os-quota-sets/${project}`));
    undo(() => api.send("DELETE", `lbaas/quotas/${project}`));
    const network_id = await make("network/networks", { network: { name } });
    const volume = await make("volume/volumes", { volume: { name, size: 1 } }, "available");
    const snapshot = { name, volume_id: volume, description: "Nightly", metadata: { a: "1" } };
    return {
      project,
      volume,
      snapshot: await make("volume/snapshots", { snapshot }, "available"),
      subnet: await make("network/subnets", { subnet: { network_id, ip_version: 4, cidr: "10.9.0.0/24" } }),
      image: await make("image/images", { name, visibility: "shared" }),
    };
  },

  steps: [
    {
      name: "creates them, and finds them",
      hcl: everything(false) + lookups,
      async check({ api, cloud, state, vars }) {
        const { name, project } = vars;
        expect(await cloud("compute_flavor_v2.full")).toMatchObject({
          id: `${name}-id`,
          name,
          description: "Pinned",
          vcpus: 2,
          ram: 256,
          disk: 3,
          swap: 128,
          rxtx_factor: 1.5,
          "OS-FLV-EXT-DATA:ephemeral": 4,
          extra_specs: { "hw:cpu_policy": "dedicated", "a b": "1" },
        });
        expect(await cloud("compute_flavor_v2.plain")).toMatchObject({ "os-flavor-access:is_public": false, disk: 0 });
        expect(await cloud("compute_flavor_access_v2.team")).toMatchObject([{ tenant_id: project }]);
        const rack = { name, hosts: ["compute1"], metadata: { row: "1", rack: "7" } };
        expect(await cloud("compute_aggregate_v2.rack")).toMatchObject(rack);
        expect(await cloud("compute_aggregate_v2.zone")).toMatchObject({ availability_zone: `${name}-a` });
        expect(await computeQuotas(api, project)).toMatchObject(COMPUTE_LIMITS);

        expect(await cloud("blockstorage_volume_type_v3.full")).toMatchObject({
          name,
          description: "Fast",
          extra_specs: { tier: "1", multiattach: "<is> True" },
        });
        const qos_specs_id = state("blockstorage_qos_v3.plain").id;
        expect(await cloud("blockstorage_volume_type_v3.plain")).toMatchObject({ is_public: false, qos_specs_id });
        expect(await cloud("blockstorage_volume_type_access_v3.team")).toMatchObject([{ project_id: project }]);
        const specs = { read_iops_sec: "200", write_iops_sec: "100" };
        expect(await cloud("blockstorage_qos_v3.full")).toMatchObject({ name, consumer: "front-end", specs });

        expect(await api.get(`image/images/${vars.image}/members`)).toEqual(
          expect.arrayContaining(
            [project, name].map((member_id) => expect.objectContaining({ member_id, status: "accepted" })),
          ),
        );

        const profile = { name, provider_name: "amphora", flavor_data: '{"loadbalancer_topology":"SINGLE"}' };
        const flavor = { description: "Single", flavor_profile_id: state("lb_flavorprofile_v2.used").id };
        const flavor_id = state("lb_flavor_v2.used").id;
        expect(await cloud("lb_flavorprofile_v2.used")).toMatchObject(profile);
        expect(await cloud("lb_flavor_v2.full")).toMatchObject({ ...flavor, enabled: true });
        expect(await cloud("lb_loadbalancer_v2.flavored")).toMatchObject({ flavor_id });
        expect(await cloud("lb_quota_v2.team")).toMatchObject({
          load_balancer: 1,
          listener: 2,
          pool: 3,
          member: 4,
          health_monitor: 5,
          l7policy: 6,
          l7rule: 7,
        });

        expect(state("data.compute_aggregate_v2.rack")).toMatchObject({
          ...rack,
          id: state("compute_aggregate_v2.rack").id,
        });
        const hypervisor = state("data.compute_hypervisor_v2.second");
        expect(hypervisor).toMatchObject({ state: "up", status: "enabled", type: "fake" });
        expect(Math.min(hypervisor.vcpus, hypervisor.memory, hypervisor.disk)).toBeGreaterThan(0);
        expect(state("data.compute_quotaset_v2.team")).toMatchObject(COMPUTE_LIMITS);
        expect(state("data.compute_limits_v2.team")).toMatchObject({
          max_total_instances: 11,
          max_total_cores: 12,
          max_total_ram_size: 13,
          max_total_keypairs: 14,
          max_server_meta: 15,
          max_image_meta: 15,
          max_server_groups: 16,
          max_server_group_members: 17,
          max_personality: 18,
          max_personality_size: 19,
          max_total_floating_ips: 22,
          max_security_groups: 23,
          max_security_group_rules: 24,
          total_instances_used: 0,
        });
        expect(state("data.blockstorage_snapshot_v3.newest")).toMatchObject({
          id: vars.snapshot,
          description: "Nightly",
          size: 1,
          metadata: { a: "1" },
        });
        expect(state("data.lb_flavor_v2.by_id")).toMatchObject({ ...flavor, name: `${name}-a` });
        expect(state("data.lb_flavor_v2.by_name")).toMatchObject({ flavor_id, enabled: true });
        expect(state("data.loadbalancer_flavor_v2.by_id")).toMatchObject({ flavor_id, name });
        expect(state("data.lb_flavorprofile_v2.by_id").name).toBe(`${name}-spare`);
        expect(state("data.lb_flavorprofile_v2.by_name")).toMatchObject(profile);
      },
    },
    {
      name: "changes what the cloud can change, and replaces the rest with its grants",
      hcl: everything(true) + retiredLookup,
      warns: /Its successor is\s+openstack_blockstorage_snapshot_v3/,
      plans: {
        "compute_flavor_v2.full": "updated",
        "compute_flavor_v2.plain": "replaced",
        "compute_flavor_access_v2.team": "replaced",
        "compute_aggregate_v2.rack": "updated",
        "compute_aggregate_v2.zone": "updated",
        "compute_quotaset_v2.team": "updated",
        "blockstorage_volume_type_v3.full": "updated",
        "blockstorage_qos_v3.full": "updated",
        "blockstorage_qos_v3.plain": "replaced",
        "blockstorage_qos_association_v3.plain": "replaced",
        "images_image_access_accept_v2.team": "updated",
        "images_image_access_v2.answered": "updated",
        "lb_flavorprofile_v2.used": "updated",
        "lb_flavorprofile_v2.spare": "updated",
        "lb_flavor_v2.full": "updated",
        "lb_quota_v2.team": "updated",
      },
      async check({ api, cloud, state, vars }) {
        const { name, project } = vars;
        const flavor = await cloud("compute_flavor_v2.full");
        expect([flavor.description, flavor.extra_specs]).toEqual([null, { "hw:cpu_policy": "shared", tier: "2" }]);
        expect(await cloud("compute_flavor_access_v2.team")).toMatchObject([{ tenant_id: project }]);
        const rack = await cloud("compute_aggregate_v2.rack");
        expect([rack.name, rack.hosts, rack.metadata]).toEqual([`${name}-renamed`, ["compute2"], { row: "2" }]);
        expect(await cloud("compute_aggregate_v2.zone")).toMatchObject({ availability_zone: `${name}-b` });
        expect(await computeQuotas(api, project)).toMatchObject({ ...COMPUTE_LIMITS, cores: 0, ram: -1 });

        const type = await cloud("blockstorage_volume_type_v3.full");
        expect([type.name, type.description, type.extra_specs]).toEqual([`${name}-renamed`, "Slow", { tier: "2" }]);
        const qos = await cloud("blockstorage_qos_v3.full");
        expect([qos.consumer, qos.specs]).toEqual(["back-end", { total_iops_sec: "300" }]);
        const qos_specs_id = state("blockstorage_qos_v3.plain").id;
        expect(await cloud("blockstorage_volume_type_v3.plain")).toMatchObject({ qos_specs_id });

        const members = await api.get(`image/images/${vars.image}/members`);
        const answers = Object.fromEntries(members.map(({ member_id, status }) => [member_id, status]));
        expect(answers).toEqual({ [project]: "pending", [name]: "rejected" });

        expect((await cloud("lb_flavorprofile_v2.used")).name).toBe(`${name}-renamed`);
        expect((await cloud("lb_flavorprofile_v2.spare")).flavor_data).toContain("ACTIVE_STANDBY");
        expect(await cloud("lb_flavor_v2.full")).toMatchObject({ name: `${name}-b`, description: "", enabled: false });
        expect(await cloud("lb_quota_v2.team")).toMatchObject({ load_balancer: 0, l7rule: 7 });
        expect(state("data.blockstorage_snapshot_v2.newest").id).toBe(vars.snapshot);
      },
    },
  ],

  withoutDeletion: ["compute_quotaset_v2.team", "lb_quota_v2.team"],
};
