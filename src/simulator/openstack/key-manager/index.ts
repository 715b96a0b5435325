import { STATUS_CODES } from "node:http";
import { type Handler, under } from "../api/call.ts";
import { forbidden, unauthorized } from "../api/errors.ts";
import { keystoneErrorReply, type Service } from "../api/service.ts";
import { containerRoutes } from "./container.ts";
import { orderRoutes } from "./order.ts";
import { secretRoutes } from "./secret.ts";
import type { Barbican } from "./state.ts";

export { Barbican } from "./state.ts";

export function keyManagerService(barbican: Barbican): Service {
  const version = { id: "v1", status: "stable", links: [{ rel: "self", href: `${barbican.url}/` }] };
  const routes = { ...secretRoutes(barbican), ...containerRoutes(barbican), ...orderRoutes(barbican) };
  return {
    name: "key-manager",
    catalog: { type: "key-manager", name: "barbican", path: "" },
    openRoutes: { "GET /": () => ({ status: 300, body: { versions: { values: [version] } } }) },
    routes: under("/v1", Object.fromEntries(Object.entries(routes).map(([route, run]) => [route, forMembers(run)]))),
    // A payload comes as plain text or bytes.
    isRaw: true,
    errorReply(error) {
      const { status, message } = error;
      if (status === 401) return keystoneErrorReply(error);
      return { status, body: { code: status, title: STATUS_CODES[status], description: message } };
    },
  };
}

function forMembers(handler: Handler): Handler {
  return (call) => {
    const { userId, projectId, roles } = call.caller;
    if (!userId) throw unauthorized();
    if (projectId && roles.includes("member")) return handler(call);
    throw forbidden("Attempt not allowed - please review your user/project privileges");
  };
}
