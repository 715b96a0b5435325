import { randomUUID } from "node:crypto";
import { accepted, ok, owns, type Routes } from "../api/call.ts";
import { badRequest } from "../api/errors.ts";
import { anything, openObject, record, string, unwrap } from "../api/schema.ts";
import { DATASTORE, datastore, PARAMETERS, versionId, versionOf } from "./datastores.ts";
import type { Configuration, Instance, Trove } from "./state.ts";
import { listOf, now, unprocessable, word } from "./wire.ts";

const FIELDS = { name: word, description: word, values: record(string(), anything) };

const HAS_TYPE = {
  integer: (value: unknown) => Number.isInteger(value) || typeof value === "boolean",
  // To Python, a number without a fraction is no float.
  float: (value: unknown) => typeof value === "number" && !Number.isInteger(value),
  string: (value: unknown) => typeof value === "string",
  boolean: (value: unknown) => typeof value === "boolean",
};

export function configurationRoutes(trove: Trove): Routes {
  const { configurations, instances } = trove;
  const usersOf = ({ id }: Configuration): Instance[] => instances.where("configurationId", id);
  const full = (group: Configuration): object => ({
    configuration: { ...brief(group), values: group.values, instance_count: usersOf(group).length },
  });

  return {
    "GET /configurations": (call) => {
      const own = configurations.all().filter(({ projectId }) => owns(call.caller, projectId));
      return listOf(call, "configurations", own, ({ id }) => id, brief);
    },
    "GET /configurations/:id": ({ param, caller }) => ok(full(trove.findConfiguration(param("id"), caller))),

    "POST /configurations": ({ body, caller: { projectId } }) => {
      const fields = unwrap(body, "configuration", openObject({ ...FIELDS, datastore }, "values", "name"));
      const { name, description = null, values } = fields;
      const version = versionOf(fields.datastore);
      checkValues(values, version);
      return ok(
        full(
          configurations.add({
            id: randomUUID(),
            name,
            description,
            values,
            version,
            projectId,
            created: now(),
            updated: now(),
          }),
        ),
      );
    },

    "PUT /configurations/:id": ({ param, caller, body }) => {
      const { values = {}, ...labels } = unwrap(body, "configuration", openObject(FIELDS));
      const group = trove.findConfiguration(param("id"), caller);
      checkValues(values, group.version);
      configurations.update(group, { ...labels, values, updated: now() });
      for (const instance of usersOf(group)) instances.update(instance, { status: statusWith(group) });
      return accepted();
    },

    "DELETE /configurations/:id": ({ param, caller }) => {
      const group = trove.findConfiguration(param("id"), caller);
      if (usersOf(group).length > 0) {
        throw badRequest(
          "A configuration group cannot be deleted if it is associated with one or more non-terminated instances.",
        );
      }
      configurations.delete(group);
      return accepted();
    },
  };
}

/** The status of an instance that has just been given the group's values. */
export function statusWith({ values }: Configuration): Instance["status"] {
  return Object.keys(values).some((name) => PARAMETERS.get(name)?.restart_required) ? "RESTART_REQUIRED" : "ACTIVE";
}

function brief({ id, name, description, created, updated, version }: Configuration): object {
  const ofDatastore = {
    datastore_name: DATASTORE,
    datastore_version_name: version,
    datastore_version_id: versionId(version),
  };
  return { id, name, description, created, updated, ...ofDatastore };
}

function checkValues(values: Configuration["values"], version: string): void {
  for (const [name, value] of Object.entries(values)) {
    const rule = PARAMETERS.get(name.toLowerCase());
    const parameter = `configuration parameter ${name}`;
    if (!rule) throw unprocessable(`The ${parameter} is not supported for this datastore: ${DATASTORE} ${version}.`);
    const { type, min = -Infinity, max = Infinity } = rule;
    if (!HAS_TYPE[type](value)) throw unprocessable(`The value provided for the ${parameter} is not of type ${type}.`);
    if (Number(value) < min)
      throw unprocessable(`The value for the ${parameter} is less than the minimum allowed: ${min}`);
    if (Number(value) > max)
      throw unprocessable(`The value for the ${parameter} is greater than the maximum allowed: ${max}`);
  }
}
