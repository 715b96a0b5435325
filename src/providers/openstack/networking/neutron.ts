import {
  fromWire,
  type Name,
  type Reading,
  type Report,
  type ResourceDefinition,
  type Schema,
  type State,
  toWire,
  type Values,
} from "../../../sdk/index.ts";
import { ApiError, type Cloud, type Kind } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { managedItems, withChange } from "../managed.ts";
import { expandValueSpecs } from "../value-specs.ts";
import type { NeutronObject } from "./api.ts";

type Step = "create" | "read" | "update" | "delete";

interface NeutronDefinition<S extends Schema, T>
  extends Omit<ResourceDefinition<Cloud, S>, Step>,
    Partial<Pick<ResourceDefinition<Cloud, S>, Step>> {
  readonly kind: Kind<T>;
  /** Request fields for what the schema marks `local`. `changed` is given for an update. */
  encode?(values: Values<NoInfer<S>>, changed?: ReadonlySet<Name<NoInfer<S>>>): object;
  /** The values of what the schema marks `local`. */
  decode?(object: NoInfer<T>, reading: Reading<NoInfer<S>>): Report<State<NoInfer<S>>>;
  /** Describes what keeps the object in use, where Neutron's refusal does not. */
  findHolders?(cloud: Cloud, state: State<NoInfer<S>>): Promise<string[]>;
}

/**
 * Declares a Neutron object. Its requests and replies follow from the schema, tags and `value_specs` included.
 * A step that takes more than one request is written out, with the functions below.
 */
export function neutronResource<S extends Schema, T extends NeutronObject>(
  definition: NeutronDefinition<S, T>,
): OpenStackResource {
  const { kind, schema, encode, decode, findHolders } = definition;
  return openstackResource<S>({
    async create(cloud, creation) {
      const { values } = creation;
      await createObject(cloud, kind, creation, { ...toWire(schema, values), ...encode?.(values) });
    },
    async read(cloud, reading) {
      const object = await cloud.find(kind, reading.state.id);
      return object ? { ...reportObject(schema, object, reading), ...decode?.(object, reading) } : null;
    },
    async update(cloud, update) {
      const { values, changed } = update;
      await updateObject(cloud, kind, update, { ...toWire(schema, values, changed), ...encode?.(values, changed) });
    },
    delete: (cloud, { state }) => deleteObject(cloud, kind, state.id, findHolders && (() => findHolders(cloud, state))),
    ...definition,
    derived: Object.assign({ all_tags: ["tags"] }, definition.derived),
  });
}

interface Common {
  readonly tags?: readonly string[] | null;
  readonly value_specs?: Readonly<Record<string, string>> | null;
}

/** Creates the object, saves its id, tags it, and waits while it is being built. `DOWN` is a normal final status. */
export async function createObject<T extends NeutronObject>(
  cloud: Cloud,
  kind: Kind<T>,
  { values, save }: { readonly values: object; save(values: never): void },
  body: object,
): Promise<T> {
  const { tags, value_specs }: Common = values;
  const object = await cloud.create(kind, { ...body, ...expandValueSpecs(value_specs) });
  save({ id: object.id } as never);
  if (tags?.length) await putTags(cloud, kind, object.id, tags);

  let { status } = object;
  if (isBuilding(status)) {
    status = await cloud.waitFor(`the ${kind.noun} to be built`, async () => {
      const now = await cloud.get(kind, object.id);
      return isBuilding(now.status) ? undefined : (now.status ?? "");
    });
  }
  if (status === "ERROR") throw new Error(`Neutron put the ${kind.noun} in status ERROR, and gives no reason.`);
  return object;
}

function isBuilding(status: string | undefined): boolean {
  return status === "BUILD" || status === "PENDING_CREATE";
}

/** The plain fields and the managed tags. */
export function reportObject<S extends Schema>(
  schema: S,
  object: NeutronObject,
  { state, imported }: Reading<S>,
): Report<State<S>> {
  const tags = managedItems(object.tags, (state as Common).tags ?? null, imported);
  return { ...fromWire(schema, object), tags } as Report<Values<S>> as Report<State<S>>;
}

/** Sends the body, unless it is empty, and then the change of tags. */
export async function updateObject(
  cloud: Cloud,
  kind: Kind<NeutronObject>,
  { prior, values, changed }: { prior: { id: string }; values: object; changed: ReadonlySet<string> },
  body: object,
): Promise<void> {
  await cloud.update(kind, prior.id, body);
  if (!changed.has("tags")) return;
  const actual = (await cloud.get(kind, prior.id)).tags;
  await putTags(
    cloud,
    kind,
    prior.id,
    withChange(actual, (prior as Common).tags ?? null, (values as Common).tags ?? null),
  );
}

async function putTags(cloud: Cloud, kind: Kind<NeutronObject>, id: string, tags: readonly string[]): Promise<void> {
  await cloud.call("network", { method: "PUT", path: [...kind.path, id, "tags"], body: { tags } });
}

export function isInUse(error: unknown): boolean {
  return error instanceof ApiError && error.status === 409 && /InUse/.test(error.type ?? "");
}

/** Deletes the object, waiting while it is in use: what holds it may be on its way out. */
export async function deleteObject(
  cloud: Cloud,
  kind: Kind<NeutronObject>,
  id: string,
  findHolders?: () => Promise<string[]>,
): Promise<void> {
  let holders: string[] | undefined;
  const attempt = (): Promise<void> =>
    cloud.remove(kind, id).catch(async (error: unknown) => {
      if (isInUse(error)) holders ??= await findHolders?.().catch(() => []);
      throw error;
    });
  try {
    await cloud.whileBusy(attempt, isInUse);
  } catch (error) {
    if (!holders?.length || !(error instanceof Error)) throw error;
    throw new Error(`${error.message}\n\nIt was held by ${holders.join(", ")}.`);
  }
}

const EXHAUSTED = ["IpAddressGenerationFailure", "ExternalIpAddressExhausted"];

/** Runs `attempt` with each subnet in turn until one has a free address, or once without if there are none. */
export async function onFirstFreeSubnet<T>(
  subnetIds: readonly string[] | null,
  attempt: (subnetId: string | undefined) => Promise<T>,
): Promise<T> {
  const [first, ...rest] = subnetIds ?? [];
  try {
    return await attempt(first);
  } catch (error) {
    const isFull = error instanceof ApiError && EXHAUSTED.some((type) => error.type?.startsWith(type));
    if (!isFull || rest.length === 0) throw error;
    return onFirstFreeSubnet(rest, attempt);
  }
}
