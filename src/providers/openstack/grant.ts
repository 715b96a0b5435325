import { string } from "../../sdk/index.ts";
import { isNotEmpty } from "./checks.ts";
import type { Cloud } from "./client/index.ts";
import { type OpenStackResource, openstackResource } from "./declare.ts";
import { collision } from "./errors.ts";

/** An entry in a list that one object keeps of others, such as the projects that may use a flavor. */
interface Grant {
  readonly type: string;
  readonly description: string;
  readonly noun: string;
  /** The argument that names the list's object, and its description. */
  readonly parent: readonly [string, string];
  /** The same for the object in the list. */
  readonly holder: readonly [string, string];
  /** The ids in the list, of which a missing parent has none. `undefined` while the cloud keeps the list but hides it. */
  holders(cloud: Cloud, parent: string): Promise<readonly string[] | undefined>;
  /** When the list is hidden, and what follows from that. */
  readonly whileHidden?: string;
  /** `tookEffect` is for a request that cannot be repeated. */
  add(cloud: Cloud, parent: string, holder: string, tookEffect: (cloud: Cloud) => Promise<boolean>): Promise<void>;
  /** Succeeds if the entry is already gone. */
  remove(cloud: Cloud, parent: string, holder: string): Promise<void>;
}

/** Splits an id that is made of two arguments, which are named in `names`. */
export function splitPair(id: string, names: readonly [string, string]): [string, string] {
  const [first, second, ...rest] = id.split("/");
  if (first && second && rest.length === 0) return [first, second];
  throw new Error(`The id must have the form ${names.join("/").toUpperCase()}; it is ${JSON.stringify(id)}.`);
}

export function isIdPart(text: string): string | undefined {
  return isNotEmpty(text) ?? (text.includes("/") ? "must be an id, which has no slash" : undefined);
}

/** Declares a grant, whose id is `PARENT/HOLDER`. */
export function grantResource(grant: Grant): OpenStackResource {
  const { type, description, noun } = grant;
  const names = [grant.parent[0], grant.holder[0]] as const;
  const fields = [grant.parent, grant.holder].map(
    ([name, text]) => [name, string(text).required().replaces().check(isIdPart)] as const,
  );
  const isHeld = async (cloud: Cloud, parent: string, holder: string): Promise<boolean | undefined> =>
    (await grant.holders(cloud, parent))?.includes(holder);

  return openstackResource({
    type,
    description,
    schema: Object.fromEntries(fields),

    async create(cloud, { values, save }) {
      const id = names.map((name) => values[name]).join("/");
      const [parent, holder] = splitPair(id, names);
      if (await isHeld(cloud, parent, holder)) throw collision(`The ${noun} ${id}`, id);
      await grant.add(cloud, parent, holder, async (looking) => (await isHeld(looking, parent, holder)) === true);
      save({ id });
    },

    async read(cloud, { state, imported }) {
      const [parent, holder] = splitPair(state.id, names);
      const isThere = (await isHeld(cloud, parent, holder)) ?? !imported;
      return isThere ? { [names[0]]: parent, [names[1]]: holder } : null;
    },

    async delete(cloud, { state, warn }) {
      const [parent, holder] = splitPair(state.id, names);
      const isThere = await isHeld(cloud, parent, holder);
      if (isThere) await grant.remove(cloud, parent, holder);
      if (isThere === undefined) warn(`The ${noun} was only forgotten`, `${state.id}: ${grant.whileHidden}`);
    },
  });
}
