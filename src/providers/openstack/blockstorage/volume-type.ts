import { bool, fromWire, map, string, toWire } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { updateExtraSpecs } from "../extra-specs.ts";
import { announce } from "../foresight/inquiry.ts";
import { createNamed } from "../unique-name.ts";
import { volumeTypes } from "./api.ts";

const schema = {
  name: string("A name that is unique in the region.").required().check(isNotEmpty),
  description: string("A description.").optional().computed(),
  is_public: bool("Whether every project may use it. A new type is private unless this is set.").optional().computed(),
  extra_specs: map(string(), "All of its extra specs. Cinder refuses to change them while a volume has the type.")
    .optional()
    .computed(),
};

export const volumeType: OpenStackResource = openstackResource({
  type: "openstack_blockstorage_volume_type_v3",
  description: "A class of storage, which an administrator defines. It cannot be destroyed while a volume has it.",
  schema,

  review: announce(volumeTypes, ["name"]),

  async create(cloud, { values, save }) {
    const { is_public = false, ...fields } = toWire(schema, values);
    const body = { ...fields, "os-volume-type-access:is_public": is_public };
    // Without this filter an administrator sees only the public types.
    const { id } = await createNamed(cloud, volumeTypes, body, { listedBy: { is_public: "None" } });
    save({ id });
  },

  async read(cloud, { state }) {
    const type = await cloud.find(volumeTypes, state.id);
    return type ? fromWire(schema, type) : null;
  },

  async update(cloud, { prior, values, changed }) {
    // The specs come first, so that a type which is made public has its new ones by then.
    const path = [...volumeTypes.path, prior.id, "extra_specs"];
    await updateExtraSpecs(cloud, "block-storage", path, prior.extra_specs, values.extra_specs);
    const { extra_specs: _, ...fields } = toWire(schema, values, changed);
    await cloud.update(volumeTypes, prior.id, fields);
  },

  delete: (cloud, { state }) => cloud.remove(volumeTypes, state.id),
});
