import type { Types } from "../declare.ts";
import { category, categoryList, categoryLookup } from "./category-v2.ts";
import { categoryKey, categoryKeyLookup, categoryValue } from "./key-and-value.ts";

export const categories: Types = {
  resources: [category, categoryKey, categoryValue],
  dataSources: [categoryLookup, categoryList, categoryKeyLookup],
};
