import { z } from "zod";
import type { Call } from "../api/call.ts";
import type { Collection } from "../api/collection.ts";
import { alreadyExists, invalidRequest, notFound, OxideError } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { nameOrId, type PoolSelector } from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { Pool } from "../rows.ts";

// IP pools and subnet pools reach a silo in the same way: through links, of which one per family is the default.

const linkCreate = z.object({ silo: nameOrId, is_default: z.boolean() });
const linkUpdate = z.object({ is_default: z.boolean() });

export function defaultPools<Row extends Pool>(rack: Rack, pools: Collection<Row>): Row[] {
  return pools.all().filter(({ internal }) => internal.links.get(rack.silo.id));
}

/** A pool that is not linked to the user's silo does not exist for the user. */
export function linkedPool<Row extends Pool>(rack: Rack, pools: Collection<Row>, reference: string): Row {
  const pool = pools.find(reference);
  if (!pool.internal.links.has(rack.silo.id)) throw notFound(pools.kind, reference);
  return pool;
}

export function selectPool<Row extends Pool>(
  rack: Rack,
  pools: Collection<Row>,
  selector: PoolSelector,
  isEligible: (pool: Row) => boolean = () => true,
): Row {
  if (selector.type === "explicit") return linkedPool(rack, pools, selector.pool);
  const [pool, other] = defaultPools(rack, pools).filter(
    (each) => isEligible(each) && each.ip_version === (selector.ip_version ?? each.ip_version),
  );
  if (!pool) throw new OxideError(404, "ObjectNotFound", `not found: default ${pools.kind} for current silo`);
  if (other) {
    throw invalidRequest(
      "Multiple default pools exist with different IP versions. Please specify ip_version (v4 or v6)",
    );
  }
  return pool;
}

export interface LinkRules<Row extends Pool> {
  pools: Collection<Row>;
  /** The link's field that holds the pool's id. */
  poolField: string;
  /** A silo has at most one default pool in each family. */
  familyOf(pool: Row): string;
  secondDefault(pool: Row, siloId: string): OxideError;
  /** Each throws if the pool cannot be linked, or unlinked from the user's silo. */
  checkLink?(pool: Row): void;
  checkUnlink(pool: Row): void;
  /** The pool as a silo sees it, less `is_default`. */
  siloView(pool: Row): object;
  /** Whether the user's list, with the call's filters, has the pool. */
  isListed?(pool: Row, call: Call): boolean;
}

export function serveLinks<Row extends Pool>(api: Router, rack: Rack, rules: LinkRules<Row>): void {
  const { pools } = rules;
  const plural = `${pools.kind}s`;
  const path = `system/${plural}/:id/silos`;
  const linkOf = (pool: Row, silo_id: string) => ({
    [rules.poolField]: pool.id,
    silo_id,
    is_default: pool.internal.links.get(silo_id),
  });
  const seenFrom = (siloId: string, pool: Row) => ({
    ...rules.siloView(pool),
    is_default: pool.internal.links.get(siloId),
  });

  function presentDefault(like: Row, siloId: string): Row | undefined {
    return pools.all().find((pool) => pool.internal.links.get(siloId) && rules.familyOf(pool) === rules.familyOf(like));
  }

  function pageFor(call: Call, siloId: string, candidates: Row[]): object {
    const page = call.page(candidates.filter(({ internal }) => internal.links.has(siloId)));
    return { ...page, items: page.items.map((pool) => seenFrom(siloId, pool)) };
  }

  function linkAt(call: Call): [pool: Row, siloId: string] {
    const pool = pools.at(call);
    const silo = rack.silos.at(call, "silo");
    if (!pool.internal.links.has(silo.id)) throw notFound(`${pools.kind}-resource`, silo.id);
    return [pool, silo.id];
  }

  api.get(plural, (call) =>
    pageFor(
      call,
      rack.silo.id,
      pools.all().filter((pool) => rules.isListed?.(pool, call) ?? true),
    ),
  );
  api.get(`${plural}/:id`, (call) => seenFrom(rack.silo.id, linkedPool(rack, pools, call.param("id"))));
  api.get(`system/silos/:id/${plural}`, (call) => pageFor(call, rack.silos.at(call).id, pools.all()));

  api.get(path, (call) => {
    const pool = pools.at(call);
    const links = [...pool.internal.links.keys()].map((siloId) => linkOf(pool, siloId));
    return call.pageBy(links, (link) => link.silo_id);
  });
  api.post(path, 201, (call) => {
    const pool = pools.at(call);
    const { silo: reference, is_default } = call.body(linkCreate);
    const silo = rack.silos.find(reference);
    rules.checkLink?.(pool);
    if (pool.internal.links.has(silo.id)) throw alreadyExists(`${pools.kind}-resource`, `${pool.id} ${silo.id}`);
    if (is_default && presentDefault(pool, silo.id)) {
      throw rules.secondDefault(pool, silo.id);
    }
    pool.internal.links.set(silo.id, is_default);
    return linkOf(pool, silo.id);
  });
  api.put(`${path}/:silo`, (call) => {
    const [pool, siloId] = linkAt(call);
    const { is_default } = call.body(linkUpdate);
    if (is_default) presentDefault(pool, siloId)?.internal.links.set(siloId, false);
    pool.internal.links.set(siloId, is_default);
    return linkOf(pool, siloId);
  });
  api.delete(`${path}/:silo`, (call) => {
    const [pool, siloId] = linkAt(call);
    if (siloId === rack.silo.id) rules.checkUnlink(pool);
    pool.internal.links.delete(siloId);
  });
}
