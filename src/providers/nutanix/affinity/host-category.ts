import { ArgumentError, resource, string } from "../../../sdk/index.ts";
import { categories, labelOf } from "../categories/api.ts";
import type { Prism } from "../client/index.ts";
import type { NutanixResource } from "../declare.ts";
import { carries, tagHost, untagHost, v3Hosts } from "./host-labels.ts";

const id = (description: string) =>
  string(description)
    .required()
    .replaces()
    .check((text) => (/^[^\s/]+$/.test(text) ? undefined : "must be an id"));

export const hostCategory: NutanixResource = resource({
  type: "nutanix_host_category",
  description: "Puts a category on a host, so that host affinity policies can select it. Its other categories stay.",
  timeouts: { create: "20m", delete: "20m" },
  schema: {
    host_ext_id: id("The host's id."),
    category_ext_id: id("The category's id."),
  },

  async create(prism: Prism, { values: { host_ext_id, category_ext_id }, save }) {
    const host = await prism.v3.find(v3Hosts, host_ext_id);
    if (!host) throw new ArgumentError("host_ext_id", `host_ext_id: Prism Central has no host ${host_ext_id}.`);
    const category = await prism.v4.find(categories, category_ext_id);
    if (!category) {
      throw new ArgumentError("category_ext_id", `category_ext_id: Prism Central has no category ${category_ext_id}.`);
    }
    const id = `${host_ext_id}/${category_ext_id}`;
    const label = labelOf(category);
    if (carries(host, label)) throw new Error(`The host already has this category. To manage that, import ${id}.`);
    // The write may land although the wait for it fails.
    save({ id });
    await tagHost(prism, host_ext_id, label);
  },

  async read(prism, { state }) {
    const [host, category] = await Promise.all([
      prism.v3.find(v3Hosts, state.host_ext_id),
      prism.v4.find(categories, state.category_ext_id),
    ]);
    return host && category && carries(host, labelOf(category)) ? {} : null;
  },

  async delete(prism, { state }) {
    const category = await prism.v4.find(categories, state.category_ext_id);
    if (category) await untagHost(prism, state.host_ext_id, labelOf(category));
  },

  identity: {},
  import(id) {
    const [host_ext_id, category_ext_id, ...rest] = id.split("/");
    if (host_ext_id && category_ext_id && rest.length === 0) return { host_ext_id, category_ext_id };
    throw new Error("The import id must be <host_ext_id>/<category_ext_id>.");
  },
});
