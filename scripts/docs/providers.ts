import { openstack } from "../../src/providers/openstack/provider.ts";
import { oxide } from "../../src/providers/oxide/provider.ts";
import type { Documented } from "./catalog.ts";
import { openstackManual } from "./openstack.ts";
import { oxideManual } from "./oxide.ts";

/** Each needs `compat/NAME.json`, and its examples in `examples/reference/NAME/`. */
export const PROVIDERS: readonly Documented[] = [
  { provider: openstack, ...openstackManual },
  { provider: oxide, ...oxideManual },
];
