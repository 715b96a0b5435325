import { randomUUID } from "node:crypto";
import { omit, pick } from "../../core/json.ts";
import { accepted, type Call, ok, type Routes, requireAdmin, under } from "../api/call.ts";
import { badRequest, conflict, notFound } from "../api/errors.ts";
import { paginate } from "../api/listing.ts";
import { boolean, nullable, object, openObject, record, type Schema, string, unwrap } from "../api/schema.ts";
import { isTrue } from "../api/values.ts";
import type { Cinder, Metadata, VolumeType } from "./state.ts";

export const extraSpecs: Schema<Metadata> = record(string({ pattern: /^[a-zA-Z0-9-_:. /]{1,255}$/ }), string());

/** A new type's keys may have spaces and slashes, but those that are added later may not. */
const addedSpecs = record(string({ pattern: /^[a-zA-Z0-9-_:.]{1,255}$/ }), string());

const createSchema = openObject(
  {
    name: string({ min: 1 }),
    description: nullable(string()),
    extra_specs: nullable(extraSpecs),
    "os-volume-type-access:is_public": boolean,
  },
  "name",
);

const updateSchema = object({
  name: nullable(string({ min: 1 })),
  description: nullable(string()),
  is_public: boolean,
});

export function volumeTypeRoutes(cinder: Cinder): Routes {
  const { types } = cinder;

  function find({ param, caller }: Call): VolumeType {
    return param("id") === "default" ? cinder.defaultType : cinder.typeWithId(param("id"), caller);
  }

  /** Unless asked otherwise, even an admin is shown only the public types and those granted to the project. */
  function isListed({ caller, query }: Call, { is_public, projects }: VolumeType): boolean {
    const wanted = (caller.isAdmin && query.get("is_public")) || "true";
    if (wanted.toLowerCase() === "none") return true;
    return isTrue(wanted) ? is_public || projects.includes(caller.projectId) : !is_public;
  }

  function requireFreeName(name: string, own?: VolumeType): void {
    if (types.where("name", name).some((type) => type !== own)) throw conflict(`Volume Type ${name} already exists.`);
  }

  function unusedType(call: Call, rule: string): VolumeType {
    requireAdmin(call.caller, `volume_extension:types_extra_specs:${rule}`);
    if (cinder.volumes.count("type", find(call)) > 0) throw badRequest("Volume Type is currently in use.");
    return find(call);
  }

  return under("/types", {
    "GET ": (call) => {
      const sorted = types
        .all()
        .filter((type) => isListed(call, type))
        .reverse();
      const page = paginate(call, { sorted, pageSize: cinder.region.settings.pageSize });
      const links = page.next && { volume_type_links: [{ rel: "next", href: page.next.href }] };
      return ok({ volume_types: page.items.map((type) => view(call, type)), ...links });
    },
    "POST ": (call) => {
      requireAdmin(call.caller, "volume_extension:type_create");
      const input = unwrap(call.body, "volume_type", createSchema);
      requireFreeName(input.name);
      const type = types.add({
        id: randomUUID(),
        name: input.name,
        description: input.description ?? null,
        is_public: input["os-volume-type-access:is_public"] ?? true,
        extra_specs: input.extra_specs ?? {},
        qos_specs_id: null,
        projects: [],
      });
      cinder.quotas.addType(type.name);
      return ok({ volume_type: view(call, type) });
    },
    "GET /:id": (call) => ok({ volume_type: view(call, find(call)) }),
    "PUT /:id": (call) => {
      requireAdmin(call.caller, "volume_extension:type_update");
      const { name, description, is_public } = unwrap(call.body, "volume_type", updateSchema);
      // Null means "no change".
      const changes = { name: name ?? undefined, description: description ?? undefined, is_public };
      if (Object.values(changes).every((value) => value === undefined)) {
        throw badRequest("Specify volume type name, description, is_public or a combination thereof.");
      }
      const type = find(call);
      if (name) {
        requireFreeName(name, type);
        cinder.quotas.renameType(type.name, name);
      }
      return ok({ volume_type: view(call, types.update(type, changes)) });
    },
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
      const [extra_specs, type] = [unwrap(call.body, "extra_specs", addedSpecs), unusedType(call, "create")];
      types.update(type, { extra_specs: { ...type.extra_specs, ...extra_specs } });
      return ok({ extra_specs });
    },
    "DELETE /:id/extra_specs/:key": (call) => {
      const [type, key] = [unusedType(call, "delete"), call.param("key")];
      if (!Object.hasOwn(type.extra_specs, key)) {
        throw notFound(`Volume Type ${type.id} has no extra specs with key ${key}.`);
      }
      types.update(type, { extra_specs: omit(type.extra_specs, key) });
      return accepted();
    },
  });
}

function visibleSpecs({ caller }: Call, { extra_specs }: VolumeType): Metadata {
  return caller.isAdmin
    ? extra_specs
    : pick(extra_specs, "multiattach", "replication_enabled", "RESKEY:availability_zones");
}

function view(call: Call, type: VolumeType): object {
  return {
    ...pick(type, "id", "name", "description", "is_public"),
    extra_specs: visibleSpecs(call, type),
    "os-volume-type-access:is_public": type.is_public,
    ...(call.caller.isAdmin && pick(type, "qos_specs_id")),
  };
}
