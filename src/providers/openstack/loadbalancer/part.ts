import {
  ArgumentError,
  type Name,
  type Reading,
  type Report,
  type ResourceDefinition,
  type Schema,
  type State,
  type Values,
} from "../../../sdk/index.ts";
import type { Cloud, CreateOptions, Kind } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import { findLive, type LoadBalancer, type OctaviaObject } from "./api.ts";
import { type NaturalKey, proofByKey } from "./natural-key.ts";
import { missingParent, noteOwner } from "./parents.ts";
import { inTurn, type Turn, unmarkInTurn } from "./queue.ts";
import { removeParts } from "./stranded.ts";
import { type Body, creationBody, reportOf, updateBody } from "./wire.ts";

type Awaitable<T> = T | Promise<T>;

/** One operation's wish for a new part. */
export interface Order {
  readonly cloud: Cloud;
  readonly signal: AbortSignal;
  readonly loadBalancerId: string;
  readonly body: Body;
}

/** A part that exists, and so belongs in state, even if the wait for it has failed. */
export interface Made<T> {
  readonly object: T;
  readonly failure?: Error;
}

interface PartDefinition<S extends Schema, T>
  extends Omit<ResourceDefinition<Cloud, S>, "create" | "read" | "update" | "delete"> {
  kind(values: Values<NoInfer<S>>): Kind<T>;
  /** The argument that names the parent. */
  readonly parent: Name<NoInfer<S>>;
  /** Whether its URL holds the parent's id. Its import id then does too. */
  readonly isNested?: boolean;
  /** The id of its load balancer, or `undefined` if the parent is gone. A new object has no `id`. */
  locate(cloud: Cloud, values: Values<NoInfer<S>> & { readonly id?: string | null }): Awaitable<string | undefined>;
  /** Request fields that do not follow from the schema. `changed` is given for an update. */
  encode?(values: Values<NoInfer<S>>, changed?: ReadonlySet<Name<NoInfer<S>>>): Body;
  /** Values that do not follow from the schema. */
  decode?(object: NoInfer<T>, reading: Reading<NoInfer<S>>, cloud: Cloud): Awaitable<Report<State<NoInfer<S>>>>;
  /** The load balancer's field that names all such parts. */
  readonly namedIn?: "listeners" | "pools";
  /** How a create whose reply was lost knows its object. Without a key, it goes by the kind's marker. */
  key?(values: Values<NoInfer<S>>): NaturalKey<NoInfer<T>> | undefined;
  /** Creates it in one change with others, or resolves to `undefined` if it is to be sent by itself. */
  createWithOthers?(order: Order, values: Values<NoInfer<S>>): Promise<Made<NoInfer<T>> | undefined>;
  /** Surrounds the create request, where that depends on other parts. It may be called again. */
  post?(
    cloud: Cloud,
    body: Body,
    values: Values<NoInfer<S>>,
    send: (body: Body) => Promise<NoInfer<T>>,
  ): Promise<NoInfer<T>>;
  /** What Octavia allows only one of, as the start of a sentence, and how to find the id of the existing one. */
  readonly twin?: {
    readonly what: string;
    find(cloud: Cloud, values: Values<NoInfer<S>>): Promise<string | null | undefined>;
  };
  beforeDelete?(cloud: Cloud, turn: Turn, state: State<NoInfer<S>>): Promise<void>;
}

/** Declares a part of a load balancer. Each of its writes waits for its turn, and then until Octavia has done it. */
export function partResource<S extends Schema, T extends OctaviaObject>(part: PartDefinition<S, T>): OpenStackResource {
  const { schema, kind, parent, isNested, namedIn, locate, encode, decode, post, twin, beforeDelete } = part;
  const importIdOf = (values: Values<S>, id: string): string => (isNested ? `${values[parent]}/${id}` : id);

  async function locateExisting(cloud: Cloud, values: Values<S>): Promise<string> {
    const id = await locate(cloud, values);
    if (!id) throw missingParent(parent, values[parent]);
    return id;
  }

  async function explainConflict(cloud: Cloud, values: Values<S>, error: unknown): Promise<never> {
    const id = isRefusal(error, 409) && /already/.test(error.reason) && (await twin?.find(cloud, values));
    throw twin && id ? collision(twin.what, importIdOf(values, id)) : error;
  }

  async function createAlone(order: Order, values: Values<S>, saveId: (id: string) => void): Promise<T> {
    const { cloud, signal, loadBalancerId, body } = order;
    const key = part.key?.(values);
    const whenChangeable: CreateOptions<T>["whenChangeable"] = async (tidying, _id, update) => {
      await unmarkInTurn(tidying, signal, loadBalancerId, update);
    };
    const id = await inTurn(cloud, signal, loadBalancerId, async (turn) => {
      const { id } = await turn.send(async (loadBalancer) => {
        refuseOtherProject(body.project_id, loadBalancer);
        const proof = key && (await proofByKey(cloud, kind(values), loadBalancer, key));
        const send = (fields: Body): Promise<T> => cloud.create(kind(values), fields, { proof, whenChangeable });
        return post ? post(cloud, body, values, send) : send(body);
      });
      saveId(id);
      await turn.active();
      return id;
    }).catch((error) => explainConflict(cloud, values, error));
    return cloud.get(kind(values), id);
  }

  return openstackResource<S>({
    ...(isNested && { import: (id) => splitImportId(parent, id) as Partial<State<S>> }),
    ...part,

    async create(cloud, { values, save, signal }) {
      const body = creationBody(schema, values, encode?.(values));
      const order = { cloud, signal, loadBalancerId: await locateExisting(cloud, values), body };
      const saveId = (id: string): void => save({ id } as Partial<State<S>>);
      const made = await part.createWithOthers?.(order, values);
      if (made) saveId(made.object.id);
      if (made?.failure) throw made.failure;

      const object = made?.object ?? (await createAlone(order, values, saveId));
      noteOwner(object);
      refuseFailed(kind(values), object);
      // One with a marker is about to change again.
      if (part.key?.(values)) cloud.keep(kind(values), object.id, object);
    },

    async read(cloud, reading) {
      const object = await findLive(cloud, kind(reading.state), reading.state.id);
      return object ? { ...reportOf(schema, object, reading), ...(await decode?.(object, reading, cloud)) } : null;
    },

    async update(cloud, update) {
      const { prior, values, changed, signal } = update;
      const body = { ...(await updateBody(cloud, kind(prior), schema, update)), ...encode?.(values, changed) };
      if (Object.keys(body).length === 0) return;
      await inTurn(cloud, signal, await locateExisting(cloud, prior), (turn) =>
        turn.write(() => cloud.update(kind(prior), prior.id, body)),
      );
      const object = await cloud.get(kind(prior), prior.id);
      refuseFailed(kind(prior), object);
      cloud.keep(kind(prior), prior.id, object);
    },

    async delete(cloud, deletion) {
      const { state } = deletion;
      const find = (): Promise<T | undefined> => findLive(cloud, kind(state), state.id);
      const found = await find();
      if (!found) return;
      noteOwner(found);
      const loadBalancerId = await locateExisting(cloud, state);
      const parts = { loadBalancerId, ids: [state.id], importId: importIdOf(state, state.id) };
      await removeParts(cloud, deletion, parts, async (turn) => {
        await beforeDelete?.(cloud, turn, state);
        const loadBalancer = await turn.write(() => cloud.remove(kind(state), state.id));
        if (namedIn && loadBalancer[namedIn]?.every(({ id }) => id !== state.id)) return;
        await cloud.waitFor(`the ${kind(state).noun} to go`, async () => {
          const object = await find();
          if (!object) return true;
          refuseFailed(kind(state), object);
          return undefined;
        });
      });
    },
  });
}

/** A change that fails leaves the load balancer ACTIVE, and only the part in ERROR. */
export function refuseFailed(kind: Kind<unknown>, { id, provisioning_status }: OctaviaObject): void {
  if (provisioning_status === "ERROR") {
    throw new Error(`Octavia put ${kind.noun} ${id} in status ERROR, and gives no reason. Its logs have the cause.`);
  }
}

/** Octavia would ignore the project, and the difference would replace the object in every plan. */
function refuseOtherProject(wanted: unknown, { project_id }: LoadBalancer): void {
  if (wanted && project_id && wanted !== project_id) {
    throw new ArgumentError("tenant_id", `tenant_id must be the load balancer's project, ${project_id}.`);
  }
}

function splitImportId(parent: string, text: string): object {
  const [parentId, id, ...rest] = text.split("/");
  if (!parentId || !id || rest.length > 0) throw new Error(`The import id must have the form <${parent}>/<id>.`);
  return { [parent]: parentId, id };
}
