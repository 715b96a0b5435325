import type { Kind } from "../client/index.ts";

export interface Category {
  readonly extId?: string;
  readonly key?: string;
  readonly value?: string;
  readonly description?: string;
  readonly detailedAssociations?: readonly { readonly resourceId?: string }[];
}

export const categories: Kind<Category> = {
  noun: "category",
  namespace: "prism",
  path: ["config", "categories"],
  naturalKey: ["key", "value"],
  listed: true,
};

/** A category by its name, which is how v3 knows it. */
export interface Label {
  readonly key: string;
  readonly value: string;
}

export function labelOf({ extId, key, value }: Category): Label {
  if (!key || !value) throw new Error(`Prism did not give the key and value of category ${extId}.`);
  return { key, value };
}
