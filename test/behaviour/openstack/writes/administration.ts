import { login } from "../../../support/target.ts";

const FLAVOR = { name: "big", vcpus: 1, ram: 64, disk: 1 };
const PROFILE = { name: "single", provider_name: "amphora", flavor_data: "{}" };

/** `setUp` gets the administrator's client and the member's project. `objects` is listed as the administrator. */
const entry = (type: string, setUp, traits = {}) => ({
  type,
  asAdmin: true,
  ...traits,
  async setUp({ simulator, api }) {
    const admin = await login(simulator.adminEnv);
    const { objects, ...scene } = await setUp(admin, api.projectId);
    return { ...scene, objects: objects && (() => admin.get(objects)) };
  },
});

const grant = (type: string, setUp) => entry(type, setUp, { isOnlyListed: true });

const privateType = async (admin) =>
  (await admin.post("volume/types", { volume_type: { name: "fast", "os-volume-type-access:is_public": false } })).id;
const sharedImage = async (admin) => (await admin.post("image/images", { name: "base", visibility: "shared" })).id;

export const entries = [
  ...[null, "big-1"].map((flavor_id) =>
    entry(
      "compute_flavor_v2",
      () => ({
        config: { ...FLAVOR, flavor_id, extra_specs: { a: "1" } },
        edits: [{ description: "Big", extra_specs: { b: "2" } }],
        objects: "compute/flavors?is_public=None",
      }),
      { variant: flavor_id && "with an id" },
    ),
  ),
  grant("compute_flavor_access_v2", async (admin, tenant_id) => {
    const { id } = await admin.post("compute/flavors", { flavor: { ...FLAVOR, "os-flavor-access:is_public": false } });
    return { config: { flavor_id: id, tenant_id }, objects: `compute/flavors/${id}/os-flavor-access` };
  }),
  entry("compute_aggregate_v2", () => ({
    config: { name: "rack", zone: "a", hosts: ["compute1"], metadata: { a: "1" } },
    edits: [{ name: "row", zone: "b", hosts: ["compute2"], metadata: { b: "2" } }],
    objects: "compute/os-aggregates",
  })),
  entry("compute_quotaset_v2", (_, project_id) => ({ config: { project_id, cores: 4 }, edits: [{ cores: 0 }] })),

  entry("blockstorage_volume_type_v3", () => ({
    config: { name: "fast", extra_specs: { a: "1" } },
    edits: [{ name: "slow", is_public: true, extra_specs: { b: "2" } }],
    objects: "volume/types?is_public=None",
  })),
  grant("blockstorage_volume_type_access_v3", async (admin, project_id) => {
    const id = await privateType(admin);
    return { config: { volume_type_id: id, project_id }, objects: `volume/types/${id}/os-volume-type-access` };
  }),
  entry("blockstorage_qos_v3", () => ({
    config: { name: "capped", specs: { a: "1", b: "2" } },
    edits: [{ consumer: "both", specs: { c: "3" } }],
    objects: "volume/qos-specs",
  })),
  grant("blockstorage_qos_association_v3", async (admin) => {
    const { id } = await admin.post("volume/qos-specs", { qos_specs: { name: "capped" } });
    const config = { qos_id: id, volume_type_id: await privateType(admin) };
    return { config, objects: `volume/qos-specs/${id}/associations` };
  }),

  entry("images_image_access_v2", async (admin, member_id) => {
    const image_id = await sharedImage(admin);
    const config = { image_id, member_id, status: "accepted" };
    return { config, edits: [{ status: "rejected" }], objects: `image/images/${image_id}/members` };
  }),
  entry(
    "images_image_access_accept_v2",
    async (admin, member) => {
      const image_id = await sharedImage(admin);
      await admin.post(`image/images/${image_id}/members`, { member });
      return { config: { image_id, status: "accepted" }, edits: [{ status: "pending" }] };
    },
    { asAdmin: false },
  ),

  entry("lb_flavorprofile_v2", () => ({ config: PROFILE, edits: [{ name: "b" }], objects: "lbaas/flavorprofiles" }), {
    isProvable: false,
  }),
  entry("lb_flavor_v2", async (admin) => {
    const { id } = await admin.post("lbaas/flavorprofiles", { flavorprofile: PROFILE });
    return { config: { name: "a", flavor_profile_id: id }, edits: [{ name: "b" }], objects: "lbaas/flavors" };
  }),
  entry("lb_quota_v2", (_, project_id) => ({ config: { project_id, pool: 4 }, edits: [{ pool: 0 }] })),
];
