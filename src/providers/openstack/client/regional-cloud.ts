import { setMaxListeners } from "node:events";
import { poll, repeatWhile } from "../../../http/wait.ts";
import type { Access } from "./access.ts";
import { Api, type Connection } from "./api.ts";
import { ApiError, bodyOf, isGone } from "./api-error.ts";
import type { Busy, Call, CallOptions, Cloud, Kind, Service } from "./cloud.ts";
import { Creates } from "./creates.ts";
import { unmarked } from "./marker.ts";
import type { Fields } from "./proof.ts";
import { Reads, updateOf } from "./reads.ts";
import { SharedReads } from "./shared-reads.ts";

/** The `Cloud` of one operation. Only a refresh is served from what others have read. */
export function regionalCloud(connection: Connection, region: string, signal: AbortSignal, isRefresh: boolean): Cloud {
  return accessTo(connection, region, signal, isRefresh).cloud;
}

function accessTo(connection: Connection, region: string, signal: AbortSignal, isRefresh = false): Access {
  // An operation may have any number of requests under way, and each listens.
  setMaxListeners(0, signal);
  const { transport, commons } = connection;
  const { sharing } = transport.switches;
  const api = new Api(connection, region, signal, isRefresh && sharing);
  const reads = new Reads(api);
  const under = (other: AbortSignal): Access => accessTo(connection, region, other);

  async function find<T>(kind: Kind<T>, id: string, options?: CallOptions): Promise<T | undefined> {
    const listed = api.isSharing ? await shared.find(kind, id, options) : undefined;
    return unmarked(listed ?? (await reads.find(kind, id, options)));
  }

  async function list<T>(kind: Kind<T>, options?: CallOptions): Promise<T[]> {
    const listed = api.isSharing ? await shared.list(kind, options) : undefined;
    return (listed ?? (await reads.list(kind, options))).map(unmarked);
  }

  async function call<T>(service: Service, request: Call): Promise<T> {
    const send = async (): Promise<T> => bodyOf(await api.send(service, request)) as T;
    const { tookEffect } = request;
    if (!tookEffect) return send();
    const look = async (looking: AbortSignal) => ((await tookEffect(under(looking).cloud)) ? [] : undefined);
    const [reply] = await transport.once<T[]>({ send: async () => [await send()], look }, signal);
    return reply as T;
  }

  function waitFor<T>(what: string, probe: () => Promise<T | undefined>, busy?: Busy): Promise<T> {
    api.stopSharing();
    const since = performance.now();
    let isWatched = sharing;
    const watchThenProbe = async (): Promise<T | undefined> => {
      if (busy && isWatched) isWatched = await shared.whileBusy(busy, since);
      return probe();
    };
    return poll(what, watchThenProbe, signal);
  }

  const cloud: Cloud = {
    region,
    env: connection.env,
    isSharing: sharing,
    run: commons,
    identity: () => connection.session.identity(signal),
    supports: (service, microversion) => api.supports(service, microversion),
    hasExtension: (alias) => api.hasExtension(alias),

    find,
    list,
    get: async (kind, id, options) => unmarked(await reads.get(kind, id, options)),
    lookUp: (kind, name, resolve) => (sharing ? shared.lookUp(kind, name, resolve) : resolve(cloud)),
    keep: (kind, id, object) => reads.keep(kind, id, object),

    create: async (kind, fields, options) => unmarked(await creates.create(kind, fields as Fields, options)),
    // Without a shared poll before it, the first read of a wait comes too early.
    unmarkEarly: async (_, id, isBuilt) => (sharing ? creates.unmarkEarly(id, isBuilt) : undefined),
    finish: (warn) => creates.finish(warn),

    async update(kind, id, fields, options) {
      if (Object.values(fields).every((value) => value === undefined)) return;
      bodyOf(await api.send(kind.service, { ...options, ...updateOf(kind, id, fields) }));
    },

    async remove(kind, id, options) {
      const answer = await api.send(kind.service, { ...options, method: "DELETE", path: [...kind.path, id] });
      if (!isGone(answer)) bodyOf(answer);
      (await creates.ledgerOf(kind)).release(id);
    },

    call,
    async exchange(service, request) {
      const answer = await api.send(service, request);
      if (answer.reply.status >= 300) throw new ApiError(answer);
      return answer.reply;
    },
    urlOf: (service, location) => api.urlOf(service, location),
    under: (other) => under(other).cloud,

    waitFor,
    whileBusy: (action, isBusy, patienceMs) =>
      repeatWhile(action, (error) => error instanceof ApiError && isBusy(error), signal, patienceMs),

    download: (url, credentials) => transport.download(url, signal, credentials),
  };

  const access = { signal, api, reads, cloud, under };
  const shared = new SharedReads(access, commons);
  const creates = new Creates(access, connection);
  return access;
}
