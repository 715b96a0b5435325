import { omit, pick } from "../../../core/json.ts";
import { runAction } from "../../api/actions.ts";
import { type Call, noContent, ok, type Routes, under } from "../../api/call.ts";
import { object, unwrap } from "../../api/schema.ts";
import type { Server } from "../model.ts";
import { commonFields, description, hostname } from "../schemas.ts";
import type { Nova } from "../state.ts";
import { OTHER_ACTIONS, serverActions } from "./actions.ts";
import { boot } from "./boot.ts";
import { deleteServer } from "./delete.ts";
import { listServers } from "./listing.ts";
import { portsOf } from "./ports.ts";
import { addresses, changedView, listedView, shownView } from "./view.ts";

export function serverRoutes(nova: Nova): Routes {
  const actions = serverActions(nova);
  const summary = (server: Server): object => ({
    ...pick(server, "id", "name"),
    links: nova.links("servers", server.id),
  });

  function update(call: Call): Server {
    const { version } = call;
    const server = nova.findServer(call);
    const shape = {
      ...commonFields,
      ...version.since("2.19", { description }),
      ...version.since("2.90", { hostname: hostname(version.atLeast("2.94")) }),
    };
    const input = unwrap(call.body, "server", object(shape));
    return nova.change(server, { ...omit(input, "OS-DCF:diskConfig"), diskConfig: input["OS-DCF:diskConfig"] });
  }

  function securityGroups(server: Server): object[] {
    const ids = portsOf(nova, server).flatMap((port) => port.security_groups);
    return ids.map((id) => {
      const group = nova.neutron.securityGroups.referenced(id);
      const rules = nova.neutron.rules.where("security_group_id", id).filter((rule) => rule.direction === "ingress");
      return {
        ...pick(group, "id", "name", "description"),
        tenant_id: group.project_id,
        rules: rules.map((rule) => ({
          id: rule.id,
          parent_group_id: id,
          ip_protocol: rule.protocol,
          from_port: rule.port_range_min,
          to_port: rule.port_range_max,
          ip_range: rule.remote_ip_prefix ? { cidr: rule.remote_ip_prefix } : {},
          group: rule.remote_group_id ? pick(nova.neutron.securityGroups.referenced(rule.remote_group_id), "name") : {},
        })),
      };
    });
  }

  return under("/servers", {
    "GET ": (call) => ok(listServers(nova, call, summary)),
    "GET /detail": (call) => ok(listServers(nova, call, (server) => listedView(nova, call, server))),
    "POST ": (call) => boot(nova, call),
    "GET /:id": (call) => ok({ server: shownView(nova, call, nova.findServer(call)) }),
    "PUT /:id": (call) => ok({ server: changedView(nova, call, update(call)) }),
    "DELETE /:id": (call) => {
      deleteServer(nova, call, nova.findServer(call));
      return noContent();
    },
    "POST /:id/action": (call) => runAction(call, nova.findServer(call), actions, OTHER_ACTIONS),
    "GET /:id/ips": (call) => ok({ addresses: addresses(nova, nova.findServer(call)) }),
    "GET /:id/os-security-groups": (call) => ok({ security_groups: securityGroups(nova.findServer(call)) }),
  });
}
