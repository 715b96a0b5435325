import { nutanix } from "../../src/providers/nutanix/provider.ts";
import { openstack } from "../../src/providers/openstack/provider.ts";
import { oxide } from "../../src/providers/oxide/provider.ts";
import type { Documented } from "./catalog.ts";
import { nutanixManual } from "./nutanix.ts";
import { openstackManual } from "./openstack.ts";
import { oxideManual } from "./oxide.ts";

/** Each needs `compat/NAME.json`, and its examples in `examples/reference/NAME/`. */
export const PROVIDERS: readonly Documented[] = [
  { provider: openstack, ...openstackManual },
  { provider: nutanix, ...nutanixManual },
  { provider: oxide, ...oxideManual },
];
