import { setMaxListeners } from "node:events";
import type { Transport } from "../../../http/transport.ts";
import { poll, repeatWhile } from "../../../http/wait.ts";
import { Api, type Connection } from "./api.ts";
import { ApiError, bodyOf } from "./api-error.ts";
import type { Call, Cloud, Kind, Service } from "./cloud.ts";
import { isGone, objectIn, Reads } from "./reads.ts";

/** The `Cloud` of one operation. */
export function regionalCloud(
  connection: Connection,
  transport: Transport,
  region: string,
  signal: AbortSignal,
  env: Cloud["env"],
): Cloud {
  // An operation may have any number of requests under way, and each listens.
  setMaxListeners(0, signal);
  const api = new Api(connection, region, signal);
  const reads = new Reads(api);
  const wrap = <T>(kind: Kind<T>, fields: object) => (kind.singular ? { [kind.singular]: fields } : fields);

  return {
    region,
    env,
    identity: () => connection.session.identity(signal),
    supports: (service, microversion) => api.supports(service, microversion),
    hasExtension: (alias) => api.hasExtension(alias),

    find: (kind, id, options) => reads.find(kind, id, options),
    get: (kind, id, options) => reads.get(kind, id, options),
    list: (kind, options) => reads.list(kind, options),

    async create(kind, fields, options) {
      const body = wrap(kind, fields);
      return objectIn(await api.send(kind.service, { ...options, method: "POST", path: kind.path, body }), kind);
    },

    async update(kind, id, fields, options) {
      if (Object.values(fields).every((value) => value === undefined)) return;
      const body = wrap(kind, fields);
      bodyOf(await api.send(kind.service, { ...options, method: "PUT", path: [...kind.path, id], body }));
    },

    async remove(kind, id, options) {
      const answer = await api.send(kind.service, { ...options, method: "DELETE", path: [...kind.path, id] });
      if (!isGone(answer)) bodyOf(answer);
    },

    call: async <T>(service: Service, call: Call) => bodyOf(await api.send(service, call)) as T,
    async exchange(service, call) {
      const answer = await api.send(service, call);
      if (answer.reply.status >= 300) throw new ApiError(answer);
      return answer.reply;
    },
    urlOf: (service, location) => api.urlOf(service, location),

    waitFor: (what, probe) => poll(what, probe, signal),
    whileBusy: (action, isBusy, patienceMs) =>
      repeatWhile(action, (error) => error instanceof ApiError && isBusy(error), signal, patienceMs),

    download: (url, credentials) => transport.download(url, signal, credentials),
  };
}
