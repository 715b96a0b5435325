import { randomBytes } from "node:crypto";
import { pick } from "../../core/json.ts";
import { type Call, created, noContent, ok, type Routes } from "../api/call.ts";
import { badRequest, conflict, forbidden, notFound } from "../api/errors.ts";
import { nullable, string, uuid } from "../api/schema.ts";
import { preciseTimestamp } from "../api/values.ts";
import {
  type Designate,
  idIn,
  refusal,
  requireOwner,
  type Scope,
  scopeOf,
  type TransferAccept,
  type TransferRequest,
} from "./state.ts";
import { invalid, listOf, newRow, readBody } from "./wire.ts";

const REQUEST = { description: nullable(string({ max: 160 })), target_project_id: nullable(string()) };
const ACCEPT = { zone_transfer_request_id: uuid, key: string({ max: 160 }) };

/** An offer without a target is open to whoever has its id. */
function offered({ requests }: Designate, id: string, scope: Scope): TransferRequest {
  const request = requests.get(id);
  if (!request) throw notFound("Could not find ZoneTransferRequest", "zone_transfer_request_not_found");
  if ((request.target_project_id ?? scope.project) !== scope.project) requireOwner(scope, request);
  return request;
}

export function transferRequestRoutes(designate: Designate): Routes {
  const { requests, accepts, url } = designate;
  function view(request: TransferRequest, { isAdmin, project }: Scope): object {
    const isDetailed = isAdmin || request.project_id === project;
    const shown = isDetailed ? request : pick(request, "id", "zone_id", "zone_name", "description", "status");
    return { ...shown, links: { self: `${url}/zones/tasks/transfer_requests/${request.id}` } };
  }

  const existing = (call: Call): TransferRequest =>
    offered(designate, idIn(call, "zone_transfer_request_id"), scopeOf(call));

  return {
    "GET /zones/tasks/transfer_requests": (call) => {
      const scope = scopeOf(call);
      const isVisible = ({ project_id, target_project_id }: TransferRequest): boolean =>
        scope.seesAll || project_id === scope.project || target_project_id === scope.project;
      const listing = { plural: "transfer_requests", filters: ["status"] };
      const rows = requests.all().filter(isVisible);
      return listOf(designate, call, { ...listing, view: (row: TransferRequest) => view(row, scope) }, rows);
    },

    "POST /zones/:zone_id/tasks/transfer_requests": (call) => {
      const scope = scopeOf(call);
      const zone = designate.zoneOf(call);
      const fields = call.body === undefined ? {} : readBody(call, "transfer_request", REQUEST);
      if (zone.action === "DELETE") throw badRequest("Can not transfer a deleting zone", "bad_request");
      requireOwner(scope, zone);
      if (requests.where("zone_id", zone.id).some(({ status }) => status === "ACTIVE")) {
        throw conflict("", "duplicate_zone_transfer_request");
      }
      const request = requests.add({
        ...newRow(scope.project),
        zone_id: zone.id,
        zone_name: zone.name,
        target_project_id: null,
        description: null,
        ...fields,
        key: randomBytes(4).toString("hex").toUpperCase(),
        status: "ACTIVE",
      });
      return created(view(request, scope));
    },

    "GET /zones/tasks/transfer_requests/:zone_transfer_request_id": (call) => ok(view(existing(call), scopeOf(call))),

    "PATCH /zones/tasks/transfer_requests/:zone_transfer_request_id": (call) => {
      const request = existing(call);
      const changes = readBody(call, "transfer_request", REQUEST);
      const { target_project_id: target } = request;
      if (target && "target_project_id" in changes && changes.target_project_id !== target) {
        throw invalid(
          "Provided object does not match schema. Keys ['target_project_id'] are not valid for transfer_request",
        );
      }
      requireOwner(scopeOf(call), request);
      return ok(view(requests.update(request, { ...changes, updated_at: preciseTimestamp() }), scopeOf(call)));
    },

    "DELETE /zones/tasks/transfer_requests/:zone_transfer_request_id": (call) => {
      const request = existing(call);
      requireOwner(scopeOf(call), request);
      for (const accept of accepts.where("zone_transfer_request_id", request.id)) accepts.delete(accept);
      requests.delete(request);
      return noContent();
    },
  };
}

export function transferAcceptRoutes(designate: Designate): Routes {
  const { accepts, requests, zones, recordSets, url } = designate;
  const view = (accept: TransferAccept): object => ({
    ...accept,
    links: { self: `${url}/zones/tasks/transfer_accepts/${accept.id}`, zone: `${url}/zones/${accept.zone_id}` },
  });
  const visible = ({ project, seesAll }: Scope): TransferAccept[] =>
    seesAll ? accepts.all() : accepts.where("project_id", project);

  return {
    "GET /zones/tasks/transfer_accepts": (call) => {
      const scope = scopeOf(call);
      if (!scope.isAdmin) throw refusal();
      return listOf(designate, call, { plural: "transfer_accepts", filters: ["status"], view }, visible(scope));
    },

    "POST /zones/tasks/transfer_accepts": (call) => {
      const scope = scopeOf(call);
      const { zone_transfer_request_id = "", key } = readBody(call, "transfer_accept", ACCEPT);
      const request = offered(designate, zone_transfer_request_id, scope);
      if (request.status === "COMPLETE") {
        throw badRequest("Zone Transfer Request has been used", "invalid_zone_transfer_request");
      }
      if (key !== request.key) throw forbidden("Key does not match stored key for request", "invalid_key");
      if (!scope.isAdmin && (request.target_project_id ?? scope.project) !== scope.project) throw refusal();
      const zone = zones.get(request.zone_id);
      if (!zone) throw notFound("Could not find Zone", "zone_not_found");
      const project_id = scope.project;
      designate.enforceQuota(project_id, "zones", zones.count("project_id", project_id) + 1);

      zones.update(zone, { project_id });
      for (const set of recordSets.where("zone_id", zone.id)) recordSets.update(set, { project_id });
      requests.update(request, { status: "COMPLETE" });
      const link = { zone_id: zone.id, zone_transfer_request_id };
      return created(view(accepts.add({ ...newRow(project_id), ...link, key: null, status: "COMPLETE" })));
    },

    "GET /zones/tasks/transfer_accepts/:transfer_accept_id": (call) => {
      const id = idIn(call, "transfer_accept_id");
      const accept = visible(scopeOf(call)).find((candidate) => candidate.id === id);
      if (!accept) throw notFound("Could not find ZoneTransferAccept", "zone_transfer_accept_not_found");
      return ok(view(accept));
    },
  };
}
