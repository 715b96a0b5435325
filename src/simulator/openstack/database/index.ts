import { ok, under } from "../api/call.ts";
import type { Service } from "../api/service.ts";
import type { Nova } from "../compute/state.ts";
import { configurationRoutes } from "./configuration.ts";
import { datastoreRoutes } from "./datastores.ts";
import { guestRoutes } from "./guest.ts";
import { instanceRoutes } from "./instance.ts";
import { Trove } from "./state.ts";
import { errorReply } from "./wire.ts";

export function databaseServices(nova: Nova): Service[] {
  const trove = new Trove(nova);
  const version = {
    id: "v1.0",
    status: "CURRENT",
    links: [{ rel: "self", href: `${nova.region.url}/database/v1.0/` }],
  };
  const service: Service = {
    name: "database",
    catalog: { type: "database", name: "trove", path: "/v1.0/{project_id}" },
    openRoutes: { "GET /": () => ok({ versions: [version] }) },
    routes: under("/v1.0/:project", {
      ...datastoreRoutes,
      ...configurationRoutes(trove),
      ...instanceRoutes(trove),
      ...guestRoutes(trove),
    }),
    errorReply,
  };
  return [service];
}
