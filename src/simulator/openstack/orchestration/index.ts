import { STATUS_CODES } from "node:http";
import {
  accepted,
  type Call,
  created,
  type Handler,
  noContent,
  ok,
  owns,
  type Reply,
  type Routes,
  under,
} from "../api/call.ts";
import { type ApiError, fail, forbidden, notFound } from "../api/errors.ts";
import { readCount } from "../api/listing.ts";
import type { Service } from "../api/service.ts";
import type { Region } from "../region.ts";
import { Heat, type Stack } from "./state.ts";
import { truthOf } from "./template.ts";
import { detailOf, environmentOf, summaryOf, urlOf } from "./views.ts";
import { createStack, updateStack } from "./writes.ts";

export function orchestrationServices(region: Region): Service[] {
  const links = [{ rel: "self", href: `${region.url}/orchestration/v1/` }];
  const routes = Object.entries(stackRoutes(new Heat(region))).map(([route, handler]) => [
    route,
    inOwnProject(handler),
  ]);
  return [
    {
      name: "orchestration",
      catalog: { type: "orchestration", name: "heat", path: "/v1/{project_id}" },
      openRoutes: { "GET /": () => ({ status: 300, body: { versions: [{ id: "v1.0", status: "CURRENT", links }] } }) },
      routes: under("/v1/:project/stacks", Object.fromEntries(routes)),
      errorReply,
    },
  ];
}

function stackRoutes(heat: Heat): Routes {
  const { stacks } = heat;

  /** The stack at its own URL, in which both the name and the id must be right. */
  function find({ param, caller }: Call): Stack {
    const stack = stacks.get(param("id"));
    return stack?.stack_name === param("name") && owns(caller, stack.project) ? stack : fail(missing(param("name")));
  }

  function findLiving(call: Call): Stack {
    const stack = find(call);
    return stack.deletion_time ? fail(missing(stack.stack_name)) : stack;
  }

  function redirect({ param, caller, url }: Call): Reply {
    const byId = stacks.get(param("key"));
    const stack = byId && owns(caller, byId.project) ? byId : heat.named(caller.projectId, param("key"));
    return { status: 302, headers: { Location: urlOf(heat, stack ?? fail(missing(param("key")))) + url.search } };
  }

  function list({ caller, query }: Call): Reply {
    const allows = (key: string, value: string): boolean => !query.has(key) || query.getAll(key).includes(value);
    const found = stacks
      .all()
      .filter((stack) => owns(caller, stack.project) && (!stack.deletion_time || truthOf(query.get("show_deleted"))))
      .filter(({ id, stack_name }) => allows("id", id) && allows("name", stack_name))
      .map((stack) => ({ ...summaryOf(heat, stack), ...(caller.isAdmin && { project: stack.project }) }));
    return ok({ stacks: found.toReversed() });
  }

  function update(call: Call): Reply {
    updateStack(heat, call, findLiving(call));
    return accepted();
  }

  function events(call: Call): Reply {
    const { query } = call;
    const found = find(call).events.filter((event) =>
      event.resource_status.endsWith(query.get("resource_status") ?? ""),
    );
    const ordered = query.get("sort_dir") === "desc" ? found.toReversed() : found;
    return ok({ events: ordered.slice(0, readCount(query, "limit")) });
  }

  return {
    "GET ": list,
    "POST ": (call) => {
      const stack = createStack(heat, call);
      return created({ stack: { id: stack.id, links: [{ rel: "self", href: urlOf(heat, stack) }] } });
    },
    "ALL /:key": redirect,
    "GET /:name/:id": (call) =>
      ok({ stack: detailOf(heat, find(call), truthOf(call.query.get("resolve_outputs")) ?? true) }),
    "PUT /:name/:id": update,
    "PATCH /:name/:id": update,
    "DELETE /:name/:id": (call) => {
      heat.delete(findLiving(call));
      return noContent();
    },
    "GET /:name/:id/template": (call) => ok(find(call).deployment.definition.template),
    "GET /:name/:id/environment": (call) => ok(environmentOf(find(call))),
    "GET /:name/:id/files": (call) => ok(find(call).deployment.definition.files),
    "GET /:name/:id/resources": (call) =>
      ok({ resources: find(call).deployment.list(readCount(call.query, "nested_depth") ?? 0) }),
    "GET /:name/:id/events": events,
  };
}

function inOwnProject(handler: Handler): Handler {
  return (call) =>
    owns(call.caller, call.param("project"))
      ? handler(call)
      : fail(forbidden("You are not authorized to complete this action."));
}

function missing(name: string): ApiError {
  return notFound(`The Stack (${name}) could not be found.`, "EntityNotFound");
}

function errorReply({ status, message, type }: ApiError): Reply {
  const title = STATUS_CODES[status] ?? "";
  const error = { type: type ?? `HTTP${title.replaceAll(" ", "")}`, message, traceback: null };
  return { status, body: { code: status, title, explanation: `${title}.`, error } };
}
