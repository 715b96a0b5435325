import { ok, under } from "../api/call.ts";
import type { Service } from "../api/service.ts";
import type { Region } from "../region.ts";
import { quotaRoutes } from "./quota.ts";
import { recordSetRoutes } from "./record-set.ts";
import { shareRoutes } from "./share.ts";
import { Designate } from "./state.ts";
import { transferAcceptRoutes, transferRequestRoutes } from "./transfer.ts";
import { errorReply } from "./wire.ts";
import { zoneRoutes } from "./zone.ts";

export function dnsServices(region: Region): Service[] {
  const designate = new Designate(region);
  const links = [{ rel: "self", href: designate.url }];
  const versions = [
    { id: "v2", status: "SUPPORTED", links },
    { id: "v2.1", status: "CURRENT", links },
  ];
  const service: Service = {
    name: "dns",
    catalog: { type: "dns", name: "designate", path: "" },
    openRoutes: { "GET /": () => ok({ versions }) },
    routes: under("/v2", {
      ...transferRequestRoutes(designate),
      ...transferAcceptRoutes(designate),
      ...zoneRoutes(designate),
      ...recordSetRoutes(designate),
      ...shareRoutes(designate),
      ...quotaRoutes(designate),
    }),
    errorReply,
  };
  return [service];
}
