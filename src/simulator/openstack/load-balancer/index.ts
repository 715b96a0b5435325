import { ok, type Routes, under } from "../api/call.ts";
import type { Service } from "../api/service.ts";
import { octaviaErrorReply } from "./errors.ts";
import { flavorRoutes } from "./flavor.ts";
import { partRoutes } from "./kind.ts";
import { l7Policies } from "./l7-policy.ts";
import { l7Rules } from "./l7-rule.ts";
import { listeners } from "./listener.ts";
import { loadBalancerRoutes } from "./load-balancer.ts";
import { members, replaceMembers } from "./member.ts";
import { monitors } from "./monitor.ts";
import { pools } from "./pool.ts";
import { quotaRoutes } from "./quotas.ts";
import type { Octavia } from "./state.ts";

const NEWEST_MINOR_VERSION = 30;

export function loadBalancerService(octavia: Octavia): Service {
  const versions = Array.from({ length: NEWEST_MINOR_VERSION + 1 }, (_, minor) => ({
    id: `v2.${minor}`,
    status: minor === NEWEST_MINOR_VERSION ? "CURRENT" : "SUPPORTED",
    links: [{ rel: "self", href: `${octavia.neutron.region.url}/load-balancer/v2` }],
  }));
  const routes: Routes = {
    ...loadBalancerRoutes(octavia),
    ...partRoutes(octavia, listeners),
    ...partRoutes(octavia, pools),
    ...partRoutes(octavia, members),
    "PUT /pools/:parent/members": (call) => replaceMembers(octavia, call),
    ...partRoutes(octavia, monitors),
    ...partRoutes(octavia, l7Policies),
    ...partRoutes(octavia, l7Rules),
    ...quotaRoutes(octavia),
    ...flavorRoutes(octavia),
  };
  return {
    name: "load-balancer",
    catalog: { type: "load-balancer", name: "octavia", path: "" },
    openRoutes: { "GET /": () => ok({ versions }) },
    // Octavia serves every collection without the prefix too, and the incumbent sets quotas there.
    routes: Object.assign({}, ...["/v2/lbaas", "/v2.0/lbaas", "/v2", "/v2.0"].map((root) => under(root, routes))),
    malformedBody: "Request is not in valid JSON format",
    errorReply: octaviaErrorReply,
  };
}
