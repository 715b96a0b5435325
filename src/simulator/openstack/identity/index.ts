import { ok, under } from "../api/call.ts";
import { keystoneErrorReply, type Service } from "../api/service.ts";
import { applicationCredentialRoutes } from "./application-credentials.ts";
import { catalogRoutes } from "./catalog.ts";
import { credentialRoutes } from "./credentials.ts";
import { FEDERATED_LOGIN, federationRoutes } from "./federation.ts";
import { grantRoutes } from "./grants.ts";
import { groupRoutes } from "./groups.ts";
import { limitRoutes } from "./limits.ts";
import { logIn, logInFederated } from "./login.ts";
import { projectRoutes } from "./projects.ts";
import { roleRoutes } from "./roles.ts";
import type { Keystone } from "./state.ts";
import { tokenRoutes } from "./tokens.ts";
import { userRoutes } from "./users.ts";

export function identityService(keystone: Keystone): Service {
  const version = {
    id: "v3.14",
    status: "stable",
    updated: "2020-04-07T00:00:00Z",
    links: [{ rel: "self", href: `${keystone.url}/v3/` }],
    "media-types": [{ base: "application/json", type: "application/vnd.openstack.identity-v3+json" }],
  };
  return {
    name: "identity",
    catalog: { type: "identity", name: "keystone", path: "/v3" },
    openRoutes: {
      "GET /": () => ({ status: 300, body: { versions: { values: [version] } } }),
      "GET /v3": () => ok({ version }),
      "POST /v3/auth/tokens": (call) => logIn(keystone, call),
      [`POST /v3${FEDERATED_LOGIN}`]: (call) => logInFederated(keystone, call),
    },
    routes: under("/v3", {
      ...tokenRoutes(keystone),
      ...applicationCredentialRoutes(keystone),
      ...credentialRoutes(keystone),
      ...projectRoutes(keystone),
      ...userRoutes(keystone),
      ...groupRoutes(keystone),
      ...roleRoutes(keystone),
      ...grantRoutes(keystone),
      ...catalogRoutes(keystone),
      ...limitRoutes(keystone),
      ...federationRoutes(keystone),
    }),
    malformedBody: "Expecting to find valid JSON in request body.",
    errorReply: keystoneErrorReply,
  };
}
