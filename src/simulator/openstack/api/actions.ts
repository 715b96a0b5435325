import { isObject } from "../../core/json.ts";
import type { Call, Reply } from "./call.ts";
import { badRequest, unsupported } from "./errors.ts";

export type Actions<Target> = Readonly<Record<string, (call: Call, target: Target) => Reply>>;

/**
 * Runs the action that the body of `POST .../action` names with its key. `others` are the actions that
 * the real service has and the simulator lacks.
 */
export function runAction<Target>(
  call: Call,
  target: Target,
  actions: Actions<Target>,
  others: readonly string[],
): Reply {
  const [name, ...more] = isObject(call.body) ? Object.keys(call.body) : [];
  if (name === undefined || more.length > 0) throw badRequest("Malformed request body");
  const action = Object.hasOwn(actions, name) ? actions[name] : undefined;
  if (action) return action(call, target);
  throw others.includes(name) ? unsupported(`the action ${name}`) : badRequest(`There is no such action: ${name}`);
}
