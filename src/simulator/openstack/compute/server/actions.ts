import type { Actions } from "../../api/actions.ts";
import { accepted, type Call, requireAdmin } from "../../api/call.ts";
import { badRequest, fail, notFound, withStatus } from "../../api/errors.ts";
import { object, oneOf, string, unwrap } from "../../api/schema.ts";
import type { SecurityGroup } from "../../network/model.ts";
import { checkPort } from "../../network/port-store.ts";
import type { Server } from "../model.ts";
import type { Nova } from "../state.ts";
import { createImage } from "./create-image.ts";
import { deleteServer } from "./delete.ts";
import { findSecurityGroup, portsOf } from "./ports.ts";
import { powerActions } from "./power.ts";
import { rebuild } from "./rebuild.ts";
import { resizeActions } from "./resize.ts";
import { finishAction, recordAction, requireIdle } from "./tasks.ts";

export const OTHER_ACTIONS: readonly string[] = [
  "addFixedIp",
  "addFloatingIp",
  "createBackup",
  "evacuate",
  "injectNetworkInfo",
  "lock",
  "migrate",
  "os-getConsoleOutput",
  "os-getSerialConsole",
  "os-getSPICEConsole",
  "os-getVNCConsole",
  "os-migrateLive",
  "removeFixedIp",
  "removeFloatingIp",
  "restore",
  "trigger_crash_dump",
  "unlock",
];

export function serverActions(nova: Nova): Actions<Server> {
  const { neutron } = nova;

  function namedGroup({ body }: Call, action: string, { projectId }: Server): SecurityGroup {
    const { name } = unwrap(body, action, object({ name: string({ min: 1 }) }, "name"));
    return (
      findSecurityGroup(nova, projectId, name) ??
      fail(notFound(`Security group ${name} is not found for project ${projectId}`))
    );
  }

  return {
    ...powerActions(nova),
    ...resizeActions(nova),
    rebuild: (call, server) => rebuild(nova, call, server),
    createImage: (call, server) => createImage(nova, call, server),

    changePassword(call, server) {
      unwrap(call.body, "changePassword", object({ adminPass: string({ max: Infinity }) }, "adminPass"));
      requireIdle(server, "changePassword", ["active"]);
      finishAction(nova, recordAction(nova, call, server, "changePassword"));
      return accepted();
    },

    // Both act on every port of the server, whoever made it.
    addSecurityGroup(call, server) {
      const { id } = namedGroup(call, "addSecurityGroup", server);
      for (const port of portsOf(nova, server)) {
        if (!port.port_security_enabled || port.fixed_ips.length === 0) {
          throw badRequest(
            "Network requires port_security_enabled and subnet associated in order to apply security groups.",
          );
        }
        if (port.security_groups.includes(id)) {
          throw badRequest(`Invalid input for security_groups. Reason: Duplicate items in the list: '${id}'.`);
        }
        const security_groups = [...port.security_groups, id];
        withStatus(400, () => checkPort(neutron, { ...port, security_groups }));
        neutron.ports.revise(port, { security_groups });
      }
      return accepted();
    },

    removeSecurityGroup(call, server) {
      const { id, name } = namedGroup(call, "removeSecurityGroup", server);
      const ports = portsOf(nova, server).filter((port) => port.security_groups.includes(id));
      if (ports.length === 0) throw notFound(`Security group ${name} not associated with the instance ${server.id}`);
      for (const port of ports)
        neutron.ports.revise(port, { security_groups: port.security_groups.filter((other) => other !== id) });
      return accepted();
    },

    forceDelete(call, server) {
      deleteServer(nova, call, server);
      return accepted();
    },

    "os-resetState"({ caller, body }, server) {
      requireAdmin(caller, "os_compute_api:os-admin-actions:reset_state");
      const { state } = unwrap(body, "os-resetState", object({ state: oneOf("active", "error") }, "state"));
      nova.change(server, { vmState: state, taskState: null });
      return accepted();
    },
  };
}
