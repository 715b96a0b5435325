import { randomUUID } from "node:crypto";
import { omit, pick } from "../../core/json.ts";
import { accepted, type Call, ok, type Reply, type Routes, requireAdmin, since, under } from "../api/call.ts";
import { conflict, notFound } from "../api/errors.ts";
import { linkedList, paginate, readCount, readSortKeys, sortBy } from "../api/listing.ts";
import { anything, boolean, integer, nullable, object, record, string, unwrap } from "../api/schema.ts";
import { isTrue } from "../api/values.ts";
import type { Flavor } from "./model.ts";
import { name } from "./schemas.ts";
import type { Nova } from "./state.ts";

const SORT_FIELDS: Readonly<Record<string, keyof Flavor>> = {
  flavorid: "id",
  id: "id",
  name: "name",
  memory_mb: "ram",
  root_gb: "disk",
  vcpus: "vcpus",
  ephemeral_gb: "ephemeral",
  swap: "swap",
};
const PLAIN = { description: null, ephemeral: 0, swap: 0, rxtxFactor: 1, isPublic: true, extraSpecs: {}, projects: [] };
const description = nullable(string({ max: 65_535 }));
const extraSpecs = record(string({ pattern: /^[a-zA-Z0-9-_:. ]{1,255}$/ }), (value, field) =>
  string()(typeof value === "number" ? String(value) : value, field),
);

export function seedFlavors({ flavors }: Nova): void {
  flavors.add({ ...PLAIN, id: "1", name: "m1.tiny", vcpus: 1, ram: 512, disk: 1 });
  flavors.add({ ...PLAIN, id: "2", name: "m1.small", vcpus: 1, ram: 2048, disk: 20 });
  flavors.add({ ...PLAIN, id: "3", name: "m1.medium", vcpus: 2, ram: 4096, disk: 40 });
}

export function flavorRoutes(nova: Nova): Routes {
  const { flavors } = nova;
  const find = ({ param, caller }: Call): Flavor => nova.findFlavor(param("id"), caller);

  function summary({ version }: Call, flavor: Flavor): object {
    return {
      ...pick(flavor, "id", "name"),
      links: nova.links("flavors", flavor.id),
      ...version.since("2.55", pick(flavor, "description")),
    };
  }

  function detail(call: Call, flavor: Flavor): object {
    return {
      ...summary(call, flavor),
      ...pick(flavor, "ram", "disk", "vcpus"),
      swap: call.version.atLeast("2.75") ? flavor.swap : flavor.swap || "",
      "OS-FLV-EXT-DATA:ephemeral": flavor.ephemeral,
      "OS-FLV-DISABLED:disabled": false,
      "os-flavor-access:is_public": flavor.isPublic,
      rxtx_factor: flavor.rxtxFactor,
      ...call.version.since("2.61", { extra_specs: flavor.extraSpecs }),
    };
  }

  function list(call: Call, view: typeof detail): Reply {
    const { query, caller } = call;
    const access = (caller.isAdmin && query.get("is_public")) || "true";
    const isWanted = ({ isPublic, projects }: Flavor): boolean =>
      access.toLowerCase() === "none" || (isTrue(access) ? isPublic || projects.includes(caller.projectId) : !isPublic);
    const [minRam = 0, minDisk = 0] = [readCount(query, "minRam"), readCount(query, "minDisk")];
    const keys = [...readSortKeys(query, Object.keys(SORT_FIELDS), "asc"), { key: "id", descending: false }];
    const page = paginate(call, {
      sorted: sortBy(flavors.all(), keys, (flavor, key) => flavor[SORT_FIELDS[key] ?? "id"]),
      matches: (flavor) => isWanted(flavor) && flavor.ram >= minRam && flavor.disk >= minDisk,
      pageSize: nova.region.settings.pageSize,
    });
    return ok(linkedList("flavors", page, (flavor) => view(call, flavor)));
  }

  function create({ body, caller, version }: Call): Flavor {
    requireAdmin(caller, "os_compute_api:os-flavor-manage:create");
    const shape = {
      name,
      id: nullable((value, field) =>
        string({ pattern: /^[\w. -]+$/ })(typeof value === "number" ? String(value) : value, field),
      ),
      ram: integer(1),
      vcpus: integer(1),
      disk: integer(),
      swap: integer(),
      "OS-FLV-EXT-DATA:ephemeral": integer(),
      rxtx_factor: anything,
      "os-flavor-access:is_public": boolean,
      ...version.since("2.55", { description }),
    };
    const input = unwrap(body, "flavor", object(shape, "name", "ram", "vcpus", "disk"));
    if (flavors.count("name", input.name) > 0) throw conflict(`Flavor with name ${input.name} already exists.`);
    if (flavors.get(input.id)) throw conflict(`Flavor with ID ${input.id} already exists.`);
    return flavors.add({
      ...PLAIN,
      ...pick(input, "name", "ram", "vcpus", "disk"),
      id: input.id ?? randomUUID(),
      description: input.description ?? null,
      swap: input.swap ?? 0,
      ephemeral: input["OS-FLV-EXT-DATA:ephemeral"] ?? 0,
      rxtxFactor: Number(input.rxtx_factor) || 1,
      isPublic: input["os-flavor-access:is_public"] ?? true,
    });
  }

  function heldKey(call: Call): string {
    if (Object.hasOwn(find(call).extraSpecs, call.param("key"))) return call.param("key");
    throw notFound(`Flavor ${call.param("id")} has no extra specs with key ${call.param("key")}.`);
  }

  return under("/flavors", {
    "GET ": (call) => list(call, summary),
    "GET /detail": (call) => list(call, detail),
    "POST ": (call) => ok({ flavor: detail(call, create(call)) }),
    "GET /:id": (call) => ok({ flavor: detail(call, find(call)) }),
    ...since("2.55", {
      "PUT /:id": (call) => {
        const changes = unwrap(call.body, "flavor", object({ description }, "description"));
        requireAdmin(call.caller, "os_compute_api:os-flavor-manage:update");
        return ok({ flavor: detail(call, flavors.update(find(call), changes)) });
      },
    }),
    "DELETE /:id": (call) => {
      requireAdmin(call.caller, "os_compute_api:os-flavor-manage:delete");
      flavors.delete(find(call));
      return accepted();
    },
    "GET /:id/os-extra_specs": (call) => ok({ extra_specs: find(call).extraSpecs }),
    "POST /:id/os-extra_specs": (call) => {
      requireAdmin(call.caller, "os_compute_api:os-flavor-extra-specs:create");
      const extra_specs = unwrap(call.body, "extra_specs", extraSpecs);
      flavors.update(find(call), { extraSpecs: { ...find(call).extraSpecs, ...extra_specs } });
      return ok({ extra_specs });
    },
    "GET /:id/os-extra_specs/:key": (call) => ok(pick(find(call).extraSpecs, heldKey(call))),
    "DELETE /:id/os-extra_specs/:key": (call) => {
      requireAdmin(call.caller, "os_compute_api:os-flavor-extra-specs:delete");
      flavors.update(find(call), { extraSpecs: omit(find(call).extraSpecs, heldKey(call)) });
      return { status: 200 };
    },
  });
}
