import type { Manual } from "./catalog.ts";

/** The first that matches a type's name. */
const CATEGORIES: readonly (readonly [RegExp, string])[] = [
  [/_(silo|pools?|address_lot)/, "Operators"],
  [/_(vpc|floating_ip|external_subnet)/, "Networking"],
  [/_(disk|image|snapshot)/, "Storage"],
  [/_(instance|affinity|ssh_key)/, "Instances"],
];

export const oxideManual: Manual = {
  title: "Oxide",
  evidence: "vendor document",
  notes: [
    "The provider's block goes before the environment. There, `OXIDE_PROFILE` goes before `OXIDE_HOST` and " +
      "`OXIDE_TOKEN`. A private CA is trusted through the system's store or `SSL_CERT_FILE`, and `HTTPS_PROXY` and " +
      "`NO_PROXY` are honoured. `credentials.toml` may be up to 1 MiB. The rack must run release 20 or later.",
    "No real rack has been used: see [the coverage page](../../coverage.md).",
  ],
  subcategory: (type) => CATEGORIES.find(([pattern]) => pattern.test(type))?.[1] ?? "Projects",
};
