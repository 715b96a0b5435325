import { isObject, omit } from "../../core/json.ts";
import { accepted, type Call, type Reply } from "../api/call.ts";
import { badRequest, conflict } from "../api/errors.ts";
import { isTrue } from "../api/values.ts";
import * as is from "./attributes.ts";
import { defining, editable, fixed, NAMED } from "./attributes.ts";
import { invalid, invalidOption } from "./errors.ts";
import { draft, type PartKind, unwrap } from "./kind.ts";
import type { Member } from "./model.ts";
import type { Octavia } from "./state.ts";
import { lookUp } from "./vip.ts";

const RESERVED_ADDRESS = "169.254.169.254";

export const members: PartKind<Member> = {
  singular: "member",
  plural: "members",
  store: (octavia) => octavia.members,
  nestedIn: { plural: "pools", field: "pool_id", find: ({ octavia, caller }, id) => octavia.pools.find(id, caller) },
  attributes: {
    ...NAMED,
    address: defining(is.address),
    protocol_port: defining(is.port),
    subnet_id: fixed(is.uuid),
    weight: editable(is.integer(0, 256), 1),
    backup: editable(is.boolean, false),
    monitor_address: editable(is.address),
    monitor_port: editable(is.port),
  },
  hidden: ["loadbalancer_id", "pool_id"],
  view: (octavia, { pool_id, admin_state_up }) => ({
    vnic_type: "normal",
    ...(admin_state_up && octavia.monitors.count("pool_id", pool_id) === 0 && { operating_status: "NO_MONITOR" }),
  }),
  parent: ({ octavia, caller }, row) => octavia.pools.find(row.pool_id, caller),

  accept(context, row, changes) {
    if (changes) return row;
    const { octavia } = context;
    if (row.address === RESERVED_ADDRESS) throw invalidOption(row.address, "member address");
    if (row.subnet_id) lookUp(context, octavia.neutron.subnets, "Subnet", row.subnet_id);
    if (octavia.members.where("pool_id", row.pool_id).some((other) => endpointOf(other) === endpointOf(row))) {
      throw duplicate(row);
    }
    return row;
  },

  drop: (octavia, row) => octavia.members.delete(row),
};

/** Addresses are compared as text. */
function endpointOf({ address, protocol_port }: Member): string {
  return `${address} ${protocol_port}`;
}

function duplicate({ address, protocol_port }: Member): Error {
  return conflict(`Another member on this pool is already using ip ${address} on protocol_port ${protocol_port}`);
}

/** Makes the pool's members those of the request. With `additive_only`, none is deleted. */
export function replaceMembers(octavia: Octavia, call: Call): Reply {
  const { caller } = call;
  const store = octavia.members;
  const bodies = unwrap(call, "members");
  if (!Array.isArray(bodies) || !bodies.every(isObject)) throw badRequest("Invalid input for field/attribute members.");
  const { id: pool_id, project_id, loadbalancer_id } = octavia.pools.find(call.param("parent"), caller);
  const loadBalancer = octavia.mutable({ loadbalancer_id });

  const present = new Map(store.where("pool_id", pool_id).map((row) => [endpointOf(row), row]));
  const seen = new Set<string>();
  const added: Member[] = [];
  const edited = new Map<Member, Partial<Member>>();
  for (const body of bodies) {
    const row = draft(members, body, { pool_id, project_id, loadbalancer_id });
    const old = present.get(endpointOf(row));
    if (seen.has(endpointOf(row))) {
      throw old ? invalid("Member must be updated only once in the same request.") : duplicate(row);
    }
    seen.add(endpointOf(row));
    // Fields without a default keep their values if the request leaves them out.
    const kept = ["name", "tags", "subnet_id"].filter((name) => body[name] === undefined) as (keyof Member)[];
    if (old) edited.set(old, omit(row, "id", "created_at", ...kept));
    else added.push(members.accept({ octavia, caller }, row));
  }
  const removed = isTrue(call.query.get("additive_only"))
    ? []
    : [...present.values()].filter((row) => !edited.has(row));
  if (bodies.length + removed.length === 0) return accepted();
  octavia.checkQuota(store, project_id, added.length - removed.length);

  for (const row of added) store.add(row);
  for (const [row, changes] of edited) store.mark(store.update(row, changes), "PENDING_UPDATE");
  for (const row of removed) store.mark(row, "PENDING_DELETE");
  octavia.carryOut(loadBalancer, () => {
    for (const row of [...added, ...edited.keys()]) store.mark(row, "ACTIVE");
    for (const row of removed) store.delete(row);
  });
  return accepted();
}
