import { ArgumentError, computedOnly, type Field, int, list, object, string } from "../../../sdk/index.ts";
import {
  type NutanixDataSource,
  type NutanixResource,
  nutanixDataSource,
  v4ListDataSource,
  v4Resource,
} from "../declare.ts";
import { text, v4 } from "../wire.ts";
import { categories } from "./api.ts";
import { namePart } from "./fields.ts";

const association = {
  category_id: string("The category's id.").computed(),
  resource_type: string("The type of what has it, such as `VM`.").computed(),
  resource_group: string("Whether that is an entity or a policy.").computed(),
};

const fields = {
  key: namePart("The key, such as `Environment`.").replaces(),
  value: namePart("The value, such as `Production`."),
  description: text("What it is for."),
  type: text("Who made it. Only `USER` categories can be created.").oneOf("USER", "SYSTEM", "INTERNAL"),
  owner_uuid: text("The id of the user who owns it."),
  detailed_associations: list(
    object({ ...association, resource_id: string("The id of what has it.").computed() }),
    'Each object that has it. Only a data source with `expand = "detailedAssociations"` fills this in.',
  ).computed(),
};

/** The incumbent's count is a number in the data sources, and text in the resource. */
const associations = <T>(count: Field<T>) =>
  list(
    object({ ...association, count: count.computed() }),
    'How many objects of each type have it. Only a data source with `expand = "associations"` fills this in.',
  ).computed();

export const category: NutanixResource = v4Resource({
  type: "nutanix_category_v2",
  description: "A key and a value that VMs, hosts and other objects can be given, and that policies select by.",
  kind: categories,
  schema: { ...fields, associations: associations(string("How many.")).local() },
  decode: () => ({ associations: [] }),
  plan({ config, prior, isReplaced }) {
    const actual = prior && !isReplaced() ? prior.type : "USER";
    if (typeof config.type !== "string" || !actual || config.type === actual) return;
    throw new ArgumentError("type", `type must be ${actual} or left out: Prism sets it, and it cannot be changed.`);
  },
});

const link = { href: string("The URL.").computed(), rel: string("What it leads to.").computed() };

const shown = {
  ...computedOnly(fields),
  associations: associations(int("How many.")),
  ext_id: string("The category's id.").computed(),
  tenant_id: string("The owning tenant.").computed(),
  links: list(object(link), "Related API objects.").computed(),
};

export const categoryLookup: NutanixDataSource = nutanixDataSource({
  type: "nutanix_category_v2",
  description: "Reads a category.",
  schema: {
    ...shown,
    ext_id: string("The category's id.").required(),
    expand: string("What to include: `associations` or `detailedAssociations`.").optional(),
  },
  async read(prism, { config: { ext_id, expand } }) {
    const found = await prism.v4.get(categories, ext_id, { $expand: expand || null });
    return { ...v4.decode(shown, found), ext_id, id: ext_id };
  },
});

export const categoryList: NutanixDataSource = v4ListDataSource({
  type: "nutanix_categories_v2",
  description: "Lists categories.",
  kind: categories,
  schema: shown,
  attribute: "categories",
  options: ["select", "expand"],
});
