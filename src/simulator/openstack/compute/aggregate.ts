import { randomUUID } from "node:crypto";
import { omit, pick } from "../../core/json.ts";
import { runAction } from "../api/actions.ts";
import { type Call, ok, type Reply, type Routes, requireAdmin, under } from "../api/call.ts";
import { ApiError, badRequest, conflict, fail, notFound } from "../api/errors.ts";
import { format, nullable, object, record, string, unwrap } from "../api/schema.ts";
import { preciseTimestamp, repr } from "../api/values.ts";
import type { Aggregate } from "./model.ts";
import { name } from "./schemas.ts";
import { HOSTS, type Nova } from "./state.ts";

const shape = { name, availability_zone: nullable(format("az_name", (text) => /^[^:]{1,255}$/.test(text))) };
const metadataChanges = record(string({ pattern: /^[a-zA-Z0-9-_:. ]{1,255}$/ }), nullable(string()));

/** The status and the words with which each kind of change is refused. */
const REFUSALS = {
  add: [409, "Cannot add host to aggregate"],
  remove: [409, "Cannot remove host from aggregate"],
  delete: [400, "Cannot remove host from aggregate"],
  update: [400, "Cannot update aggregate"],
  metadata: [400, "Cannot update metadata of aggregate"],
} as const;
type Change = keyof typeof REFUSALS;

function refusal(change: Change, { id }: Aggregate, reason: string): ApiError {
  const [status, words] = REFUSALS[change];
  return new ApiError(status, `${words} ${id}. Reason: ${reason}.`);
}

const zoneOf = (aggregate?: Aggregate): string | null => aggregate?.metadata.availability_zone ?? null;

/** Aggregates are kept and checked, but neither they nor their zones bear on where a server goes. */
export function aggregateRoutes(nova: Nova): Routes {
  const { aggregates } = nova;
  const serversOn = (host: string): number => nova.servers.count("host", host);

  function find({ caller, param }: Call, rule: string): Aggregate {
    requireAdmin(caller, `os_compute_api:os-aggregates:${rule}`);
    if (!/^-?\d+$/.test(param("id"))) throw badRequest("Invalid input received: id must be an integer");
    return aggregates.get(param("id")) ?? fail(notFound(`Aggregate ${param("id")} could not be found.`));
  }

  function change(call: Call, aggregate: Aggregate, changes: Partial<Aggregate>): Reply {
    return ok({ aggregate: view(call, aggregates.update(aggregate, { ...changes, updatedAt: preciseTimestamp() })) });
  }

  function requireFreeName(wanted: string, own?: Aggregate): void {
    const isTaken = aggregates
      .all()
      .some((other) => other !== own && other.name.toLowerCase() === wanted.toLowerCase());
    if (isTaken) throw conflict(`Aggregate ${wanted} already exists.`);
  }

  /** The zones that other aggregates give to these hosts. */
  function otherZones(aggregate: Aggregate, hosts: readonly string[]): string[] {
    const others = aggregates.all().filter((other) => other !== aggregate);
    return others.flatMap((other) => (other.hosts.some((host) => hosts.includes(host)) && zoneOf(other)) || []);
  }

  function requireOneZone(kind: Change, aggregate: Aggregate, zone: string, hosts: readonly string[]): void {
    const rivals = otherZones(aggregate, hosts).filter((other) => other !== zone);
    if (rivals.length === 0) return;
    throw refusal(kind, aggregate, `One or more hosts already in availability zone(s) ${repr(rivals)}`);
  }

  function metadataAfter(kind: Change, aggregate: Aggregate, changes: Record<string, string | null | undefined>) {
    const zone = changes.availability_zone;
    if (zone === null || zone === "") {
      throw refusal(kind, aggregate, `Aggregate ${aggregate.name} does not support empty named availability zone`);
    }
    if (zone) requireOneZone(kind, aggregate, zone, aggregate.hosts);
    if (zone && zone !== zoneOf(aggregate) && aggregate.hosts.some(serversOn)) {
      throw refusal(kind, aggregate, "One or more hosts contain instances in this zone");
    }
    const entries = Object.entries({ ...aggregate.metadata, ...changes });
    return Object.fromEntries(entries.filter(([, value]) => value !== null)) as Aggregate["metadata"];
  }

  function requireServersStay(kind: "add" | "remove", aggregate: Aggregate, host: string): void {
    const [own, other = null] = [zoneOf(aggregate), ...otherZones(aggregate, [host])];
    if (!own || own === other || serversOn(host) === 0) return;
    const [verb, from, to] = kind === "add" ? ["added to", other, own] : ["removed from", own, other];
    throw refusal(
      kind,
      aggregate,
      `The host cannot be ${verb} the aggregate as the availability zone of the host would change from ` +
        `'${from ?? "None"}' to '${to ?? "None"}' but the host already has ${serversOn(host)} instance(s)`,
    );
  }

  const hostIn = ({ body }: Call, action: string): string =>
    unwrap(body, action, object({ host: string() }, "host")).host;

  const actions = {
    add_host(call: Call): Reply {
      const [host, aggregate] = [hostIn(call, "add_host"), find(call, "add_host")];
      if (!HOSTS.includes(host)) throw notFound(`Compute host ${host} could not be found.`);
      if (aggregate.hosts.includes(host)) throw conflict(`Aggregate ${aggregate.id} already has host ${host}.`);
      const zone = zoneOf(aggregate);
      if (zone) requireOneZone("add", aggregate, zone, [host]);
      requireServersStay("add", aggregate, host);
      return change(call, aggregate, { hosts: [...aggregate.hosts, host] });
    },
    remove_host(call: Call): Reply {
      const [host, aggregate] = [hostIn(call, "remove_host"), find(call, "remove_host")];
      if (!aggregate.hosts.includes(host)) throw notFound(`Cannot remove host ${host} in aggregate ${aggregate.id}`);
      requireServersStay("remove", aggregate, host);
      return change(call, aggregate, { hosts: aggregate.hosts.filter((other) => other !== host) });
    },
    set_metadata(call: Call): Reply {
      const { metadata } = unwrap(call.body, "set_metadata", object({ metadata: metadataChanges }, "metadata"));
      const aggregate = find(call, "set_metadata");
      return change(call, aggregate, { metadata: metadataAfter("metadata", aggregate, metadata) });
    },
  };

  return under("/os-aggregates", {
    "GET ": (call) => {
      requireAdmin(call.caller, "os_compute_api:os-aggregates:index");
      return ok({ aggregates: aggregates.all().map((aggregate) => view(call, aggregate)) });
    },
    "POST ": (call) => {
      const input = unwrap(call.body, "aggregate", object(shape, "name"));
      requireAdmin(call.caller, "os_compute_api:os-aggregates:create");
      requireFreeName(input.name);
      const aggregate = aggregates.add({
        id: String(nova.nextNumber()),
        uuid: randomUUID(),
        name: input.name,
        hosts: [],
        metadata: input.availability_zone ? { availability_zone: input.availability_zone } : {},
        createdAt: preciseTimestamp(),
        updatedAt: null,
      });
      return ok({ aggregate: omit(view(call, aggregate), "hosts", "metadata") });
    },
    "GET /:id": (call) => ok({ aggregate: view(call, find(call, "show")) }),
    "PUT /:id": (call) => {
      const { name: renamed, ...zone } = unwrap(call.body, "aggregate", object(shape));
      const aggregate = find(call, "update");
      if (renamed) requireFreeName(renamed, aggregate);
      // Nova saves the name before it looks at the zone.
      aggregates.update(aggregate, { name: renamed });
      return change(call, aggregate, { metadata: metadataAfter("update", aggregate, zone) });
    },
    "DELETE /:id": (call) => {
      const aggregate = find(call, "delete");
      if (aggregate.hosts.length > 0) throw refusal("delete", aggregate, "Host aggregate is not empty");
      aggregates.delete(aggregate);
      return { status: 200 };
    },
    "POST /:id/action": (call) => runAction(call, undefined, actions, []),
  });
}

function view({ version }: Call, aggregate: Aggregate): Record<string, unknown> {
  return {
    ...pick(aggregate, "name", "hosts", "metadata"),
    id: Number(aggregate.id),
    availability_zone: zoneOf(aggregate),
    created_at: aggregate.createdAt,
    updated_at: aggregate.updatedAt,
    deleted_at: null,
    deleted: false,
    ...version.since("2.41", pick(aggregate, "uuid")),
  };
}
