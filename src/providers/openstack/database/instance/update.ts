import type { Update } from "../../../../sdk/index.ts";
import { isUuid } from "../../checks.ts";
import type { Call, Cloud } from "../../client/index.ts";
import { isRefusal } from "../../errors.ts";
import { checkForGuest } from "../accounts.ts";
import { type Instance, instances, versionsOf } from "../api.ts";
import type { Datastore } from "../datastore.ts";
import { faultOf, onceIdle, onceReady, restartAdvice, whenRunning } from "../status.ts";
import { addDatabases, changeUsers } from "./contents.ts";
import { checkGroup } from "./group.ts";
import { refuseDowngrade } from "./plan.ts";
import type { InstanceSchema } from "./schema.ts";

export async function update(cloud: Cloud, change: Update<InstanceSchema>): Promise<void> {
  const { prior, values, config, changed, save, warn } = change;
  const { id } = prior;
  const [datastore] = values.datastore;
  const regroups = changed.has("configuration_id") || changed.has("datastore");
  if (changed.has("user")) for (const user of config.user) checkForGuest(datastore?.type, user);
  if (regroups) await checkGroup(cloud, values);
  const version = changed.has("datastore") && datastore ? await versionName(cloud, datastore) : undefined;
  // A plan cannot compare versions that are given by id.
  if (version) refuseDowngrade((await cloud.get(instances, id)).datastore?.version ?? undefined, version);

  if (changed.has("name")) await rename(cloud, id, values.name);
  if (changed.has("size")) await grow(cloud, id, values.size);
  if (changed.has("flavor_id") && values.flavor_id) await changeFlavor(cloud, id, values.flavor_id);
  if (regroups) {
    const group = values.configuration_id || undefined;
    const now = await onceIdle(cloud, id);
    if (now.configuration?.id !== group) await setGroup(cloud, id, undefined);
    if (version) await upgrade(cloud, id, version);
    save({ datastore: values.datastore });
    const { status } = await setGroup(cloud, id, group);
    if (status === "RESTART_REQUIRED") warn("The new settings await a restart", restartAdvice(id), "configuration_id");
  }
  if (changed.has("database")) {
    await addDatabases(cloud, change);
    save({ database: values.database });
  }
  if (changed.has("user")) await changeUsers(cloud, change);
}

interface Step {
  /** Completes "Trove did not …". */
  readonly what: string;
  readonly request: Pick<Call, "method" | "path" | "body">;
  /** The status while it is under way, if it is not done at once. */
  readonly status?: string;
  isDone(instance: Instance): boolean;
}

/** Sends a step that is not done yet, and never twice. A task that fails may end in no error, so its result is checked. */
async function run(cloud: Cloud, id: string, { what, request, status, isDone }: Step): Promise<Instance> {
  const before = await onceIdle(cloud, id);
  if (isDone(before)) return before;
  const tookEffect = async (looking: Cloud): Promise<boolean> => {
    const now = await looking.get(instances, id);
    return isDone(now) || (status !== undefined && now.status === status);
  };
  await whenRunning(cloud, () => cloud.call(instances.service, { ...request, repeatable: false, tookEffect }));
  const after = await onceReady(cloud, id);
  if (isDone(after)) return after;
  throw new Error(`Trove did not ${what}. ${faultOf(after)}`);
}

const action = (id: string, body: object): Step["request"] => ({
  method: "POST",
  path: [...instances.path, id, "action"],
  body,
});
const edit = (id: string, instance: object): Step["request"] => ({
  method: "PUT",
  path: [...instances.path, id],
  body: { instance },
});

/**
 * Trove detaches the configuration group in any update that does not name it. If the update does, Trove stores the
 * new name and then refuses to attach the group again, which leaves the database undisturbed.
 */
async function rename(cloud: Cloud, id: string, name: string): Promise<void> {
  const { configuration } = await onceIdle(cloud, id);
  await cloud.update(instances, id, { name, configuration: configuration?.id }).catch((error: unknown) => {
    if (!isRefusal(error, 400) || !error.reason.includes("already has a Configuration Group")) throw error;
  });
  if ((await cloud.get(instances, id)).name !== name)
    throw new Error("This version of Trove did not rename the instance.");
}

function grow(cloud: Cloud, id: string, size: number): Promise<Instance> {
  return run(cloud, id, {
    what: `grow the volume to ${size} GiB`,
    request: action(id, { resize: { volume: { size } } }),
    status: "RESIZE",
    isDone: ({ volume }) => volume?.size === size,
  });
}

function changeFlavor(cloud: Cloud, id: string, flavorRef: string): Promise<Instance> {
  return run(cloud, id, {
    what: `change the flavor to ${flavorRef}`,
    request: action(id, { resize: { flavorRef } }),
    status: "RESIZE",
    isDone: ({ flavor }) => flavor?.id === flavorRef,
  });
}

async function versionName(cloud: Cloud, { type, version }: Datastore): Promise<string> {
  return isUuid(version) ? (await cloud.get(versionsOf(type), version)).name : version;
}

function upgrade(cloud: Cloud, id: string, version: string): Promise<Instance> {
  return run(cloud, id, {
    what: `upgrade the instance to ${version}`,
    request: edit(id, { datastore_version: version }),
    status: "UPGRADE",
    isDone: ({ datastore }) => datastore?.version === version,
  });
}

/** Attaches a group to an instance that has none, or detaches its group. */
async function setGroup(cloud: Cloud, id: string, group: string | undefined): Promise<Instance> {
  const isDone = ({ configuration }: Instance): boolean => configuration?.id === group;
  const before = await onceIdle(cloud, id);
  if (isDone(before)) return before;
  // Trove does neither while earlier settings await a restart.
  await run(cloud, id, {
    what: "restart the database",
    request: action(id, { restart: {} }),
    status: "REBOOT",
    isDone: ({ status }) => status !== "RESTART_REQUIRED",
  });
  const what = `${group ? "attach" : "detach"} the configuration group`;
  return run(cloud, id, { what, request: edit(id, { configuration: group }), isDone });
}
