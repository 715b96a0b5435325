import { accepted, type Call, ok, type Routes } from "../../api/call.ts";
import { ApiError, badRequest, conflict, fail, notFound, withStatus } from "../../api/errors.ts";
import { array, object, openObject, uuid } from "../../api/schema.ts";
import type { Port } from "../../network/model.ts";
import { portStatus } from "../../network/port-store.ts";
import type { Server } from "../model.ts";
import { ipAddress, tag } from "../schemas.ts";
import type { Nova } from "../state.ts";
import { findFreePort, holderOfAddress, type PortPlan, plug, portsOf, soleNetwork, unplug } from "./ports.ts";
import { finishAction, inBackground, recordAction, requireIdle } from "./tasks.ts";

/** The routes under a server's `/os-interface`. */
export function interfaceRoutes(nova: Nova): Routes {
  function view({ version }: Call, port: Port): object {
    return {
      net_id: port.network_id,
      port_id: port.id,
      mac_addr: port.mac_address,
      port_state: portStatus(port),
      fixed_ips: port.fixed_ips,
      ...version.since("2.70", { tag: nova.interfaces.get(port.id)?.tag ?? null }),
    };
  }

  const attachedPort = (server: Server, { param }: Call): Port | undefined =>
    portsOf(nova, server).find((port) => port.id === param("port"));

  return {
    "GET ": (call) =>
      ok({ interfaceAttachments: portsOf(nova, nova.findServer(call)).map((port) => view(call, port)) }),
    "GET /:port": (call) => {
      const port =
        attachedPort(nova.findServer(call), call) ??
        fail(notFound(`Port id ${call.param("port")} could not be found.`));
      return ok({ interfaceAttachment: view(call, port) });
    },
    // Attaching is done when the reply comes, and detaching is not.
    "POST ": (call) => {
      const server = nova.findServer(call);
      requireIdle(server, "attach_interface", ["active", "paused", "stopped"]);
      const plan = readPlan(nova, call, server);
      const port = withStatus(400, () => plug(nova, call.caller, server, plan));
      finishAction(nova, recordAction(nova, call, server, "attach_interface"));
      return ok({ interfaceAttachment: view(call, port) });
    },
    "DELETE /:port": (call) => {
      const server = nova.findServer(call);
      requireIdle(server, "detach_interface", ["active", "paused", "stopped"]);
      inBackground(nova, call, server, "detach_interface", () => {
        const port = attachedPort(server, call);
        if (port) unplug(nova, port);
        return port ? undefined : `Port ${call.param("port")} is not attached`;
      });
      return accepted();
    },
  };
}

function readPlan(nova: Nova, { body, caller, version }: Call, server: Server): PortPlan {
  const fields = object({
    net_id: uuid,
    port_id: uuid,
    fixed_ips: array(openObject({ ip_address: ipAddress }, "ip_address"), { min: 1, max: 1 }),
    ...version.since("2.49", { tag }),
  });
  const input = object({ interfaceAttachment: fields })(body ?? {}, "").interfaceAttachment ?? {};
  const address = input.fixed_ips?.[0]?.ip_address;
  if (input.net_id && input.port_id) throw badRequest("Must not input both network_id and port_id");
  if (address && !input.net_id) throw badRequest("Must input network_id when request IP address");
  if (input.port_id) return { port: findFreePort(nova, caller, input.port_id), tag: input.tag };

  const network = input.net_id
    ? nova.neutron.networks.get(input.net_id)
    : withStatus(400, () => soleNetwork(nova, server.projectId));
  if (!network || !nova.neutron.networks.isVisible(network, caller)) {
    // Nova finds this out on the compute host, and has no proper reply for it.
    throw new ApiError(500, `Unexpected API Error. Network ${input.net_id ?? "for the interface"} could not be found.`);
  }
  if (address && holderOfAddress(nova, network, address)) throw conflict(`Fixed IP ${address} is already in use.`);
  return { network, address, tag: input.tag };
}
