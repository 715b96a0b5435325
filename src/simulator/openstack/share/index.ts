import { ok, owns, type Routes, since, under } from "../api/call.ts";
import { faultBody } from "../api/errors.ts";
import { Microversion } from "../api/microversion.ts";
import type { Service } from "../api/service.ts";
import { fixedUuid } from "../api/values.ts";
import type { Neutron } from "../network/state.ts";
import { ZONE } from "../region.ts";
import { accessRoutes } from "./access.ts";
import { networkRoutes } from "./network.ts";
import { securityServiceRoutes } from "./security-service.ts";
import { shareRoutes } from "./share.ts";
import { snapshotRoutes } from "./snapshot.ts";
import { Manila, SHARE_TYPES } from "./state.ts";

const NEWEST = Microversion.parse("2.89") as Microversion;

export function shareServices(neutron: Neutron): Service[] {
  const manila = new Manila(neutron);
  const version = {
    id: "v2.0",
    status: "CURRENT",
    version: String(NEWEST),
    min_version: "2.0",
    links: [{ rel: "self", href: `${manila.region.url}/share/v2/` }],
  };
  const share_types = SHARE_TYPES.map(({ id, name, hasServers }) => ({
    id,
    name,
    extra_specs: { driver_handles_share_servers: hasServers ? "True" : "False" },
  }));
  const routes: Routes = {
    ...shareRoutes(manila),
    ...accessRoutes(manila),
    ...snapshotRoutes(manila),
    ...networkRoutes(manila),
    ...securityServiceRoutes(manila),
    "GET /types": () => ok({ share_types }),
    ...since("2.7", {
      "GET /availability-zones": () => ok({ availability_zones: [{ id: fixedUuid("zone", ZONE), name: ZONE }] }),
    }),
    ...since("2.37", {
      "GET /messages": ({ query, caller }) => {
        const messages = manila.messages
          .all()
          .filter(({ project_id }) => owns(caller, project_id))
          .filter(({ resource_id }) => resource_id === (query.get("resource_id") ?? resource_id));
        return ok({ messages: messages.toReversed() });
      },
    }),
  };
  return [
    {
      name: "share",
      catalog: { type: "sharev2", name: "manila", path: "/v2" },
      microversions: { min: "2.0", max: NEWEST },
      openRoutes: {
        "GET /": () => ({ status: 300, body: { versions: [version] } }),
        "GET /v2": () => ok({ versions: [version] }),
      },
      routes: { ...under("/v2", routes), ...under("/v2/:project{[0-9a-f]{32}}", routes) },
      malformedBody: "Malformed request body",
      errorReply: (error) => ({ status: error.status, body: faultBody(error) }),
    },
  ];
}
