import type { Call, Cloud, Kind } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { unlessGone } from "../errors.ts";
import { grantResource } from "../grant.ts";
import { flavors } from "./api.ts";

function grantsOf(flavorId: string): Kind<{ readonly tenant_id: string }> {
  const path = [...flavors.path, flavorId, "os-flavor-access"];
  return { service: "compute", noun: "flavor access", path, plural: "flavor_access" };
}

function act(cloud: Cloud, flavorId: string, call: Omit<Call, "method" | "path">): Promise<void> {
  return cloud.call("compute", { method: "POST", path: [...flavors.path, flavorId, "action"], ...call });
}

/** Earlier versions record a grant of a public flavor, and then never show it. */
const needs = [{ microversion: "2.7", feature: "flavor access" }];

export const flavorAccess: OpenStackResource = grantResource({
  type: "openstack_compute_flavor_access_v2",
  description: "Lets a project use a private flavor.",
  noun: "flavor access",
  parent: ["flavor_id", "The flavor."],
  holder: ["tenant_id", "The project."],

  async holders(cloud, flavorId) {
    const grants = await cloud.list(grantsOf(flavorId)).catch(unlessGone);
    return grants?.map(({ tenant_id }) => tenant_id) ?? [];
  },
  add: (cloud, flavorId, tenant, tookEffect) =>
    act(cloud, flavorId, { body: { addTenantAccess: { tenant } }, needs, tookEffect }),
  remove: (cloud, flavorId, tenant) =>
    act(cloud, flavorId, { body: { removeTenantAccess: { tenant } }, repeatable: true }).catch(unlessGone),
});
