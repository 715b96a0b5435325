import type { JsonObject } from "../../core/json.ts";
import { type Call, created, type Routes } from "../api/call.ts";
import { badRequest, fail, forbidden, notFound } from "../api/errors.ts";
import { array, nullable, object, strictInteger, string, unwrap } from "../api/schema.ts";
import { expected } from "./catalog.ts";
import { authorize, collectionRoutes, description, duplicate, idString, linked, newId } from "./collection.ts";
import type { Limit, RegisteredLimit } from "./rows.ts";
import type { Keystone } from "./state.ts";

const amount = strictInteger(-1);
const SUBJECT = { service_id: string(), region_id: nullable(string({ min: 1 })), resource_name: string({ min: 1 }) };
const REGISTERED = { ...SUBJECT, default_limit: amount, description };
const OVERRIDE = { resource_limit: amount, description };
const registration = object(REGISTERED, "service_id", "resource_name", "default_limit");
const override = object(
  { ...SUBJECT, ...OVERRIDE, project_id: nullable(idString), domain_id: nullable(idString) },
  "service_id",
  "resource_name",
  "resource_limit",
);

type Subject = Pick<RegisteredLimit, keyof typeof SUBJECT>;

export function limitRoutes(keystone: Keystone): Routes {
  const { registeredLimits, limits } = keystone;

  function registeredFor({ service_id, region_id, resource_name }: Subject, noun: string): RegisteredLimit | undefined {
    if (!keystone.services.get(service_id)) throw expected("service_id", noun);
    if (region_id !== null && !keystone.regions.get(region_id)) throw expected("region_id", noun);
    return registeredLimits
      .where("service_id", service_id)
      .find((other) => other.region_id === region_id && other.resource_name === resource_name);
  }

  function requireUnused(registered: RegisteredLimit): void {
    if (limits.count("registered", registered) === 0) return;
    throw forbidden(
      `Unable to update or delete registered limit ${registered.id} because there are project limits associated with it.`,
    );
  }

  function register(input: ReturnType<typeof registration>): JsonObject {
    const registered = { id: newId(), region_id: null, description: null, ...input };
    if (registeredFor(registered, "registered_limit")) throw duplicate("registered_limit", "Duplicate entry");
    return linked(keystone, "registered_limit", registeredLimits.add(registered));
  }

  function updateRegistered(registered: RegisteredLimit, { body }: Call): void {
    const input = unwrap(body, "registered_limit", object(REGISTERED));
    const twin = registeredFor({ ...registered, ...input }, "registered_limit");
    requireUnused(registered);
    // Keystone finds the limit itself, if the request names any part of its subject and changes none.
    if (twin && Object.keys(SUBJECT).some((key) => key in input))
      throw duplicate("registered_limit", "Duplicate entry");
    registeredLimits.update(registered, input);
  }

  function createLimit(input: ReturnType<typeof override>): JsonObject {
    if ("project_id" in input === "domain_id" in input) {
      throw badRequest("Invalid input for field/attribute 0. It is not valid under exactly one of the given schemas.");
    }
    const field = "project_id" in input ? "project_id" : "domain_id";
    const owner = keystone.projects.get(input[field]);
    if (!owner || (field === "domain_id" && !owner.is_domain)) throw expected(field, "limit");
    const registered =
      registeredFor({ region_id: null, ...input }, "limit") ??
      fail(forbidden("Unable to create a limit that has no corresponding registered limit."));
    if (limits.where("registered", registered).some((other) => (other.project_id ?? other.domain_id) === owner.id)) {
      throw duplicate("limit", "Duplicate entry");
    }
    const limit = limits.add({
      id: newId(),
      registered,
      project_id: owner.is_domain ? null : owner.id,
      domain_id: owner.is_domain ? owner.id : null,
      resource_limit: input.resource_limit,
      description: input.description ?? null,
    });
    return linked(keystone, "limit", view(limit));
  }

  return {
    "POST /registered_limits": (call) => {
      authorize(call, "create_registered_limits");
      const inputs = unwrap(call.body, "registered_limits", array(registration, { min: 1 }));
      return created({ registered_limits: inputs.map(register) });
    },
    "POST /limits": (call) => {
      authorize(call, "create_limits");
      return created({ limits: unwrap(call.body, "limits", array(override, { min: 1 })).map(createLimit) });
    },
    ...collectionRoutes(keystone, {
      noun: "registered_limit",
      table: registeredLimits,
      filters: Object.keys(SUBJECT),
      view: (registered) => registered,
      isOpen: () => true,
      missing: (id) => notFound(`Could not find registered limit for ${id}.`),
      update: updateRegistered,
      remove(registered) {
        requireUnused(registered);
        registeredLimits.delete(registered);
      },
    }),
    ...collectionRoutes(keystone, {
      noun: "limit",
      table: limits,
      filters: [...Object.keys(SUBJECT), "project_id", "domain_id"],
      view,
      // Even an admin, whose token is for a project, lists only that project's limits.
      listed: ({ caller }) => (caller.projectId ? limits.where("project_id", caller.projectId) : limits.all()),
      isOpen: ({ caller, param }, limit) => (param("id") ? limit?.project_id === caller.projectId : !!caller.projectId),
      missing: (id) => notFound(`Could not find limit for ${id}.`),
      update(limit, { body }) {
        // Keystone answers 200 to a limit of 0 or an empty description, and ignores it.
        const input = unwrap(body, "limit", object(OVERRIDE));
        const { resource_limit, description } = input;
        limits.update(limit, { ...(resource_limit && { resource_limit }), ...(description && { description }) });
      },
      remove: (limit) => limits.delete(limit),
    }),
  };
}

function view({ registered, ...limit }: Limit): JsonObject {
  const { service_id, region_id, resource_name } = registered;
  return { ...limit, service_id, region_id, resource_name };
}
