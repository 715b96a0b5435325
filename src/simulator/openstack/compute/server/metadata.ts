import { omit, pick } from "../../../core/json.ts";
import { type Call, noContent, ok, type Routes } from "../../api/call.ts";
import { badRequest, forbidden, notFound } from "../../api/errors.ts";
import { unwrap } from "../../api/schema.ts";
import type { Metadata } from "../model.ts";
import { metadata } from "../schemas.ts";
import type { Nova } from "../state.ts";
import { requireIdle } from "./tasks.ts";

export function checkMetadataQuota(nova: Nova, projectId: string, items: Metadata = {}): void {
  if (nova.quotas.allows(projectId, "metadata_items", Object.keys(items).length)) return;
  throw forbidden(`Maximum number of metadata items exceeds ${nova.quotas.of(projectId).metadata_items}`);
}

/** The routes under a server's `/metadata`. */
export function metadataRoutes(nova: Nova): Routes {
  const held = (call: Call): Metadata => nova.findServer(call).metadata;

  function store(call: Call, next: Metadata, verb = "update metadata"): Metadata {
    const server = nova.findServer(call);
    requireIdle(server, verb, ["active", "paused", "suspended", "stopped"]);
    checkMetadataQuota(nova, server.projectId, next);
    return nova.change(server, { metadata: next }).metadata;
  }

  function heldKey(call: Call): string {
    if (!Object.hasOwn(held(call), call.param("key"))) throw notFound("Metadata item was not found");
    return call.param("key");
  }

  return {
    "GET ": (call) => ok({ metadata: held(call) }),
    "POST ": (call) => ok({ metadata: store(call, { ...held(call), ...unwrap(call.body, "metadata", metadata) }) }),
    "PUT ": (call) => ok({ metadata: store(call, unwrap(call.body, "metadata", metadata)) }),
    "GET /:key": (call) => ok({ meta: pick(held(call), heldKey(call)) }),
    "PUT /:key": (call) => {
      const meta = unwrap(call.body, "meta", metadata);
      if (Object.keys(meta).join() !== call.param("key")) throw badRequest("Request body and URI mismatch");
      store(call, { ...held(call), ...meta });
      return ok({ meta });
    },
    "DELETE /:key": (call) => {
      store(call, omit(held(call), heldKey(call)), "delete metadata");
      return noContent();
    },
  };
}
