/** The actions that start, halt or park a server. */
import type { Actions } from "../../api/actions.ts";
import { accepted, type Call, ok, type Reply, requireAdmin } from "../../api/call.ts";
import { ApiError, badRequest, fail } from "../../api/errors.ts";
import { nullable, object, oneOf, string, unwrap, uuid } from "../../api/schema.ts";
import type { Server, VmState } from "../model.ts";
import { chooseHost, NO_VALID_HOST } from "../scheduler.ts";
import type { Nova } from "../state.ts";
import { rootVolume } from "./block-devices.ts";
import { newPassword } from "./boot.ts";
import { findImage } from "./boot-disks.ts";
import { moveTo } from "./ports.ts";
import { requireIdle, type Step, startTask } from "./tasks.ts";

export function powerActions(nova: Nova): Actions<Server> {
  function start(call: Call, server: Server, action: string, from: readonly VmState[], ...steps: Step[]): Reply {
    requireIdle(server, action, from);
    startTask(nova, call, server, { action, steps });
    return accepted();
  }

  const becoming = (taskState: string, vmState: VmState): Step => ({ taskState, run: () => ({ vmState }) });
  const offloading = (server: Server): Step => ({
    taskState: "shelving_offloading",
    run: () => ({ vmState: "shelved_offloaded", ...moveTo(nova, server, null) }),
  });

  return {
    "os-start": (call, server) => start(call, server, "start", ["stopped"], becoming("powering-on", "active")),
    "os-stop": (call, server) => start(call, server, "stop", ["active", "error"], becoming("powering-off", "stopped")),
    pause: (call, server) => start(call, server, "pause", ["active"], becoming("pausing", "paused")),
    unpause: (call, server) => start(call, server, "unpause", ["paused"], becoming("unpausing", "active")),
    suspend: (call, server) => start(call, server, "suspend", ["active"], becoming("suspending", "suspended")),
    resume: (call, server) => start(call, server, "resume", ["suspended"], becoming("resuming", "active")),
    unrescue: (call, server) => start(call, server, "unrescue", ["rescued"], becoming("unrescuing", "active")),

    reboot(call, server) {
      const { type } = unwrap(
        call.body,
        "reboot",
        object({ type: oneOf("HARD", "Hard", "hard", "SOFT", "Soft", "soft") }, "type"),
      );
      if (type.toUpperCase() === "SOFT")
        return start(call, server, "reboot", ["active"], becoming("rebooting", "active"));
      const from: VmState[] = ["active", "stopped", "paused", "suspended", "error"];
      return start(call, server, "reboot", from, becoming("rebooting_hard", "active"));
    },

    rescue(call, server) {
      const input = unwrap(
        call.body,
        "rescue",
        nullable(object({ adminPass: string({ max: Infinity }), rescue_image_ref: uuid })),
      );
      if (input?.rescue_image_ref) findImage(nova, call.caller, input.rescue_image_ref);
      if (rootVolume(nova, server) && !call.version.atLeast("2.87")) {
        throw badRequest(`Instance ${server.id} cannot be rescued: Cannot rescue a volume-backed instance`);
      }
      start(call, server, "rescue", ["active", "stopped", "error"], becoming("rescuing", "rescued"));
      return ok({ adminPass: input?.adminPass ?? newPassword() });
    },

    // By default Nova takes a shelved server off its host at once.
    shelve: (call, server) =>
      start(
        call,
        server,
        "shelve",
        ["active", "stopped", "paused", "suspended"],
        becoming("shelving", "shelved"),
        offloading(server),
      ),

    shelveOffload(call, server) {
      requireAdmin(call.caller, "os_compute_api:os-shelve:shelve_offload");
      return start(call, server, "shelveOffload", ["shelved"], offloading(server));
    },

    unshelve: (call, server) =>
      start(call, server, "unshelve", ["shelved", "shelved_offloaded"], {
        taskState: "unshelving",
        run() {
          const host = chooseHost(nova, server, server.flavor) ?? fail(new ApiError(500, NO_VALID_HOST));
          return { vmState: "active", ...moveTo(nova, server, host) };
        },
      }),
  };
}
