import { oxide } from "../../src/providers/oxide/provider.ts";
import { useOxideSimulator } from "./oxide-simulator.ts";

export const SOURCE = "registry.terraform.io/oxidecomputer/oxide";

/** The Oxide provider and a simulator of this file's own, as `runCase` takes them. See `useOxideSimulator`. */
export function useOxide(options = {}) {
  return Object.assign(useOxideSimulator(options), { provider: oxide, source: SOURCE });
}
