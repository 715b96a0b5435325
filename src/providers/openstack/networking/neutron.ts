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
import type { Cloud, Kind } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { managedItems, withChange } from "../managed.ts";
import { expandValueSpecs } from "../value-specs.ts";
import type { NeutronObject } from "./api.ts";
import { whileInUse } from "./in-use.ts";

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
    async delete(cloud, { state }) {
      const remove = (): Promise<void> => cloud.remove(kind, state.id);
      await whileInUse(cloud, remove, () => findHolders?.(cloud, state));
    },
    ...definition,
    derived: Object.assign({ all_tags: ["tags"] }, definition.derived),
  });
}

/** The arguments that the functions below handle for any schema that has them. */
interface Common {
  readonly tags?: readonly string[] | null;
  readonly value_specs?: Readonly<Record<string, string>> | null;
}

function tagsOf(values: object): readonly string[] {
  return (values as Common).tags ?? [];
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
  const { status } = isBuilding(object) ? await onceBuilt(cloud, kind, object.id) : object;
  if (status === "ERROR") throw new Error(`Neutron put the ${kind.noun} in status ERROR, and gives no reason.`);
  return object;
}

function onceBuilt(cloud: Cloud, kind: Kind<NeutronObject>, id: string): Promise<NeutronObject> {
  return cloud.waitFor(`the ${kind.noun} to be built`, async () => {
    const object = await cloud.get(kind, id);
    return isBuilding(object) ? undefined : object;
  });
}

function isBuilding({ status }: NeutronObject): boolean {
  return status === "BUILD" || status === "PENDING_CREATE";
}

/** The plain fields and the managed tags. */
export function reportObject<S extends Schema>(
  schema: S,
  object: NeutronObject,
  { state, imported }: Reading<S>,
): Report<State<S>> {
  const tags = "tags" in schema && { tags: managedItems(object.tags, tagsOf(state), imported) };
  return { ...fromWire(schema, object), ...tags } as Report<Values<S>> as Report<State<S>>;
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
  const { tags } = await cloud.get(kind, prior.id);
  await putTags(cloud, kind, prior.id, withChange(tags, tagsOf(prior), tagsOf(values)));
}

async function putTags(cloud: Cloud, kind: Kind<NeutronObject>, id: string, tags: readonly string[]): Promise<void> {
  // Tags are served without a collection's prefix: those of qos/policies are under policies.
  await cloud.call("network", { method: "PUT", path: [...kind.path.slice(-1), id, "tags"], body: { tags } });
}
