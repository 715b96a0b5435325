import { randomUUID } from "node:crypto";
import { pick } from "../../core/json.ts";
import { accepted, type Call, ok, type Routes, requireAdmin, under } from "../api/call.ts";
import { badRequest, conflict, notFound } from "../api/errors.ts";
import { paginate } from "../api/listing.ts";
import { boolean, metadata, nullable, openObject, string, unwrap } from "../api/schema.ts";
import type { Cinder, Metadata, VolumeType } from "./state.ts";

const createSchema = openObject(
  {
    name: string({ min: 1 }),
    description: nullable(string()),
    extra_specs: nullable(metadata),
    "os-volume-type-access:is_public": boolean,
  },
  "name",
);

export function volumeTypeRoutes(cinder: Cinder): Routes {
  const { types } = cinder;

  function find({ param, caller }: Call): VolumeType {
    const id = param("id");
    if (id === "default") return cinder.defaultType;
    if (!types.get(id)) throw notFound(`Volume type ${id} could not be found.`);
    return cinder.findType(id, caller);
  }

  return under("/types", {
    "GET ": (call) => {
      const sorted = types
        .all()
        .filter((type) => type.is_public || call.caller.isAdmin)
        .reverse();
      const page = paginate(call, { sorted, pageSize: cinder.region.settings.pageSize });
      const links = page.next && { volume_type_links: [{ rel: "next", href: page.next.href }] };
      return ok({ volume_types: page.items.map((type) => view(call, type)), ...links });
    },
    "POST ": (call) => {
      requireAdmin(call.caller, "volume_extension:type_create");
      const input = unwrap(call.body, "volume_type", createSchema);
      if (types.count("name", input.name) > 0) throw conflict(`Volume Type ${input.name} already exists.`);
      const type = types.add({
        id: randomUUID(),
        name: input.name,
        description: input.description ?? null,
        is_public: input["os-volume-type-access:is_public"] ?? true,
        extra_specs: input.extra_specs ?? {},
      });
      cinder.quotas.addType(type.name);
      return ok({ volume_type: view(call, type) });
    },
    "GET /:id": (call) => ok({ volume_type: view(call, find(call)) }),
    "DELETE /:id": (call) => {
      requireAdmin(call.caller, "volume_extension:type_delete");
      const type = find(call);
      if (type === cinder.defaultType)
        throw badRequest(`The volume type ${type.id} is the default type and cannot be deleted.`);
      if (cinder.volumes.count("type", type) > 0) throw badRequest("Target volume type is still in use.");
      types.delete(type);
      cinder.quotas.removeType(type.name);
      return accepted();
    },
    "GET /:id/extra_specs": (call) => ok({ extra_specs: visibleSpecs(call, find(call)) }),
    "POST /:id/extra_specs": (call) => {
      requireAdmin(call.caller, "volume_extension:types_extra_specs:create");
      const [type, extra_specs] = [find(call), unwrap(call.body, "extra_specs", metadata)];
      if (cinder.volumes.count("type", type) > 0) throw badRequest("Volume Type is currently in use.");
      types.update(type, { extra_specs: { ...type.extra_specs, ...extra_specs } });
      return ok({ extra_specs });
    },
  });
}

function visibleSpecs({ caller }: Call, { extra_specs }: VolumeType): Metadata {
  return caller.isAdmin
    ? extra_specs
    : pick(extra_specs, "multiattach", "replication_enabled", "RESKEY:availability_zones");
}

function view(call: Call, type: VolumeType): object {
  return { ...type, extra_specs: visibleSpecs(call, type), "os-volume-type-access:is_public": type.is_public };
}
