import { amountOf, type Kind, type Rack, type Resource, utilizationOf } from "../client/index.ts";

// What a plan can foresee of a failing apply. The rack may change in between, so these only ever warn.

/** Whether the rack says that there is no such object. */
export async function isMissing(rack: Rack, kind: Kind<unknown>, id: string): Promise<boolean> {
  const ask = (asking: Rack): Promise<boolean | undefined> =>
    asking.ifAnswered(async (brief) => (await brief.find(kind, id)) === undefined);
  return (await rack.hint(`the ${kind.noun} ${id.toLowerCase()}`, ask)) === true;
}

/** If one object needs more than the silo may use in all, words that follow its name: "needs …, but …". */
export async function excessOverQuota(rack: Rack, resource: Resource, amount: number): Promise<string | undefined> {
  const quota = (await rack.hint("the silo's quotas", utilizationOf))?.capacity[resource];
  if (quota === undefined || amount <= quota) return undefined;
  return `needs ${amountOf(resource, amount)}, but the silo's whole quota is ${amountOf(resource, quota)}`;
}
