import type { Service } from "../api/service.ts";
import type { Nova } from "../compute/state.ts";

export function containerInfraServices(_nova: Nova): Service[] {
  return [];
}
