import { bool, fromWire, int, map, number, string, toWire } from "../../../sdk/index.ts";
import { atLeast, isNotEmpty } from "../checks.ts";
import type { Cloud, Need } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import { updateExtraSpecs } from "../extra-specs.ts";
import { announce } from "../foresight/inquiry.ts";
import { createNamed } from "../unique-name.ts";
import { EVERY_FLAVOR, type Flavor, flavors } from "./api.ts";

const DESCRIPTION: Need = { microversion: "2.55", feature: "description" };

const size = (description: string, least: number) => int(description).replaces().check(atLeast(least));

const schema = {
  name: string("A name that is unique in the region.").required().replaces().check(isNotEmpty),
  flavor_id: string("Its id. A random one, unless set.").optional().computed().replaces().wire("id"),
  description: string("A description.").optional(),
  vcpus: size("The number of processors.", 1).required(),
  ram: size("The memory in MiB.", 1).required(),
  disk: size("The root disk in GiB. With 0, servers boot from volumes.", 0).required(),
  ephemeral: size("A second local disk, in GiB.", 0).optional().wire("OS-FLV-EXT-DATA:ephemeral"),
  swap: size("The swap disk in MiB.", 0).optional(),
  rx_tx_factor: number("The bandwidth factor, which current hypervisors ignore.")
    .default(1)
    .replaces()
    .wire("rxtx_factor")
    // Nova's database keeps six digits.
    .comparedAs((factor) => Number(Number(String(factor)).toPrecision(6))),
  is_public: bool("Whether every project may use it. It is private unless this is set.")
    .optional()
    .replaces()
    .wire("os-flavor-access:is_public"),
  extra_specs: map(string(), "All of its extra specs. A change does not reach the servers that exist.")
    .optional()
    .computed()
    .local(),
};

const specsPath = (id: string): string[] => [...flavors.path, id, "os-extra_specs"];

export const flavor: OpenStackResource = openstackResource({
  type: "openstack_compute_flavor_v2",
  description: "A size of server, which an administrator defines. Servers outlive their flavor.",
  schema,

  review: announce(flavors, ["name", "flavor_id"]),

  async create(cloud, { values, save }) {
    const { flavor_id, description, is_public, extra_specs } = values;
    const fields = toWire(schema, { ...values, is_public: is_public ?? false });
    const options = { proof: { by: "id" }, needs: description ? [DESCRIPTION] : [], listedBy: EVERY_FLAVOR } as const;
    const { id } = await createNamed(cloud, flavors, fields, options).catch(async (error: unknown) => {
      const isTaken = flavor_id && isRefusal(error, 409) && (await cloud.find(flavors, flavor_id));
      throw isTaken ? collision(`The flavor with the id ${JSON.stringify(flavor_id)}`, flavor_id) : error;
    });
    save({ id });
    await updateExtraSpecs(cloud, "compute", specsPath(id), null, extra_specs);
  },

  async read(cloud, { state }) {
    const found = await cloud.find(flavors, state.id);
    if (!found) return null;
    // Nova shows "" for no swap and for no factor.
    const numbers = { swap: found.swap === "" ? 0 : found.swap, rxtx_factor: found.rxtx_factor || undefined };
    return { ...fromWire(schema, { ...found, ...numbers }), extra_specs: await extraSpecsOf(cloud, found) };
  },

  async update(cloud, { prior, values, changed }) {
    if (changed.has("description")) {
      await cloud.update(flavors, prior.id, { description: values.description || null }, { needs: [DESCRIPTION] });
    }
    await updateExtraSpecs(cloud, "compute", specsPath(prior.id), prior.extra_specs, values.extra_specs);
  },

  delete: (cloud, { state }) => cloud.remove(flavors, state.id),
});

/** Before microversion 2.61 they take a request of their own. */
export async function extraSpecsOf(cloud: Cloud, { id, extra_specs }: Flavor): Promise<Flavor["extra_specs"]> {
  if (extra_specs) return extra_specs;
  return (await cloud.call<Pick<Flavor, "extra_specs">>("compute", { method: "GET", path: specsPath(id) })).extra_specs;
}
