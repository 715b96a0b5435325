import { randomUUID } from "node:crypto";
import { isObject } from "../../core/json.ts";
import type { Table } from "../../core/table.ts";
import { type Call, created, noContent, ok, type Routes, under } from "../api/call.ts";
import { ApiError, badRequest, conflict, fail } from "../api/errors.ts";
import { paginate } from "../api/listing.ts";
import { repr, str } from "../api/values.ts";
import {
  type Attributes,
  boolean,
  type Check,
  defining,
  editable,
  mandatory,
  oneOf,
  readFields,
  text,
  textUpTo,
  uuid,
} from "./attributes.ts";
import { invalidOption, missing, notAllowed } from "./errors.ts";
import { unwrap } from "./kind.ts";
import type { Flavor, FlavorProfile } from "./model.ts";
import { type Octavia, requireProvider } from "./state.ts";

/** What the amphora provider takes in a profile. */
const AMPHORA_OPTIONS: Readonly<Record<string, Check>> = {
  loadbalancer_topology: oneOf("SINGLE", "ACTIVE_STANDBY"),
  compute_flavor: text,
  amp_image_tag: text,
  sriov_vip: boolean,
  allow_member_sriov: boolean,
};

/** A collection that belongs to no project, and that only an administrator changes. */
interface Catalogue<Row extends { readonly id: string }> {
  readonly noun: string;
  readonly singular: string;
  readonly links: string;
  readonly table: Table<Row>;
  readonly attributes: Attributes;
  readonly isPublic: boolean;
  /** Refuses an object, new or as it would be after `changes`. */
  check(row: Row, changes?: Partial<Row>): void;
  refuseDeletion(row: Row): void;
}

const inUse = (noun: string, id: string): ApiError => conflict(`${noun} ${id} is in use and cannot be modified.`);

export function flavorRoutes(octavia: Octavia): Routes {
  const { flavors, flavorProfiles, loadBalancers } = octavia;

  function refuseUsedProfile({ id }: FlavorProfile): void {
    if (flavors.count("flavor_profile_id", id) > 0) throw inUse("Flavor profile", id);
  }

  return {
    ...catalogueRoutes<FlavorProfile>(octavia, {
      noun: "Flavor Profile",
      singular: "flavorprofile",
      links: "flavorprofile_links",
      table: flavorProfiles,
      attributes: { name: mandatory(text), provider_name: mandatory(text), flavor_data: mandatory(textUpTo(4096)) },
      isPublic: false,
      check(row, changes) {
        if (changes?.flavor_data !== undefined || changes?.provider_name !== undefined) refuseUsedProfile(row);
        if (!changes || changes.flavor_data !== undefined) checkOptions(row);
      },
      refuseDeletion: refuseUsedProfile,
    }),
    ...catalogueRoutes<Flavor>(octavia, {
      noun: "Flavor",
      singular: "flavor",
      links: "flavors_links",
      table: flavors,
      attributes: {
        name: mandatory(text),
        description: editable(text),
        enabled: editable(boolean, true),
        flavor_profile_id: defining(uuid),
      },
      isPublic: true,
      // Octavia leaves these to its database, and words only one of the failures.
      check({ id, name, flavor_profile_id }, changes) {
        if (flavors.where("name", name).some((other) => other.id !== id)) {
          throw changes ? new ApiError(500, "Duplicate entry") : conflict(`A flavor of ${name} already exists.`);
        }
        if (!flavorProfiles.get(flavor_profile_id)) throw new ApiError(500, "A foreign key constraint fails");
      },
      refuseDeletion({ id }) {
        if (loadBalancers.count("flavor_id", id) > 0) throw inUse("Flavor", id);
      },
    }),
  };
}

function checkOptions({ provider_name, flavor_data }: FlavorProfile): void {
  let options: unknown;
  try {
    options = JSON.parse(flavor_data);
  } catch {
    throw invalidOption(flavor_data, "flavor_data");
  }
  requireProvider(provider_name);
  const faults = isObject(options)
    ? Object.entries(options).map(([key, value]) =>
        Object.hasOwn(AMPHORA_OPTIONS, key)
          ? AMPHORA_OPTIONS[key]?.(value)
          : `Additional properties are not allowed (${repr(key)} was unexpected)`,
      )
    : [`${repr(options)} is not of type 'object'`];
  const fault = faults.find(Boolean);
  if (fault) throw new ApiError(501, `Provider '${provider_name}' does not support a requested option: ${fault}`);
}

function catalogueRoutes<Row extends { readonly id: string }>(octavia: Octavia, catalogue: Catalogue<Row>): Routes {
  const { noun, singular, table, attributes } = catalogue;

  function authorize({ caller, request }: Call): void {
    if (!caller.isAdmin && !(catalogue.isPublic && request.method === "GET")) throw notAllowed();
  }

  function find(call: Call): Row {
    authorize(call);
    return table.get(call.param("id")) ?? fail(missing(noun, call.param("id")));
  }

  return under(`/${singular}s`, {
    "GET ": (call) => {
      authorize(call);
      const filters = [...call.query].filter(([name]) => name !== "limit" && name !== "marker");
      if (filters.some(([name]) => name !== "id" && !Object.hasOwn(attributes, name))) {
        throw badRequest("One or more arguments are either duplicate or invalid");
      }
      const { items, next } = paginate(call, {
        sorted: table.all(),
        matches: (row) =>
          filters.every(([name, value]) => str(row[name as keyof Row]).toLowerCase() === value.toLowerCase()),
        pageSize: octavia.neutron.region.settings.pageSize,
      });
      return ok({ [`${singular}s`]: items, [catalogue.links]: next ? [{ rel: "next", href: next.href }] : [] });
    },
    "POST ": (call) => {
      const row = { id: randomUUID(), ...readFields(attributes, unwrap(call, singular), "create") } as unknown as Row;
      authorize(call);
      catalogue.check(row);
      return created({ [singular]: table.add(row) });
    },
    "GET /:id": (call) => ok({ [singular]: find(call) }),
    "PUT /:id": (call) => {
      const changes = readFields(attributes, unwrap(call, singular), "update") as Partial<Row>;
      const row = find(call);
      catalogue.check({ ...row, ...changes }, changes);
      return ok({ [singular]: table.update(row, changes) });
    },
    "DELETE /:id": (call) => {
      const row = find(call);
      catalogue.refuseDeletion(row);
      table.delete(row);
      return noContent();
    },
  });
}
