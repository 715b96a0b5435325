import { type Call, created, noContent, ok, type Routes } from "../api/call.ts";
import { badRequest, conflict, notFound } from "../api/errors.ts";
import { string } from "../api/schema.ts";
import { type Designate, idIn, refusal, requireOwner, type Share, scopeOf } from "./state.ts";
import { invalid, listOf, newRow, readBody } from "./wire.ts";

export function shareRoutes(designate: Designate): Routes {
  const { shares, url } = designate;
  const view = (share: Share): object => {
    const zone = `${url}/zones/${share.zone_id}`;
    return { ...share, links: { self: `${zone}/shares/${share.id}`, zone } };
  };

  function visible(call: Call): Share[] {
    const { project, seesAll } = scopeOf(call);
    const all = shares.where("zone_id", idIn(call, "zone_id"));
    return all.filter((share) => seesAll || share.project_id === project || share.target_project_id === project);
  }

  function existing(call: Call): Share {
    const id = idIn(call, "zone_share_id");
    const share = visible(call).find((candidate) => candidate.id === id);
    if (!share) throw notFound("Could not find SharedZone", "shared_zone_not_found");
    requireOwner(scopeOf(call), share);
    return share;
  }

  return {
    "GET /zones/:zone_id/shares": (call) => {
      const { project, isAdmin } = scopeOf(call);
      if (!isAdmin && (call.query.get("target_project_id") ?? project) !== project) throw refusal();
      return listOf(designate, call, { plural: "shared_zones", filters: ["target_project_id"], view }, visible(call));
    },

    "POST /zones/:zone_id/shares": (call) => {
      const scope = scopeOf(call);
      const { target_project_id } = readBody(call, "shared_zone", { target_project_id: string({ max: 36 }) });
      if (!target_project_id) throw invalid("'target_project_id' is a required property");
      const zone = designate.zoneOf(call);
      requireOwner(scope, zone);
      if (target_project_id === zone.project_id) {
        throw badRequest("Cannot share the zone with the zone owner.", "bad_request");
      }
      if (shares.where("zone_id", zone.id).some((share) => share.target_project_id === target_project_id)) {
        throw conflict("Duplicate SharedZone", "duplicate_shared_zone");
      }
      return created(view(shares.add({ ...newRow(scope.project), zone_id: zone.id, target_project_id })));
    },

    "GET /zones/:zone_id/shares/:zone_share_id": (call) => ok(view(existing(call))),

    "DELETE /zones/:zone_id/shares/:zone_share_id": (call) => {
      const share = existing(call);
      const guest = share.target_project_id;
      if (designate.recordSets.where("zone_id", share.zone_id).some((set) => set.project_id === guest)) {
        const message = `Please delete all recordsets owned by project ${guest} before unsharing this zone.`;
        throw badRequest(message, "shared_zone_has_recordsets");
      }
      shares.delete(share);
      return noContent();
    },
  };
}
