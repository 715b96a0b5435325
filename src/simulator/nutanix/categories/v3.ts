import { z } from "zod";
import type { Call } from "../api/call.ts";
import { conflict, invalid, notFound, unsupported } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { API_VERSION, listV3 } from "../api/v3.ts";
import type { Prism } from "../prism.ts";
import type { Category, CategoryKey } from "../rows.ts";
import { addCategory, deleteCategory, findCategory } from "./store.ts";

const name = z.string().min(1).max(64);
const common = { api_version: z.string().optional(), description: z.string().max(1000).default("") };

const keyBody = z.strictObject({
  ...common,
  name,
  capabilities: z.strictObject({ cardinality: z.int().min(1).optional() }).optional(),
});

const valueBody = z.strictObject({ ...common, value: name, assignment_rule: z.unknown().optional() });

/** v3 has keys and values where v4 has pairs. A PUT creates or changes, without a task. */
export function serveCategoryKeys(api: Router, prism: Prism): void {
  const { categories, categoryKeys } = prism;

  function keyOf(call: Call): CategoryKey {
    const [key] = categoryKeys.where("name", call.param("key"));
    if (!key) throw notFound(`The category key ${call.param("key")}`);
    return key;
  }

  function categoryOf(call: Call): Category {
    const category = findCategory(prism, call.param("key"), call.param("value"));
    if (!category) throw notFound(`The category ${call.param("key")}:${call.param("value")}`);
    return category;
  }

  api.v3("POST", "categories/list", (call) =>
    listV3(call, "category", categoryKeys.all(), showKey, { name: (key) => key.name }),
  );
  api.v3("GET", "categories/:key", (call) => ({ body: showKey(keyOf(call)) }));
  api.v3("PUT", "categories/:key", (call) => {
    const { name, description, capabilities } = call.body(keyBody);
    if (name !== call.param("key")) throw invalid("The name in the body must be the one in the path.");
    const fields = { name, description, cardinality: capabilities?.cardinality, isImplicit: false };
    const [key] = categoryKeys.where("name", name);
    return { body: showKey(key ? categoryKeys.change(key, fields) : categoryKeys.insert(fields)) };
  });
  api.v3("DELETE", "categories/:key", (call) => {
    const key = keyOf(call);
    if (categories.count("key", key.name) > 0) throw conflict(`The category key ${key.name} still has values.`);
    categoryKeys.delete(key);
    return {};
  });

  api.v3("POST", "categories/:key/list", (call) =>
    listV3(call, "category", categories.where("key", keyOf(call).name), showValue, { value: ({ value }) => value }),
  );
  api.v3("GET", "categories/:key/:value", (call) => ({ body: showValue(categoryOf(call)) }));
  api.v3("PUT", "categories/:key/:value", (call) => {
    const key = keyOf(call).name;
    const { value, description, assignment_rule } = call.body(valueBody);
    if (assignment_rule) throw unsupported("a category's assignment_rule");
    if (value !== call.param("value")) throw invalid("The value in the body must be the one in the path.");
    const found = findCategory(prism, key, value);
    const category = found ? categories.change(found, { description }) : addCategory(prism, key, value, description);
    return { body: showValue(category) };
  });
  api.v3("DELETE", "categories/:key/:value", (call) => {
    deleteCategory(prism, categoryOf(call));
    return {};
  });
}

function showKey({ name, description, cardinality }: CategoryKey): object {
  const capabilities = cardinality && { cardinality };
  return { api_version: API_VERSION, name, description, system_defined: false, capabilities };
}

function showValue({ key, value, description }: Category): object {
  return { api_version: API_VERSION, name: key, value, description, system_defined: false };
}
