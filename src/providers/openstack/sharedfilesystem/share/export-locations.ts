import { type Field, list, object, string } from "../../../../sdk/index.ts";
import type { Cloud, Kind } from "../../client/index.ts";
import { service, shares } from "../api.ts";

export const export_locations: Field<{ path: string | null; preferred: string | null }[] | null> = list(
  object({
    path: string("What a client mounts.").computed(),
    preferred: string('`"true"` for a path that the back end serves best, else `"false"`.').computed(),
  }),
  "Where the share can be mounted from.",
)
  .computed()
  .local();

export async function exportLocationsOf(cloud: Cloud, id: string): Promise<{ path: string; preferred: string }[]> {
  const locations: Kind<{ readonly path: string; readonly preferred?: boolean }> = {
    service,
    noun: "export location",
    path: [...shares.path, id, "export_locations"],
    plural: "export_locations",
    // It adds `preferred`.
    readWith: ["2.14"],
  };
  const found = await cloud.list(locations, { needs: [{ microversion: "2.9", feature: "export_locations" }] });
  return found.map(({ path, preferred = false }) => ({ path, preferred: String(preferred) }));
}
