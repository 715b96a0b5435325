import { createNamed, type Rack } from "../../client/index.ts";
import { type NetworkInterface, networkInterfaces } from "../api.ts";
import { asWanted, canBecome, fulfils, interfaceBody, listInterfaces } from "./interfaces.ts";
import type { WantedInterface } from "./schema.ts";

/**
 * Works out how to get from the interfaces that the plan saw to the wanted ones, and reads what that needs.
 * Returns the work, for which the instance must be stopped, or `undefined` if there is none.
 */
export async function prepareInterfaces(
  rack: Rack,
  instance: string,
  prior: readonly WantedInterface[],
  wanted: readonly WantedInterface[],
): Promise<(() => Promise<void>) | undefined> {
  const found = await listInterfaces(rack, instance, [...prior, ...wanted]);
  const kept = new Map<NetworkInterface, WantedInterface>();
  const added: WantedInterface[] = [];
  for (const each of wanted) {
    // A renamed interface keeps its addresses, unless its new name is still taken.
    const candidates = found.some(({ name }) => name === each.name)
      ? found.filter(({ name }) => name === each.name)
      : found;
    const match = candidates.find(
      (one) =>
        canBecome(asWanted(one), each) && (one.name === each.name || !wanted.some(({ name }) => name === one.name)),
    );
    if (match) kept.set(match, each);
    else added.push(each);
  }
  const removed = found.filter((one) => !kept.has(one) && prior.some(({ name }) => name === one.name));
  const edited = [...kept].filter(([one, each]) => !fulfils(asWanted(one), each));
  if (added.length + removed.length + edited.length === 0) return undefined;

  const bodies = await Promise.all(added.map((each) => interfaceBody(rack, each)));
  const primary = found.find((one) => one.primary);
  const [first] = wanted;
  const isFirstNew = first && added.includes(first) && !found.some(({ name }) => name === first.name);
  // An interface that is made anew under the primary's name is the primary still.
  const successor = (primary && kept.get(primary)) ?? wanted.find(({ name }) => name === primary?.name);
  const nextPrimary = isFirstNew ? first : (successor ?? first);

  return async () => {
    for (const one of removed.filter((one) => one !== primary)) await rack.remove(networkInterfaces, one.id);
    if (primary && removed.includes(primary)) {
      // The rack deletes the primary only as the last interface, so another must stand in.
      const standIn = found.find((one) => !removed.includes(one));
      if (standIn) await edit(rack, standIn, { primary: true });
      await rack.remove(networkInterfaces, primary.id);
    }
    for (const [one, { name, description, transit_ips }] of edited) {
      await edit(rack, one, { name, description, ...(transit_ips && { transit_ips }) });
    }
    for (const [index, body] of bodies.entries()) {
      const isAsSent = (one: NetworkInterface): boolean => fulfils(asWanted(one), added[index] as WantedInterface);
      await createNamed(rack, networkInterfaces, { parent: { instance }, body, isAsSent });
    }
    const next = (await listInterfaces(rack, instance, wanted)).find(({ name }) => name === nextPrimary?.name);
    if (next && !next.primary) await edit(rack, next, { primary: true });
  };
}

/** A PUT without `transit_ips` would clear them. */
function edit(rack: Rack, found: NetworkInterface, changes: object): Promise<void> {
  return rack.update(networkInterfaces, found.id, { transit_ips: asWanted(found).transit_ips, ...changes });
}
