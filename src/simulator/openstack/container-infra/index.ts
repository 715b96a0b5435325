import { ok, under } from "../api/call.ts";
import { Microversion } from "../api/microversion.ts";
import type { Service } from "../api/service.ts";
import type { Nova } from "../compute/state.ts";
import { certificateRoutes } from "./certificates.ts";
import { clusterRoutes } from "./cluster.ts";
import { nodeGroupRoutes } from "./node-group.ts";
import { Magnum } from "./state.ts";
import { templateRoutes } from "./template.ts";
import { errorReply } from "./wire.ts";

const [OLDEST, NEWEST] = ["1.1", "1.11"];

export function containerInfraServices(nova: Nova): Service[] {
  const magnum = new Magnum(nova);
  const links = [{ href: `${nova.region.url}/container-infra/v1/`, rel: "self" }];
  const version = { id: "v1", links, status: "CURRENT", max_version: NEWEST, min_version: OLDEST };
  const service: Service = {
    name: "container-infra",
    catalog: { type: "container-infra", name: "magnum", path: "/v1" },
    microversions: { min: OLDEST, max: Microversion.parse(NEWEST) as Microversion },
    openRoutes: {
      "GET /": () => ok({ name: "OpenStack Magnum API", versions: [version] }),
      "GET /v1": () => ok({ id: "v1", links }),
    },
    routes: under("/v1", {
      ...templateRoutes(magnum),
      ...clusterRoutes(magnum),
      ...nodeGroupRoutes(magnum),
      ...certificateRoutes(magnum),
    }),
    errorReply,
  };
  return [service];
}
