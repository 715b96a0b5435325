import { randomUUID } from "node:crypto";
import { pick } from "../../core/json.ts";
import { type Call, noContent, ok, owns, type Routes, under } from "../api/call.ts";
import { badRequest, fail, forbidden, notFound } from "../api/errors.ts";
import { readCount } from "../api/listing.ts";
import { array, integer, object, oneOf, unwrap } from "../api/schema.ts";
import type { ServerGroup } from "./model.ts";
import { name } from "./schemas.ts";
import type { Nova } from "./state.ts";

export function serverGroupRoutes(nova: Nova): Routes {
  const { groups } = nova;

  function find({ param, caller }: Call): ServerGroup {
    const group = groups.get(param("id"));
    return group && owns(caller, group.projectId)
      ? group
      : fail(notFound(`Instance group ${param("id")} could not be found.`));
  }

  function view({ version }: Call, group: ServerGroup): object {
    return {
      ...pick(group, "id", "name"),
      members: nova.servers.where("groupId", group.id).map((server) => server.id),
      ...version.before("2.64", { policies: [group.policy], metadata: {} }),
      ...version.since("2.64", pick(group, "policy", "rules")),
      ...version.since("2.13", { project_id: group.projectId, user_id: group.userId }),
    };
  }

  return under("/os-server-groups", {
    "GET ": (call) => {
      const { caller, query } = call;
      const all =
        caller.isAdmin && query.has("all_projects") ? groups.all() : groups.where("projectId", caller.projectId);
      // This list has no marker and no links.
      const { pageSize } = nova.region.settings;
      const page = all
        .slice(readCount(query, "offset"))
        .slice(0, Math.min(readCount(query, "limit") || pageSize, pageSize));
      return ok({ server_groups: page.map((group) => view(call, group)) });
    },
    "POST ": (call) => {
      const { projectId, userId } = call.caller;
      const input = readRequest(call);
      if (!nova.quotas.allows(projectId, "server_groups", groups.count("projectId", projectId) + 1)) {
        throw forbidden("Quota exceeded, too many server groups.");
      }
      return ok({ server_group: view(call, groups.add({ id: randomUUID(), projectId, userId, ...input })) });
    },
    "GET /:id": (call) => ok({ server_group: view(call, find(call)) }),
    "DELETE /:id": (call) => {
      groups.delete(find(call));
      return noContent();
    },
  });
}

function readRequest({ body, version }: Call): Pick<ServerGroup, "name" | "policy" | "rules"> {
  const policy = oneOf(
    "anti-affinity",
    "affinity",
    ...(version.atLeast("2.15") ? ["soft-anti-affinity", "soft-affinity"] : []),
  );
  if (!version.atLeast("2.64")) {
    const input = unwrap(
      body,
      "server_group",
      object({ name, policies: array(policy, { min: 1, max: 1 }) }, "name", "policies"),
    );
    return { name: input.name, policy: input.policies.join(), rules: {} };
  }
  const rules = object({ max_server_per_host: integer(1) });
  const input = { rules: {}, ...unwrap(body, "server_group", object({ name, policy, rules }, "name", "policy")) };
  if (Object.keys(input.rules).length > 0 && input.policy !== "anti-affinity")
    throw badRequest("Only anti-affinity policy supports rules.");
  return input;
}
