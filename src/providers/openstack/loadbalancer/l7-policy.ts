import { ArgumentError, int, string, UNKNOWN } from "../../../sdk/index.ts";
import { atLeast } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { isLive, type L7Policy, l7Policies, listeners } from "./api.ts";
import { admin_state_up, description, name, tenant_id } from "./fields.ts";
import { loadBalancerOf } from "./parents.ts";
import { partResource } from "./part.ts";

/** The argument that says where each action sends a request. */
const TARGETS = {
  REDIRECT_TO_POOL: "redirect_pool_id",
  REDIRECT_TO_URL: "redirect_url",
  REDIRECT_PREFIX: "redirect_prefix",
} as const;

const OUTCOME = ["action", "redirect_http_code", ...Object.values(TARGETS)] as const;

/** The positions that the policies made in this run asked for, by id. */
const askedPositions = new Map<string, number>();

export const l7Policy: OpenStackResource = partResource({
  type: "openstack_lb_l7policy_v2",
  description: "What a listener does with the requests that match all of the policy's rules.",
  schema: {
    listener_id: string("The listener.").required().replaces(),
    action: string("What to do with a request.")
      .required()
      .oneOf(...Object.keys(TARGETS), "REJECT"),
    position: int("Its place among the listener's policies, which count from 1 without gaps. Last, unless set.")
      .optional()
      .computed()
      .check(atLeast(0)),
    redirect_pool_id: string("The pool, for `REDIRECT_TO_POOL`.").optional(),
    redirect_url: string("The URL, for `REDIRECT_TO_URL`.").optional(),
    redirect_prefix: string("The URL to put before the request's path, for `REDIRECT_PREFIX`.").optional(),
    redirect_http_code: int("The status of a redirect to a URL or prefix.")
      .optional()
      .computed()
      .check((code) => ([0, 301, 302, 303, 307, 308].includes(code) ? undefined : "must be 301, 302, 303, 307 or 308")),
    name,
    description,
    admin_state_up,
    tenant_id,
  },
  kind: () => l7Policies,
  parent: "listener_id",
  locate: (cloud, { listener_id }) => loadBalancerOf(cloud, listeners, listener_id),
  derived: { redirect_http_code: ["action"] },

  // Given a target that does not suit the action, Octavia would change the action.
  validate(config) {
    const { action, redirect_http_code } = config;
    if (action === UNKNOWN) return;
    for (const [owner, target] of Object.entries(TARGETS)) {
      if (config[target] === UNKNOWN || Boolean(config[target]) === (action === owner)) continue;
      throw new ArgumentError(target, `The action ${owner} needs ${target}, and no other action takes it.`);
    }
    if (redirect_http_code && redirect_http_code !== UNKNOWN && !isHttpRedirect(action)) {
      throw new ArgumentError("redirect_http_code", `The action ${action} takes no redirect_http_code.`);
    }
  },

  // Octavia checks these together, and resets the code if a URL comes without one.
  encode(values, changed) {
    if (!OUTCOME.some((name) => changed?.has(name))) return {};
    const outcome = OUTCOME.filter((name) => values[name] || changed?.has(name));
    return Object.fromEntries(outcome.map((name) => [name, values[name] || null]));
  },

  // The engine makes policies in any order, and Octavia closes gaps. So one that came early, and stands short of its
  // place, must be kept behind this one.
  async post(cloud, body, { listener_id, position }, send) {
    if (!position) return send(body);
    const early = (await policiesOf(cloud, listener_id)).filter(({ id }) => (askedPositions.get(id) ?? 0) > position);
    const place = Math.min(position, ...early.map((other) => other.position ?? position));
    const policy = await send({ ...body, position: place });
    askedPositions.set(policy.id, position);
    return policy;
  },

  // A position past the end means "last".
  async decode({ position = 0 }, { state }, cloud) {
    if (!state.position || state.position <= position) return {};
    const isLast = (await policiesOf(cloud, state.listener_id)).length === position;
    return isLast ? { position: state.position } : {};
  },
});

function isHttpRedirect(action: string): boolean {
  return action === "REDIRECT_TO_URL" || action === "REDIRECT_PREFIX";
}

async function policiesOf(cloud: Cloud, listener_id: string): Promise<L7Policy[]> {
  const found = await cloud.list(l7Policies, { query: { listener_id } });
  return found.filter((policy) => isLive(policy) && policy.listener_id === listener_id);
}
