import { fromWire, map, set, string, toWire, UNKNOWN } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import type { ApiFailure, Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { entryChanges, without } from "../managed.ts";
import { createNamed } from "../unique-name.ts";
import { type Aggregate, aggregates } from "./api.ts";

/** How long a host may still be in another zone, which the same apply may be taking it out of. */
const MOVING_MS = 30_000;

type Metadata = Readonly<Record<string, string>>;

const schema = {
  name: string("A name that is unique in the region.")
    .required()
    .check(isNotEmpty)
    .comparedAs((name) => name.trim()),
  zone: string("The availability zone of its hosts. Nova cannot take it away, so removing it replaces the aggregate.")
    .optional()
    .wire("availability_zone"),
  hosts: set(string(), "All of its hosts, by the names of their compute services.").optional().local(),
  metadata: map(string(), "All of its metadata, which the scheduler's filters read.")
    .optional()
    .local()
    .check((keys) => ("availability_zone" in keys ? "cannot hold availability_zone: set zone instead" : undefined)),
};

export const aggregate: OpenStackResource = openstackResource({
  type: "openstack_compute_aggregate_v2",
  description: "A group of compute hosts for the scheduler, which may also be an availability zone.",
  schema,

  plan({ prior, planned, replace }) {
    if (prior?.zone && planned.zone !== UNKNOWN && !planned.zone) replace("zone");
  },

  async create(cloud, { values, memory, save }) {
    const id = String((await createNamed(cloud, aggregates, toWire(schema, values))).id);
    save({ id });
    memory.uuid = undefined;
    // The metadata comes first, so that no host is in the aggregate without its restrictions.
    await setMetadata(cloud, id, null, values.metadata);
    for (const host of values.hosts ?? []) await addHost(cloud, id, host);
  },

  async read(cloud, { state, memory }) {
    const found = await findOurs(cloud, state.id, memory.uuid);
    if (!found) return null;
    memory.uuid = found.uuid ?? memory.uuid;
    return { ...fromWire(schema, found), hosts: found.hosts, metadata: metadataOf(found) };
  },

  async update(cloud, { prior: { id, ...prior }, values, changed }) {
    const { hosts } = await cloud.get(aggregates, id);
    const leaving = without(prior.hosts, values.hosts).filter((host) => hosts?.includes(host));
    for (const host of leaving) await removeHost(cloud, id, host);
    await cloud.update(aggregates, id, toWire(schema, values, changed));
    await setMetadata(cloud, id, prior.metadata, values.metadata);
    for (const host of without(values.hosts, hosts)) await addHost(cloud, id, host);
  },

  async delete(cloud, { state, memory }) {
    const found = await findOurs(cloud, state.id, memory.uuid);
    if (!found) return;
    const others = without(found.hosts, state.hosts);
    if (others.length > 0) {
      throw new Error(`It has hosts that the plan did not see: ${others.join(", ")}. Remove them, or plan again.`);
    }
    for (const host of found.hosts ?? []) await removeHost(cloud, state.id, host);
    await cloud.remove(aggregates, state.id);
  },
});

/** The id is a row's number, which a database may give out again and every other cloud has too. */
async function findOurs(cloud: Cloud, id: string, uuid: unknown): Promise<Aggregate | undefined> {
  const found = await cloud.find(aggregates, id);
  return uuid && found?.uuid && found.uuid !== uuid ? undefined : found;
}

export function metadataOf({ metadata }: Aggregate): Metadata | null | undefined {
  if (!metadata) return metadata;
  const { availability_zone: _, ...rest } = metadata;
  return rest;
}

const actionPath = (id: string): string[] => [...aggregates.path, id, "action"];

async function setMetadata(cloud: Cloud, id: string, before: Metadata | null, after: Metadata | null): Promise<void> {
  const { written, removed } = entryChanges(before, after);
  const metadata = { ...Object.fromEntries(removed.map((key) => [key, null])), ...written };
  if (Object.keys(metadata).length === 0) return;
  const body = { set_metadata: { metadata } };
  await cloud.call("compute", { method: "POST", path: actionPath(id), body, repeatable: true });
}

function moveHost(cloud: Cloud, id: string, action: "add_host" | "remove_host", host: string): Promise<void> {
  const tookEffect = async (looking: Cloud): Promise<boolean> =>
    Boolean((await looking.get(aggregates, id)).hosts?.includes(host)) === (action === "add_host");
  return cloud.call("compute", { method: "POST", path: actionPath(id), body: { [action]: { host } }, tookEffect });
}

function addHost(cloud: Cloud, id: string, host: string): Promise<void> {
  const isInOtherZone = ({ reason }: ApiFailure): boolean => reason.includes("already in availability zone");
  return cloud.whileBusy(() => moveHost(cloud, id, "add_host", host), isInOtherZone, MOVING_MS);
}

function removeHost(cloud: Cloud, id: string, host: string): Promise<void> {
  return moveHost(cloud, id, "remove_host", host);
}
