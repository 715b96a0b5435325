import type { Service } from "./cloud.ts";

export interface ServiceFacts {
  /** Its catalogue types, best first. */
  readonly types: readonly string[];
  /** Its keys in `endpoint_overrides`, best first. */
  readonly overrideKeys: readonly string[];
  /** The path segment of the API that we speak. */
  readonly version: string;
  /** Other versions that answer the same calls. An endpoint that names one is left as it is. */
  readonly compatible?: RegExp;
  /** Whether a project's id may follow the version, and must on older clouds. */
  readonly project?: "optional" | "expected";
  /** Whether its URL names an account, and so is used exactly as it is given. */
  readonly isAccount?: boolean;
  /** Its word in the `OpenStack-API-Version` header, if it has microversions. */
  readonly microversionWord?: string;
}

export const services: Readonly<Record<Service, ServiceFacts>> = {
  identity: { types: ["identity"], overrideKeys: ["identity"], version: "v3" },
  compute: {
    types: ["compute"],
    overrideKeys: ["compute"],
    version: "v2.1",
    compatible: /^v(2|1\.1$)/,
    project: "optional",
    microversionWord: "compute",
  },
  network: { types: ["network"], overrideKeys: ["network"], version: "v2.0" },
  "block-storage": {
    types: ["volumev3", "block-storage", "block-store", "volume", "volumev2"],
    overrideKeys: ["volumev3", "block-storage"],
    version: "v3",
    compatible: /^v[23]/,
    project: "expected",
    microversionWord: "volume",
  },
  image: { types: ["image"], overrideKeys: ["image"], version: "v2" },
  "load-balancer": {
    types: ["load-balancer"],
    overrideKeys: ["load-balancer", "octavia"],
    version: "v2",
    compatible: /^v2\.0$/,
  },
  "object-store": { types: ["object-store"], overrideKeys: ["object-store"], version: "v1", isAccount: true },
  dns: { types: ["dns"], overrideKeys: ["dns"], version: "v2" },
  "key-manager": { types: ["key-manager"], overrideKeys: ["key-manager"], version: "v1" },
  "shared-file-system": {
    types: ["sharev2", "shared-file-system", "share"],
    overrideKeys: ["sharev2", "shared-file-system"],
    version: "v2",
    project: "expected",
    microversionWord: "shared-file-system",
  },
  orchestration: { types: ["orchestration"], overrideKeys: ["orchestration"], version: "v1", project: "expected" },
  "container-infra": {
    types: ["container-infra", "container-infrastructure-management", "container-infrastructure"],
    overrideKeys: ["container-infra"],
    version: "v1",
    microversionWord: "container-infra",
  },
  database: { types: ["database"], overrideKeys: ["database"], version: "v1.0", project: "expected" },
  workflow: { types: ["workflowv2", "workflow"], overrideKeys: ["workflowv2", "workflow"], version: "v2" },
};
