import type { Manual } from "./catalog.ts";

/** The first that matches a type's name. */
const CATEGORIES: readonly (readonly [RegExp, string])[] = [
  [/_(volume|image|storage)/, "Storage"],
  [/_(affinity|categor)/, "Categories and affinity"],
  [/_(subnet|vpc|floating_ip)/, "Networking"],
  [/_virtual_machine/, "Virtual machines"],
];

export const nutanixManual: Manual = {
  title: "Nutanix",
  evidence: "vendor document",
  notes: [
    "One provider block serves every cluster of a Prism Central. Types that end in `_v2` use its v4 API, and the " +
      "others v3. A private CA is trusted through the system's store or `SSL_CERT_FILE`.",
    "[The coverage page](../../coverage.md) lists the incumbent's types that are not built, and " +
      "[both providers can be used together](../../nutanix/provider.md). No real cluster has been used.",
  ],
  subcategory: (type) => CATEGORIES.find(([pattern]) => pattern.test(type))?.[1] ?? "Clusters and projects",
};
