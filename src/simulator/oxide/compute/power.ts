import { now } from "../api/collection.ts";
import { conflict, invalidRequest } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import type { Rack } from "../rack.ts";
import type { Instance, RunState } from "../rows.ts";
import { requireRoomToRun } from "./quotas.ts";

/** Enters a passing state, and leaves it a transition later unless another request has overtaken this one. */
function pass(rack: Rack, instance: Instance, through: RunState, to: RunState): void {
  const enter = (run_state: RunState) => rack.instances.update(instance, { run_state, time_run_state_updated: now() });
  enter(through);
  rack.clock.later(() => {
    if (instance.run_state === through) enter(to);
  });
}

export function start(rack: Rack, instance: Instance): void {
  if (instance.run_state === "stopping") {
    throw conflict("instance must finish stopping before it can be started");
  }
  if (instance.run_state !== "stopped") return;
  requireRoomToRun(rack, instance);
  pass(rack, instance, "starting", "running");
}

/** Refuses a change that needs a stopped instance. */
export function requireStopped(instance: Instance, refusal: string): void {
  if (instance.run_state !== "stopped") throw invalidRequest(refusal);
}

export function servePower(api: Router, rack: Rack): void {
  function action(name: string, act: (instance: Instance) => void): void {
    api.post(`instances/:id/${name}`, 202, (call) => {
      const instance = rack.instances.at(call);
      act(instance);
      return instance;
    });
  }

  action("start", (instance) => start(rack, instance));
  action("stop", (instance) => {
    if (instance.run_state === "stopped" || instance.run_state === "stopping") return;
    pass(rack, instance, "stopping", "stopped");
  });
  action("reboot", (instance) => {
    if (instance.run_state !== "running" && instance.run_state !== "rebooting") {
      throw invalidRequest(`instance state cannot be changed from state "${instance.run_state}"`);
    }
    pass(rack, instance, "rebooting", "running");
  });
}
