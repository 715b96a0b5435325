import { badRequest } from "../api/errors.ts";
import * as is from "./attributes.ts";
import { DESCRIBED, defining, editable, mandatory, notSimulated } from "./attributes.ts";
import type { PartKind } from "./kind.ts";
import type { L7Policy } from "./model.ts";
import { checkPool, refusePrometheus } from "./protocols.ts";
import { type Octavia, references } from "./state.ts";

/** In the order in which a target that is given decides the action. */
const TARGETS = [
  ["REDIRECT_TO_POOL", "redirect_pool_id"],
  ["REDIRECT_TO_URL", "redirect_url"],
  ["REDIRECT_PREFIX", "redirect_prefix"],
] as const;

const NO_TARGET = { redirect_pool_id: null, redirect_url: null, redirect_prefix: null, redirect_http_code: null };

export const l7Policies: PartKind<L7Policy> = {
  singular: "l7policy",
  plural: "l7policies",
  store: (octavia) => octavia.l7Policies,
  attributes: {
    ...DESCRIBED,
    listener_id: defining(is.uuid),
    action: mandatory(is.oneOf("REJECT", ...TARGETS.map(([action]) => action))),
    position: editable(is.integer(1), 2 ** 31 - 1),
    redirect_pool_id: editable(is.uuid),
    redirect_url: editable(is.url),
    redirect_prefix: editable(is.url),
    redirect_http_code: editable(is.oneOf(301, 302, 303, 307, 308)),
    rules: notSimulated("creating an L7 policy with its rules"),
  },
  hidden: ["loadbalancer_id"],
  view: (octavia, { id }) => ({ rules: references(octavia.l7Rules.where("l7policy_id", id)) }),
  parent: ({ octavia, caller }, row) => octavia.listeners.find(row.listener_id, caller),

  accept({ octavia, caller }, row, changes) {
    const listener = octavia.listeners.find(row.listener_id, caller);
    refusePrometheus(listener);
    const next = { ...row, ...outcomeOf(changes ?? row) };
    if (next.redirect_pool_id) checkPool(octavia, listener, next.redirect_pool_id);
    return next;
  },

  stored(octavia, row) {
    const others = inOrder(octavia, row).filter((other) => other !== row);
    renumber(octavia, others.toSpliced(row.position - 1, 0, row));
  },

  drop(octavia, row) {
    for (const rule of octavia.l7Rules.where("l7policy_id", row.id)) octavia.l7Rules.delete(rule);
    octavia.l7Policies.delete(row);
    renumber(octavia, inOrder(octavia, row));
  },
};

/** The action and its target, from the fields of one request alone. */
function outcomeOf(request: Partial<L7Policy>): Partial<L7Policy> {
  if (request.action === "REJECT") return NO_TARGET;
  const [action, target] =
    TARGETS.find(([action]) => action === request.action) ?? TARGETS.find(([, field]) => request[field]) ?? [];
  if (!target) return {};
  if (!request[target]) throw badRequest(`Invalid L7 Policy arguments: ${target} must not be None`);
  const redirect_http_code = target === "redirect_pool_id" ? null : (request.redirect_http_code ?? 302);
  return { ...NO_TARGET, action, [target]: request[target], redirect_http_code };
}

function inOrder(octavia: Octavia, { listener_id }: L7Policy): L7Policy[] {
  return octavia.l7Policies.where("listener_id", listener_id).sort((a, b) => a.position - b.position);
}

function renumber(octavia: Octavia, policies: readonly L7Policy[]): void {
  for (const [index, policy] of policies.entries()) octavia.l7Policies.update(policy, { position: index + 1 });
}
