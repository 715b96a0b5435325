import { z } from "zod";
import type { Call } from "../api/call.ts";
import { etagOf } from "../api/collection.ts";
import { invalid } from "../api/errors.ts";
import { USER } from "../api/login.ts";
import type { Router } from "../api/router.ts";
import { entityFields, readOnly, typed, uuid } from "../api/shapes.ts";
import { checkEtag, expansions, serveV4 } from "../api/v4.ts";
import type { Prism } from "../prism.ts";
import type { Category } from "../rows.ts";
import { addCategory, deleteCategory, refuseDuplicate, usersOf } from "./store.ts";

const PATH = "prism/config/categories";
const EXPANDABLE = ["associations", "detailedAssociations"];

const categoryBody = typed("prism.v4.config.Category", {
  ...entityFields,
  key: z.string().min(1).max(64),
  value: z.string().min(1).max(64),
  description: z.string().max(512).default(""),
  type: z.literal("USER").optional(),
  ownerUuid: uuid.optional(),
  associations: readOnly,
  detailedAssociations: readOnly,
});

/** Unlike other v4 objects, categories are written without a task. */
export function serveCategories(api: Router, prism: Prism): void {
  const { categories } = prism;

  function show(category: Category, call: Call): object {
    const { id, key, value, description } = category;
    const expanded = expansions(call, EXPANDABLE).map((name) => [name, associations(prism, category)[name]]);
    return {
      $objectType: "prism.v4.config.Category",
      extId: id,
      key,
      value,
      description,
      type: "USER",
      ownerUuid: USER.id,
      ...Object.fromEntries(expanded),
    };
  }

  const filterable = ["key", "value", "type", "ownerUuid"];
  serveV4(api, prism, { path: PATH, rows: categories, show, filterable, expandable: EXPANDABLE });

  api.v4("POST", PATH, (call) => {
    const { key, value, description } = call.body(categoryBody);
    const category = addCategory(prism, key, value, description);
    return { status: 201, data: show(category, call), etag: etagOf(category) };
  });

  api.v4("PUT", `${PATH}/:id`, (call) => {
    const category = categories.find(call.param("id"));
    const { key, value, description, ownerUuid } = call.body(categoryBody);
    checkEtag(call, categories, category);
    if (key !== category.key) throw invalid("A category's key cannot be changed.");
    if (ownerUuid !== USER.id) throw invalid("A category's ownerUuid must be kept.");
    if (value !== category.value) refuseDuplicate(prism, key, value);
    categories.change(category, { name: `${key}:${value}`, value, description });
    return { data: [{ $objectType: "prism.v4.error.AppMessage", severity: "INFO", message: "Category updated." }] };
  });

  api.v4("DELETE", `${PATH}/:id`, (call) => {
    deleteCategory(prism, categories.find(call.param("id")));
    return { status: 204 };
  });
}

function associations(prism: Prism, category: Category): Record<string, object[] | undefined> {
  const users = usersOf(prism, category).filter(({ kind }) => kind.resourceType);
  if (users.length === 0) return {};
  const common = (resourceType = "") => ({
    categoryId: category.id,
    resourceType,
    resourceGroup: resourceType.endsWith("_POLICY") ? "POLICY" : "ENTITY",
  });
  return {
    associations: [...new Set(users.map(({ kind }) => kind))].map((kind) => ({
      $objectType: "prism.v4.config.AssociationSummary",
      ...common(kind.resourceType),
      count: users.filter((user) => user.kind === kind).length,
    })),
    detailedAssociations: users.map(({ kind, row }) => ({
      $objectType: "prism.v4.config.AssociationDetail",
      ...common(kind.resourceType),
      resourceId: row.id,
    })),
  };
}
