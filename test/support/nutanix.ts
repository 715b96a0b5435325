import { nutanix } from "../../src/providers/nutanix/provider.ts";
import { useNutanixSimulator } from "./nutanix-simulator.ts";

export const SOURCE = "registry.terraform.io/nutanix/nutanix";

/** The Nutanix provider and a simulator of this file's own, as `runCase` takes them. See `useNutanixSimulator`. */
export function useNutanix(options = {}) {
  return Object.assign(useNutanixSimulator(options), { provider: nutanix, source: SOURCE });
}
