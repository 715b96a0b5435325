import { blockList, list, string, type Values } from "../../../../sdk/index.ts";
import type { Prism } from "../../client/index.ts";
import { type NutanixResource, nutanixResource } from "../../declare.ts";
import { v4 } from "../../wire.ts";
import { twoIds } from "../drafts.ts";
import { volumeGroups } from "./api.ts";
import { alreadyAttached, attach, attachedTo } from "./attachments.ts";

const category = {
  ext_id: string("The category's id.").required(),
  entity_type: string("Always `CATEGORY`.").default("CATEGORY").oneOf("CATEGORY"),
  name: string("Its name. Only the id decides which category is meant.").optional(),
  uris: list(string(), "Its URIs.").optional().computed(),
};
type Category = Values<typeof category>;

const withId = (ext_id: string): Category => ({ ext_id, entity_type: "CATEGORY", name: null, uris: null });
const idsOf = (categories: readonly Category[]): string[] => categories.map(({ ext_id }) => ext_id);
const bodyOf = (categories: readonly Category[]): object => ({
  categories: categories.map((each) => v4.encode(category, each)),
});

export const groupCategories: NutanixResource = nutanixResource({
  type: "nutanix_associate_category_to_volume_group_v2",
  description:
    "Puts categories on a volume group, and leaves its others alone. Importing `<ext_id>` takes all that the group " +
    "has; `<ext_id>/<category>,<category>` takes those with these ids.",
  schema: {
    ext_id: string("The volume group's id.").required().replaces(),
    categories: blockList("A category. The order does not matter.", category)
      .identifiedBy("ext_id")
      .comparedAs((all) => idsOf(all).toSorted().map(withId))
      .check((all) => (new Set(idsOf(all)).size === all.length ? undefined : "cannot name a category twice")),
  },

  create: (prism, { values, save }) => add(prism, values.ext_id, values.categories, () => save({ id: values.ext_id })),

  async read(prism, { state, imported }) {
    const present = await attachedTo(prism, state.ext_id, "category-associations", idsOf(state.categories));
    if (!present) return null;
    if (imported && state.categories.length === 0) return { categories: present.map(withId) };
    return { categories: state.categories.filter(({ ext_id }) => present.includes(ext_id)) };
  },

  async update(prism, { prior, values, save }) {
    const added = values.categories.filter(({ ext_id }) => !idsOf(prior.categories).includes(ext_id));
    const dropped = prior.categories.filter(({ ext_id }) => !idsOf(values.categories).includes(ext_id));
    // The read that follows leaves out those that were removed.
    await add(prism, prior.ext_id, added, () => save({ categories: [...values.categories, ...dropped] }));
    await remove(prism, prior.ext_id, dropped);
  },

  delete: (prism, { state }) => remove(prism, state.ext_id, state.categories),

  import(given) {
    if (!given.includes("/")) return { ext_id: given };
    const [id, categories] = twoIds(given, "<ext_id>/<category_ext_id>,<category_ext_id>,…");
    return { id, ext_id: id, categories: categories.split(",").map(withId) };
  },
});

/** A category that is there already is somebody else's, and must not be taken off on destroy. */
async function add(prism: Prism, groupId: string, categories: Category[], record: () => void): Promise<void> {
  if (categories.length === 0) return record();
  const present = (await attachedTo(prism, groupId, "category-associations", idsOf(categories))) ?? [];
  const taken = idsOf(categories).filter((id) => present.includes(id));
  if (taken.length > 0) throw alreadyAttached(`the category ${taken.join(", ")}`, groupId, `${groupId}/${taken}`);
  await attach(prism, groupId, "associate-category", bodyOf(categories), record);
}

async function remove(prism: Prism, groupId: string, categories: Category[]): Promise<void> {
  const present = (await attachedTo(prism, groupId, "category-associations", idsOf(categories))) ?? [];
  const left = categories.filter(({ ext_id }) => present.includes(ext_id));
  if (left.length > 0) await prism.v4.act(volumeGroups, groupId, "disassociate-category", bodyOf(left));
}
