import { expect } from "vitest";
import type { Case } from "../../support/case.ts";
import { labelsOn } from "../../support/objects/nutanix-affinity.ts";

const hcl = (word: string, host: string, covered: string) => `
  resource "nutanix_category_key" "team" {
    name        = "Team"
    description = "${word}"
  }
  resource "nutanix_category_value" "data" {
    name        = nutanix_category_key.team.id
    value       = "data"
    description = "${word}"
  }
  resource "nutanix_category_v2" "role" {
    key         = "Role"
    value       = "${word}"
    description = "${word}"
    type        = "USER"
  }
  resource "nutanix_category_v2" "rack" {
    key   = "Rack"
    value = "r12"
  }
  resource "nutanix_host_category" "rack" {
    host_ext_id     = var.${host}
    category_ext_id = nutanix_category_v2.rack.id
  }
  resource "nutanix_vm_host_affinity_policy_v2" "it" {
    name            = "${word}"
    description     = "${word}"
    vm_categories   = [${covered}]
    host_categories = [nutanix_host_category.rack.category_ext_id]
  }
  resource "nutanix_vm_anti_affinity_policy_v2" "it" {
    name        = "${word}"
    description = "${word}"
    categories  = [${covered}]
  }
`;

const lookups = `
  data "nutanix_category_key" "team" { name = nutanix_category_value.data.name }
  data "nutanix_category_v2" "rack" {
    ext_id = nutanix_host_category.rack.category_ext_id
    expand = "detailedAssociations"
  }
  data "nutanix_categories_v2" "roles" { filter = "key eq '\${nutanix_category_v2.role.key}'" }
  data "nutanix_vm_host_affinity_policy_v2" "it" { ext_id = nutanix_vm_host_affinity_policy_v2.it.id }
  data "nutanix_vm_anti_affinity_policy_v2" "it" { ext_id = nutanix_vm_anti_affinity_policy_v2.it.id }
  data "nutanix_vm_host_affinity_policies_v2" "all" { depends_on = [nutanix_vm_host_affinity_policy_v2.it] }
  data "nutanix_vm_anti_affinity_policies_v2" "all" { depends_on = [nutanix_vm_anti_affinity_policy_v2.it] }
`;

async function expectCloud({ api, cloud, state }, word: string, covered: string[]) {
  const idsOf = (references) => new Set(references.map(({ extId }) => extId));
  const ids = new Set(covered.map((name) => state(`category_v2.${name}`).id));
  expect(await cloud("category_key.team")).toMatchObject({ name: "Team", description: word });
  expect(await cloud("category_value.data")).toMatchObject({ value: "data", description: word });
  expect(await cloud("category_v2.role")).toMatchObject({ key: "Role", value: word, description: word });
  expect(await labelsOn(api, state("host_category.rack").host_ext_id)).toEqual({ Rack: ["r12"] });
  const together = await cloud("vm_host_affinity_policy_v2.it");
  const apart = await cloud("vm_anti_affinity_policy_v2.it");
  const hostCategories = [{ extId: state("category_v2.rack").id }];
  expect(together).toMatchObject({ name: word, description: word, hostCategories, numHosts: 1 });
  expect(apart).toMatchObject({ name: word, description: word });
  expect([idsOf(together.vmCategories), idsOf(apart.categories)]).toEqual([ids, ids]);
}

export const affinityCase: Case = {
  name: "categories and affinity policies",
  async setUp({ api }) {
    const [first, second] = await api.get("clustermgmt/config/hosts");
    return { first: first.extId, second: second.extId };
  },
  steps: [
    {
      name: "creates",
      hcl: hcl("one", "first", "nutanix_category_v2.role.id"),
      check: (scene) => expectCloud(scene, "one", ["role"]),
    },
    {
      name: "updates, and looks up",
      hcl: hcl("two", "second", "nutanix_category_v2.role.id, nutanix_category_v2.rack.id") + lookups,
      plans: {
        "category_key.team": "updated",
        "category_value.data": "updated",
        "category_v2.role": "updated",
        "host_category.rack": "replaced",
        "vm_host_affinity_policy_v2.it": "updated",
        "vm_anti_affinity_policy_v2.it": "updated",
      },
      async check(scene) {
        const { api, cloud, state, was, vars } = scene;
        await expectCloud(scene, "two", ["role", "rack"]);
        expect(await labelsOn(api, vars.first)).toEqual({});
        expect(was("category_v2.role").owner_uuid).toBeTruthy();
        expect((await cloud("category_v2.role")).ownerUuid).toBe(was("category_v2.role").owner_uuid);

        expect(state("data.category_key.team")).toMatchObject({ description: "two", values: ["data"] });
        expect(state("data.category_v2.rack").detailed_associations).toContainEqual(
          expect.objectContaining({ resource_type: "HOST", resource_id: vars.second }),
        );
        expect(state("data.categories_v2.roles").categories).toMatchObject([{ value: "two", type: "USER" }]);
        for (const kind of ["host", "anti"]) {
          const { id: _, timeouts: __, ...policy } = state(`vm_${kind}_affinity_policy_v2.it`);
          expect(state(`data.vm_${kind}_affinity_policy_v2.it`)).toMatchObject(policy);
          expect(state(`data.vm_${kind}_affinity_policies_v2.all`).policies).toEqual([policy]);
        }
      },
    },
  ],
};
