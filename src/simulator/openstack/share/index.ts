import type { Service } from "../api/service.ts";
import type { Neutron } from "../network/state.ts";

export function shareServices(_neutron: Neutron): Service[] {
  return [];
}
