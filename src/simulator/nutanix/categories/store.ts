import type { Kind, Row } from "../api/collection.ts";
import { conflict } from "../api/errors.ts";
import type { Prism } from "../prism.ts";
import type { Category } from "../rows.ts";

export function findCategory({ categories }: Prism, key: string, value: string): Category | undefined {
  return categories.where("key", key).find((category) => category.value === value);
}

export function refuseDuplicate(prism: Prism, key: string, value: string): void {
  if (findCategory(prism, key, value)) throw conflict(`The category ${key}:${value} already exists.`);
}

export function addCategory(prism: Prism, key: string, value: string, description: string): Category {
  refuseDuplicate(prism, key, value);
  if (prism.categoryKeys.count("name", key) === 0) {
    prism.categoryKeys.insert({ name: key, description: "", isImplicit: true });
  }
  return prism.categories.insert({ name: `${key}:${value}`, key, value, description });
}

/** The objects that carry the category, and the policies that refer to it. */
export function usersOf({ store }: Prism, category: Category): { kind: Kind; row: Row }[] {
  return store.collections.flatMap((collection) =>
    collection
      .all()
      .filter((row) => row.categoryIds.includes(category.id))
      .map((row) => ({ kind: collection.kind, row })),
  );
}

export function deleteCategory(prism: Prism, category: Category): void {
  const [user] = usersOf(prism, category);
  if (user) throw conflict(`The category ${category.name} is in use by the ${user.kind.name} ${user.row.name}.`);
  prism.categories.delete(category);
  const [key] = prism.categoryKeys.where("name", category.key);
  if (key?.isImplicit && prism.categories.count("key", key.name) === 0) prism.categoryKeys.delete(key);
}
