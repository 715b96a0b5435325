import { fromWire, map, string } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { isRefusal, unlessGone } from "../errors.ts";
import { entryChanges } from "../managed.ts";
import { createNamed } from "../unique-name.ts";
import { qosAssociations, qosSpecs } from "./api.ts";

/** In a request, the specs stand beside these. */
const OWN_KEYS = ["name", "consumer"];

const schema = {
  name: string("A name that is unique in the region.")
    .required()
    .replaces()
    .check(isNotEmpty)
    .comparedAs((name) => name.trim()),
  consumer: string("What enforces the specs: the storage, the hypervisor or both.")
    .default("back-end")
    .oneOf("back-end", "front-end", "both"),
  specs: map(string(), "All of its specs, such as `total_iops_sec`.")
    .optional()
    .check((specs) => (OWN_KEYS.some((key) => key in specs) ? "cannot have the key name or consumer" : undefined)),
};

export const qos: OpenStackResource = openstackResource({
  type: "openstack_blockstorage_qos_v3",
  description: "Limits on the speed of volumes, which an administrator associates with volume types.",
  schema,

  async create(cloud, { values: { name, consumer, specs }, save }) {
    const { id } = await createNamed(cloud, qosSpecs, { ...specs, name: name.trim(), consumer });
    save({ id });
  },

  async read(cloud, { state }) {
    const found = await cloud.find(qosSpecs, state.id);
    return found ? fromWire(schema, found) : null;
  },

  async update(cloud, { prior, values, changed }) {
    const { written, removed } = entryChanges(prior.specs, values.specs);
    // One at a time, since Cinder stops at the first key that is already gone.
    for (const key of removed) {
      const path = [...qosSpecs.path, prior.id, "delete_keys"];
      await cloud.call("block-storage", { method: "PUT", path, body: { keys: [key] } }).catch(unlessGone);
    }
    await cloud.update(qosSpecs, prior.id, {
      ...written,
      ...(changed.has("consumer") && { consumer: values.consumer }),
    });
  },

  async delete(cloud, { state }) {
    try {
      await cloud.remove(qosSpecs, state.id);
    } catch (error) {
      const types = isRefusal(error, 400) ? await cloud.list(qosAssociations(state.id)) : [];
      if (types.length === 0) throw error;
      const names = types.map(({ id, name }) => `${JSON.stringify(name)} (${id})`).join(", ");
      throw new Error(
        `These volume types still have the specs, and this run did not part them: ${names}. To do so:\n\n` +
          `  openstack volume qos disassociate --all ${state.id}`,
      );
    }
  },
});
