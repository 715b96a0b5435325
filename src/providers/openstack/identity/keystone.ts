import { fromWire, type ResourceDefinition, type Schema, type State, toWire } from "../../../sdk/index.ts";
import type { Cloud, CreateOptions, Fields, Kind } from "../client/index.ts";
import { type OpenStackDefinition, type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import type { KeystoneObject } from "./api.ts";

/** How long two creates may go on colliding over something that both would make along the way. */
const RACE_PATIENCE_MS = 5000;
const MOST_NAMED = 5;

type Step = "create" | "read" | "update" | "delete";

interface KeystoneDefinition<S extends Schema>
  extends Omit<OpenStackDefinition<S>, Step>,
    Partial<Pick<ResourceDefinition<Cloud, S>, Step>> {
  readonly kind: Kind<KeystoneObject>;
}

/** Declares a Keystone object whose requests and replies follow from the schema. Any step can be written out. */
export function keystoneResource<S extends Schema>(definition: KeystoneDefinition<S>): OpenStackResource {
  const { kind, schema } = definition;
  return openstackResource<S>({
    global: true,
    async create(cloud, { values, save }) {
      const { id } = await createUnique(cloud, kind, toWire(schema, values));
      save({ id } as Partial<State<S>>);
    },
    async read(cloud, { state }) {
      const object = await cloud.find(kind, state.id);
      return object ? (fromWire(schema, object) as never) : null;
    },
    update: (cloud, { prior, values, changed }) => cloud.update(kind, prior.id, toWire(schema, values, changed)),
    delete: (cloud, { state }) => cloud.remove(kind, state.id),
    ...definition,
  });
}

/** Creates an object. If another holds its key, the error names that one and how to import it. */
export async function createUnique<T extends KeystoneObject>(
  cloud: Cloud,
  kind: Kind<T>,
  fields: Fields,
  options?: CreateOptions<T>,
): Promise<T> {
  try {
    return await cloud.create(kind, fields, options);
  } catch (error) {
    const { proof } = kind;
    if (!isRefusal(error, 409) || proof?.by !== "key") throw error;
    const holder = (await proof.around(cloud, [fields])).find((object) => proof.holds(object, fields));
    if (!holder) throw error;
    throw collision(`The ${kind.noun} ${JSON.stringify(holder.name ?? fields.resource_name)}`, holder.id);
  }
}

/** For a create that also makes something shared, such as a region. Of two at once, Keystone refuses one with 409. */
export function despiteRaces<T>(cloud: Cloud, create: () => Promise<T>): Promise<T> {
  return cloud.whileBusy(create, ({ status }) => status === 409, RACE_PATIENCE_MS);
}

/** Keystone deletes some objects with all that they hold, which may be somebody else's. */
export async function refuseIfAny(
  cloud: Cloud,
  kind: Kind<KeystoneObject>,
  filter: Readonly<Record<string, string>>,
  advice: string,
): Promise<void> {
  const held = await cloud.list(kind, { query: filter });
  if (held.length === 0) return;
  const labels = held.slice(0, MOST_NAMED).map(({ id, name }) => (name ? `${JSON.stringify(name)} (${id})` : id));
  const more = held.length > MOST_NAMED ? ` and ${held.length - MOST_NAMED} more` : "";
  throw new Error(`Keystone would also delete its ${kind.plural}: ${labels.join(", ")}${more}. ${advice}`);
}

/** Without its user or its project, the provider could neither finish the run nor start another. */
export async function refuseIfLoggedInWith(cloud: Cloud, noun: "user" | "project", id: string): Promise<void> {
  if ((await cloud.identity())[noun]?.id !== id) return;
  throw new Error(`The provider is logged in with this ${noun}. Log in with another to delete it.`);
}

/** Keystone gives times in UTC, without saying so. */
export function toRfc3339(time: string): string {
  const date = new Date(/(Z|[+-]\d\d:\d\d)$/i.test(time) ? time : `${time}Z`);
  return Number.isNaN(date.getTime()) ? time : date.toISOString().replace(/\.\d+Z$/, "Z");
}
