import type { Provider } from "../../sdk/index.ts";
import { allTypes } from "./catalogue.ts";
import { providerWith } from "./configure.ts";
import { listResources } from "./listing/list-resources.ts";

/** The provider with every type loaded. */
export const openstack: Provider = providerWith({ ...(await allTypes()), listResources });
