import type { Actions } from "../../api/actions.ts";
import { accepted, noContent } from "../../api/call.ts";
import { ApiError, badRequest, fail, withStatus } from "../../api/errors.ts";
import { object, unwrap } from "../../api/schema.ts";
import type { Server } from "../model.ts";
import { chooseHost, NO_VALID_HOST } from "../scheduler.ts";
import { commonFields, flavorRef } from "../schemas.ts";
import type { Nova } from "../state.ts";
import { rootVolume } from "./block-devices.ts";
import { moveTo } from "./ports.ts";
import { requireIdle, startTask } from "./tasks.ts";

const resizeSchema = object({ flavorRef, "OS-DCF:diskConfig": commonFields["OS-DCF:diskConfig"] }, "flavorRef");

export function resizeActions(nova: Nova): Actions<Server> {
  /** Only one confirmation or reversal can claim a resize. */
  function claimResize(server: Server, verb: string): NonNullable<Server["beforeResize"]> {
    requireIdle(server, verb, ["resized"]);
    const before = server.beforeResize ?? fail(badRequest("Instance has not been resized."));
    nova.change(server, { beforeResize: null });
    return before;
  }

  return {
    // A resize that finds no host leaves the server as it was, and only its history says so.
    resize(call, server) {
      const input = unwrap(call.body, "resize", resizeSchema);
      requireIdle(server, "resize", ["active", "stopped"]);
      if (!nova.flavors.get(input.flavorRef)) throw badRequest("Unable to locate requested flavor.");
      const flavor = { ...withStatus(400, () => nova.findFlavor(input.flavorRef, call.caller)) };
      const before = { flavor: server.flavor, host: server.host, vmState: server.vmState };
      if (flavor.id === before.flavor.id) throw badRequest("When resizing, instances must change flavor!");
      if (!rootVolume(nova, server) && flavor.disk === 0 && before.flavor.disk > 0) {
        throw badRequest("Server disk was unable to be resized because: Resize to zero disk flavor is not allowed.");
      }
      nova.checkQuota(server.projectId, {
        instances: 0,
        cores: flavor.vcpus - before.flavor.vcpus,
        ram: flavor.ram - before.flavor.ram,
      });
      const move = (): Partial<Server> =>
        moveTo(nova, server, chooseHost(nova, server, flavor) ?? fail(new ApiError(500, NO_VALID_HOST)));
      startTask(nova, call, server, {
        action: "resize",
        steps: [
          { taskState: "resize_prep", run: move },
          { taskState: "resize_finish", run: () => ({ vmState: "resized", flavor, beforeResize: before }) },
        ],
      });
      return accepted();
    },

    confirmResize(call, server) {
      const { vmState } = claimResize(server, "confirmResize");
      startTask(nova, call, server, {
        action: "confirmResize",
        steps: [{ taskState: null, run: () => ({ vmState }) }],
      });
      return noContent();
    },

    revertResize(call, server) {
      const before = claimResize(server, "revertResize");
      const run = (): Partial<Server> => ({ ...before, ...moveTo(nova, server, before.host) });
      startTask(nova, call, server, { action: "revertResize", steps: [{ taskState: "resize_reverting", run }] });
      return accepted();
    },
  };
}
