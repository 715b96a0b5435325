import type { Service } from "../api/service.ts";
import type { Region } from "../region.ts";

export function workflowServices(_region: Region): Service[] {
  return [];
}
