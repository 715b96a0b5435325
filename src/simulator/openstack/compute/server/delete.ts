import type { Call } from "../../api/call.ts";
import type { Server } from "../model.ts";
import type { Nova } from "../state.ts";
import { terminateBlockDevices } from "./block-devices.ts";
import { portsOf, unplug } from "./ports.ts";
import { startTask } from "./tasks.ts";

/** Works in any state. The server keeps its status until it is gone. */
export function deleteServer(nova: Nova, call: Call, server: Server): void {
  function destroy(): Partial<Server> {
    for (const port of portsOf(nova, server)) unplug(nova, port);
    terminateBlockDevices(nova, server);
    for (const action of nova.actions.where("server", server)) nova.actions.delete(action);
    nova.servers.delete(server);
    return {};
  }
  startTask(nova, call, server, { action: "delete", steps: [{ taskState: "deleting", run: destroy }] });
}
