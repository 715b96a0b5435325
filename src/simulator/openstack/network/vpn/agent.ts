/** The IPsec agent of a cloud whose peers all answer. */
import { badRequest } from "../../api/errors.ts";
import { isPending, type Provisioned } from "../agent.ts";
import type { Neutron } from "../state.ts";
import { type Service, Vpnaas } from "./state.ts";

/** The agent knows only the services that have a connection, and sees only the connections that it has started. */
export function notifyAgent(neutron: Neutron, service: Service): void {
  const { services, connections } = neutron.plugin(Vpnaas);
  neutron.region.clock.later(() => {
    const own = connections.where("vpnservice_id", service.id);
    if (own.length === 0 && isPending(service)) return;
    const running = own.filter((connection) => connection.admin_state_up && service.admin_state_up);
    services.update(service, { status: running.length > 0 ? "ACTIVE" : "DOWN" });
    for (const connection of own) {
      if (running.includes(connection)) connections.update(connection, { status: "ACTIVE" });
      else if (!isPending(connection)) connections.update(connection, { status: "DOWN" });
    }
  });
}

export function refuseWhilePending(row: Provisioned): void {
  if (!isPending(row)) return;
  throw badRequest(`Invalid state ${row.status} of vpnaas resource ${row.id} for updating`, "VPNStateInvalidToUpdate");
}
