import { randomUUID } from "node:crypto";
import { omit } from "../../core/json.ts";
import { accepted, type Call, ok, type Routes, requireAdmin, under } from "../api/call.ts";
import { badRequest, conflict, fail, notFound } from "../api/errors.ts";
import { linkedList, paginate } from "../api/listing.ts";
import { array, metadata, openObject, string, unwrap } from "../api/schema.ts";
import { isTrue, repr } from "../api/values.ts";
import type { Cinder, QosSpecs, VolumeType } from "./state.ts";
import { extraSpecs } from "./volume-type.ts";

const CONSUMERS = ["back-end", "front-end", "both"];

function checked(consumer: string): string {
  if (CONSUMERS.includes(consumer)) return consumer;
  throw badRequest(`Invalid qos specs: Valid consumer of QoS specs are: ${repr(CONSUMERS)}`);
}

/** The name, the consumer and the specs are all keys of one flat object in a request. Associating is a GET. */
export function qosRoutes(cinder: Cinder): Routes {
  const { qosSpecs, types } = cinder;
  const authorize = ({ caller }: Call, rule: string): void =>
    requireAdmin(caller, `volume_extension:qos_specs_manage:${rule}`);

  function find(call: Call, rule: string): QosSpecs {
    authorize(call, rule);
    return qosSpecs.get(call.param("id")) ?? fail(notFound(`No such QoS spec ${call.param("id")}.`));
  }

  function typeInQuery({ query, caller }: Call): VolumeType {
    return cinder.typeWithId(query.get("vol_type_id") || fail(badRequest("Volume Type id must not be None.")), caller);
  }

  function release({ id }: QosSpecs): void {
    for (const type of types.where("qos_specs_id", id)) types.update(type, { qos_specs_id: null });
  }

  return under("/qos-specs", {
    "GET ": (call) => {
      authorize(call, "get_all");
      const page = paginate(call, { sorted: qosSpecs.all().reverse(), pageSize: cinder.region.settings.pageSize });
      return ok(linkedList("qos_specs", page, (qos) => qos));
    },
    "POST ": (call) => {
      const name = unwrap(call.body, "qos_specs", openObject({ name: string({ min: 1 }) }, "name")).name.trim();
      authorize(call, "create");
      const { consumer, ...specs } = omit(unwrap(call.body, "qos_specs", metadata), "name");
      const qos = { id: randomUUID(), name, consumer: checked(consumer || "back-end"), specs };
      if (qosSpecs.count("name", name) > 0) throw conflict(`QoS Specs ${name} already exists.`);
      return ok({ qos_specs: qosSpecs.add(qos), links: [] });
    },
    "GET /:id": (call) => ok({ qos_specs: find(call, "get"), links: [] }),
    "PUT /:id": (call) => {
      const { consumer, ...specs } = unwrap(call.body, "qos_specs", extraSpecs);
      const qos = find(call, "update");
      qosSpecs.update(qos, { consumer: checked(consumer ?? qos.consumer), specs: { ...qos.specs, ...specs } });
      return ok(call.body);
    },
    "PUT /:id/delete_keys": (call) => {
      const [keys, qos] = [unwrap(call.body, "keys", array(string({ min: 1 }))), find(call, "delete")];
      // The keys before a missing one stay deleted.
      for (const key of keys) {
        if (!Object.hasOwn(qos.specs, key)) throw notFound(`QoS spec ${qos.id} has no spec with key ${key}.`);
        qosSpecs.update(qos, { specs: omit(qos.specs, key) });
      }
      return accepted();
    },
    "DELETE /:id": (call) => {
      const qos = find(call, "delete");
      if (isTrue(call.query.get("force"))) release(qos);
      if (types.count("qos_specs_id", qos.id) > 0) throw badRequest("Qos specs still in use.");
      qosSpecs.delete(qos);
      return accepted();
    },
    "GET /:id/associations": (call) => {
      const holders = types.where("qos_specs_id", find(call, "get_all").id);
      return ok({ qos_associations: holders.map(({ id, name }) => ({ association_type: "volume_type", name, id })) });
    },
    "GET /:id/associate": (call) => {
      const [qos, type] = [find(call, "update"), typeInQuery(call)];
      if (type.qos_specs_id && type.qos_specs_id !== qos.id) {
        throw badRequest(
          `Invalid volume type: Type ${type.id} is already associated with another qos specs: ${type.qos_specs_id}`,
        );
      }
      types.update(type, { qos_specs_id: qos.id });
      return accepted();
    },
    "GET /:id/disassociate": (call) => {
      const [qos, type] = [find(call, "update"), typeInQuery(call)];
      if (type.qos_specs_id === qos.id) types.update(type, { qos_specs_id: null });
      return accepted();
    },
    "GET /:id/disassociate_all": (call) => {
      release(find(call, "update"));
      return accepted();
    },
  });
}
