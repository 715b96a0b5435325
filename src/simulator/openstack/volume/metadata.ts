import { omit } from "../../core/json.ts";
import { type Call, ok, type Routes, under } from "../api/call.ts";
import { badRequest, notFound } from "../api/errors.ts";
import { metadata, unwrap } from "../api/schema.ts";
import type { Cinder, Metadata, Volume } from "./state.ts";

export function metadataRoutes(cinder: Cinder): Routes {
  const find = ({ param, caller }: Call): Volume => cinder.findVolume(param("id"), caller);
  const store = (call: Call, next: Metadata): Metadata => cinder.change(find(call), { metadata: next }).metadata;

  function heldKey(call: Call): string {
    const key = call.param("key");
    if (Object.hasOwn(find(call).metadata, key)) return key;
    throw notFound(`Volume ${call.param("id")} has no metadata with key ${key}.`);
  }

  return under("/volumes/:id/metadata", {
    "GET ": (call) => ok({ metadata: find(call).metadata }),
    "POST ": (call) =>
      ok({ metadata: store(call, { ...find(call).metadata, ...unwrap(call.body, "metadata", metadata) }) }),
    "PUT ": (call) => ok({ metadata: store(call, unwrap(call.body, "metadata", metadata)) }),
    "GET /:key": (call) => ok({ meta: { [heldKey(call)]: find(call).metadata[call.param("key")] } }),
    "PUT /:key": (call) => {
      const meta = unwrap(call.body, "meta", metadata);
      if (Object.keys(meta).join() !== call.param("key")) throw badRequest("Request body and URI mismatch");
      store(call, { ...find(call).metadata, ...meta });
      return ok({ meta });
    },
    "DELETE /:key": (call) => {
      store(call, omit(find(call).metadata, heldKey(call)));
      return { status: 200 };
    },
  });
}
