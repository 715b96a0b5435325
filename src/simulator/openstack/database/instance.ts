import { randomUUID } from "node:crypto";
import { accepted, type Call, type Caller, ok, type Routes } from "../api/call.ts";
import { ApiError, badRequest, unsupported, withStatus } from "../api/errors.ts";
import { anything, array, integer, nullable, object, openObject, string, unwrap, uuid } from "../api/schema.ts";
import { standardFields } from "../network/collection.ts";
import { addPort, removePort } from "../network/port-store.ts";
import { statusWith } from "./configuration.ts";
import { DATASTORE, datastore, versionId, versionOf } from "./datastores.ts";
import { databaseList, Guest, userList } from "./guest.ts";
import type { Instance, Trove } from "./state.ts";
import { listOf, now, unprocessable, word } from "./wire.ts";

const volume = openObject({ size: integer(1), type: nullable(word) }, "size");
const nic = object({ "net-id": uuid, network_id: uuid, subnet_id: uuid, ip_address: string() });

const readNew = openObject(
  {
    name: word,
    flavorRef: word,
    volume,
    datastore,
    configuration: nullable(uuid),
    nics: array(nic, { max: 1 }),
    databases: databaseList,
    users: userList,
  },
  "name",
  "flavorRef",
  "volume",
);
const readEdit = object({ name: word, configuration: nullable(uuid), datastore_version: word });
const readAction = openObject({ restart: anything, resize: openObject({ volume, flavorRef: word }) });

export function instanceRoutes(trove: Trove): Routes {
  const { instances } = trove;
  return {
    "GET /instances": (call) =>
      listOf(
        call,
        "instances",
        instances.where("projectId", call.caller.projectId),
        ({ id }) => id,
        (row) => view(trove, row),
      ),
    "GET /instances/:id": (call) => ok({ instance: view(trove, trove.findInstance(call)) }),
    "POST /instances": (call) => ok({ instance: view(trove, create(trove, call)) }),
    "PUT /instances/:id": (call) => {
      edit(trove, call);
      return accepted();
    },
    "POST /instances/:id/action": (call) => {
      act(trove, call);
      return accepted();
    },
    "DELETE /instances/:id": (call) => {
      const instance = trove.findInstance(call);
      if (instance.status === "BUILD") throw unprocessable(`Instance ${instance.id} is not ready. (Status is BUILD).`);
      instances.update(instance, { status: "SHUTDOWN", configurationId: null });
      trove.region.clock.later(() => {
        if (instance.port && instances.has(instance)) removePort(trove.nova.neutron, instance.port);
        instances.delete(instance);
      });
      return accepted();
    },
  };
}

function view(trove: Trove, instance: Instance): object {
  const { id, name, status, version, port, fault, created, updated } = instance;
  const ip = port?.fixed_ips.map(({ ip_address }) => ip_address).filter((address) => address.includes("."));
  const group = trove.configurations.get(instance.configurationId);
  return {
    id,
    name,
    status,
    operating_status: status === "ACTIVE" ? "HEALTHY" : "",
    flavor: { id: instance.flavorId },
    datastore: { type: DATASTORE, version, version_number: version },
    region: trove.region.name,
    volume: { size: instance.size },
    ip,
    addresses: ip?.map((address) => ({ address, type: "private", network: port?.network_id })),
    configuration: group && { id: group.id, name: group.name },
    fault: fault ? { message: fault, created: updated } : undefined,
    created,
    updated,
  };
}

function create(trove: Trove, { body, caller }: Call): Instance {
  const fields = unwrap(body, "instance", readNew);
  const { name, databases = [], users = [], nics: [wanted] = [], configuration = null } = fields;
  const version = versionOf(fields.datastore);
  for (const user of users) {
    const unknown = user.databases?.find((granted) => !databases.some((database) => database.name === granted.name));
    if (!unknown) continue;
    throw badRequest(
      `The request indicates that user ${user.name} should have access to database ${unknown.name}, but database ` +
        `${unknown.name} is not included in the initial databases list.`,
    );
  }
  if (wanted?.ip_address && !wanted.subnet_id) throw badRequest("Instance subnet needs to be specified.");
  checkFlavor(trove, fields.flavorRef, caller);
  if (configuration) trove.findConfiguration(configuration, caller);

  const instance = trove.instances.add({
    id: randomUUID(),
    name,
    projectId: caller.projectId,
    status: "BUILD",
    version,
    flavorId: fields.flavorRef,
    size: fields.volume.size,
    configurationId: configuration,
    port: null,
    fault: null,
    guest: new Guest(),
    created: now(),
    updated: now(),
  });
  trove.region.clock.later(() => {
    try {
      trove.instances.update(instance, { status: "ACTIVE", port: wanted && portFor(trove, instance, wanted, caller) });
      instance.guest.addDatabases(databases);
      instance.guest.addUsers(users);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const fault = `Failed to create User port for instance ${instance.id}: ${error.message}`;
      trove.instances.update(instance, { status: "ERROR", fault });
    }
  });
  return instance;
}

function portFor(
  { nova: { neutron } }: Trove,
  { id }: Instance,
  wanted: ReturnType<typeof nic>,
  caller: Caller,
): Instance["port"] {
  const { subnet_id, ip_address } = wanted;
  const networkId = subnet_id
    ? neutron.subnets.find(subnet_id, caller).network_id
    : (wanted.network_id ?? wanted["net-id"]);
  return addPort(neutron, neutron.networks.find(networkId ?? "", caller), standardFields(caller.projectId), {
    name: `trove-${id}`,
    device_owner: "compute:nova",
    fixed_ips: subnet_id ? [{ subnet_id, ...(ip_address && { ip_address }) }] : undefined,
  });
}

function checkFlavor({ nova }: Trove, id: string, caller: Caller): void {
  withStatus(400, () => nova.findFlavor(id, caller));
}

/** The name is stored whatever fails next, and the group is detached unless the request names one. */
function edit(trove: Trove, call: Call): void {
  const { name, ...fields } = unwrap(call.body, "instance", readEdit);
  if (Object.keys(fields).length > 1) throw badRequest("Only one attribute (except 'name') is allowed to update.");
  const instance = trove.findInstance(call);
  const { id, configurationId } = instance;
  trove.instances.update(instance, { name });

  if (fields.configuration && configurationId) {
    throw badRequest(`Instance ${id} already has a Configuration Group attached: ${configurationId}.`);
  }
  if ((fields.configuration || configurationId) && instance.status !== "ACTIVE") {
    throw badRequest(
      `The operation you have requested cannot be executed because the instance status is currently: ${instance.status}.`,
    );
  }
  if (fields.configuration) {
    const group = trove.findConfiguration(fields.configuration, call.caller);
    if (group.version !== instance.version) {
      throw badRequest(
        `Datastore Version on Configuration ${versionId(group.version)} does not match the Datastore Version on the ` +
          `instance ${versionId(instance.version)}.`,
      );
    }
    trove.instances.update(instance, { configurationId: group.id, status: statusWith(group) });
  } else if (configurationId) {
    // Trove can spare the restart if its own template sets every one of the group's values.
    trove.instances.update(instance, { configurationId: null, status: "RESTART_REQUIRED" });
  }

  const version = fields.datastore_version && versionOf({ type: DATASTORE, version: fields.datastore_version });
  if (version && version !== instance.version) runTask(trove, trove.instances.update(instance, { version }), "UPGRADE");
}

function act(trove: Trove, call: Call): void {
  const { restart, resize } = readAction(call.body, "");
  const instance = trove.findInstance(call);
  const { id, status, size, flavorId } = instance;
  if (resize?.volume && resize.volume.size <= size) {
    throw badRequest(`The new volume 'size' must be larger than the current volume size of '${size}'.`);
  }
  if (status !== "ACTIVE" && status !== "RESTART_REQUIRED") {
    throw unprocessable(
      `Instance ${id} is not currently available for an action to be performed (task status was ${status}).`,
    );
  }
  if (resize?.volume) runTask(trove, instance, "RESIZE", { size: resize.volume.size });
  else if (resize?.flavorRef) {
    if (resize.flavorRef === flavorId) {
      throw badRequest(`The new flavor id must be different than the current flavor id of '${flavorId}'.`);
    }
    checkFlavor(trove, resize.flavorRef, call.caller);
    runTask(trove, instance, "RESIZE", { flavorId: resize.flavorRef });
  } else if (restart) runTask(trove, instance, "REBOOT");
  else throw unsupported("this action");
}

function runTask(
  { instances, region }: Trove,
  instance: Instance,
  status: Instance["status"],
  result: Partial<Instance> = {},
): void {
  instances.update(instance, { status });
  region.clock.later(() => {
    if (instance.status === status) instances.update(instance, { ...result, status: "ACTIVE", updated: now() });
  });
}
