import type { Router } from "../api/router.ts";
import type { Prism } from "../prism.ts";
import { powerOff, powerOn } from "../vms/lifecycle.ts";
import { enforceSoon, usableHosts } from "./placement.ts";

/** High availability acts before the call returns. A VM that it leaves off stays off until someone starts it. */
export function serveFailures(api: Router, prism: Prism): void {
  const { hosts, vms } = prism;

  api.control("POST", "hosts/:id/fail", (call) => {
    const host = hosts.update(hosts.find(call.param("id")), { isUp: false });
    for (const vm of vms.where("hostId", host.id)) {
      powerOff(prism, vm);
      if (usableHosts(prism, vm).length > 0) powerOn(prism, vm);
    }
  });

  api.control("POST", "hosts/:id/recover", (call) => {
    hosts.update(hosts.find(call.param("id")), { isUp: true });
    enforceSoon(prism);
  });
}
