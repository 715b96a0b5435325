import type { Service } from "../api/service.ts";
import type { Nova } from "../compute/state.ts";

export function databaseServices(_nova: Nova): Service[] {
  return [];
}
