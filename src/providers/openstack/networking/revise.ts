// Several resources may write to one list of an object, which Neutron can only replace as a whole.
import type { Cloud, Kind } from "../client/index.ts";
import type { NeutronObject } from "./api.ts";

const lastTurns = new WeakMap<object, Map<string, Promise<unknown>>>();

/** Runs `work` once this run's earlier work on the same object has ended, however that went. */
export function inTurn<T>({ run }: Cloud, id: string, work: () => Promise<T>): Promise<T> {
  const turns = lastTurns.get(run) ?? new Map<string, Promise<unknown>>();
  const turn = (turns.get(id) ?? Promise.resolve()).then(work, work);
  lastTurns.set(run, turns.set(id, turn));
  return turn;
}

/**
 * Updates an object on the condition that it is still as it was read, and otherwise reads it again.
 * A change of a subnet's routes makes no new revision, so there only `inTurn` keeps two writers apart.
 * `change` gives the fields to send, or `undefined` if the object is as it should be.
 */
export async function revise<T extends NeutronObject>(
  cloud: Cloud,
  kind: Kind<T>,
  current: T,
  change: (object: T) => object | undefined,
): Promise<void> {
  const { id } = current;
  const unread = [current];
  async function attempt(): Promise<void> {
    const object = unread.pop() ?? (await cloud.get(kind, id));
    const fields = change(object);
    if (!fields) return;
    const isConditional = object.revision_number !== undefined && (await cloud.hasExtension("revision-if-match"));
    await cloud.call("network", {
      method: "PUT",
      path: [...kind.path, id],
      headers: isConditional ? { "if-match": `revision_number=${object.revision_number}` } : undefined,
      body: { [String(kind.singular)]: fields },
      repeatable: false,
      tookEffect: async (looking) => change(await looking.get(kind, id)) === undefined,
    });
  }
  await cloud.whileBusy(attempt, ({ status }) => status === 412);
}
