import { bool, type Field } from "../../../sdk/index.ts";
import { ApiError, createUnique, findListed, type Kind, type Rack, unlessGone } from "../client/index.ts";
import { type OxideResource, oxideResource } from "../declare.ts";
import { idOf, isUuid, splitId } from "../fields.ts";
import { ipPools, type LinkedPool, type Pool, silos, subnetPools } from "./api.ts";

export const ipPoolSiloLink: OxideResource = siloLink("ip_pool", ipPools);
export const subnetPoolSiloLink: OxideResource = siloLink("subnet_pool", subnetPools);

function siloLink(stem: string, pools: Kind<Pool>): OxideResource {
  // The two types differ in this field's name alone, so the compiler is shown just one of them.
  const poolId = `${stem}_id` as "pool_id";
  const poolField = { [poolId]: idOf(`The ${pools.noun}.`).required().replaces() } as { pool_id: Field<string> };
  const linksOf = (pool: string): Kind<{ is_default: boolean }> => ({
    noun: "link",
    path: [...pools.path, pool, "silos"],
  });

  /** Asks the silo, since a pool's own list leaves out silos that are not discoverable. */
  async function findLink(rack: Rack, pool: string, silo: string): Promise<LinkedPool | undefined> {
    const linked: Kind<LinkedPool> = { noun: pools.noun, path: [...silos.path, silo, ...pools.path.slice(-1)] };
    const isIt = ({ id, name }: LinkedPool): boolean => id === pool.toLowerCase() || name === pool;
    return findListed(rack, (from) => from.list(linked), isIt).catch(unlessGone);
  }

  return oxideResource({
    type: `oxide_${stem}_silo_link`,
    description: `Lets a silo take from one ${pools.noun}.`,
    schema: {
      ...poolField,
      silo_id: idOf("The silo.").required().replaces(),
      is_default: bool(
        "Whether the silo uses it when no pool is named. A silo has one default for each IP version.",
      ).required(),
    },
    import(id) {
      const [pool, silo_id] = splitId(id, "POOL_ID/SILO_ID");
      return { [poolId]: pool, silo_id };
    },
    async create(rack, { values: { [poolId]: pool, silo_id: silo, is_default }, save }) {
      const id = `${pool}/${silo}`;
      await createUnique<{ is_default: boolean }>(rack, {
        label: `link from ${pools.noun} ${pool} to silo ${silo}`,
        find: (looking) => findLink(looking, pool, silo),
        send: () => rack.create(linksOf(pool), { silo, is_default }),
        isAsSent: (link) => link.is_default === is_default,
        importId: () => id,
      });
      save({ id });
    },
    async read(rack, { state }) {
      const pool = await findLink(rack, state[poolId], state.silo_id);
      if (!pool) return null;
      // An import, or the incumbent's older state, may hold names.
      const hasName = isUuid(state.silo_id) !== undefined;
      const silo_id = hasName ? (await rack.get(silos, state.silo_id)).id : state.silo_id;
      return { id: `${pool.id}/${silo_id}`, [poolId]: pool.id, silo_id, is_default: pool.is_default };
    },
    update: (rack, { prior, values: { is_default } }) =>
      rack.update(linksOf(prior[poolId]), prior.silo_id, { is_default }),
    async delete(rack, { state: { [poolId]: pool, silo_id } }) {
      await rack.remove(linksOf(pool), silo_id).catch(async (error: unknown) => {
        // The rack may check what the silo still uses of the pool before it checks that there is a link.
        const isRefused = error instanceof ApiError && error.status === 400;
        if (!isRefused || (await findLink(rack, pool, silo_id))) throw error;
      });
    },
  });
}
