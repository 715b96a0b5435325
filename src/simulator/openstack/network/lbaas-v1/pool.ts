import { created, noContent } from "../../api/call.ts";
import { conflict, notFound } from "../../api/errors.ts";
import { computed, editable, fixed, required } from "../attributes.ts";
import * as check from "../checks.ts";
import { defineKind, type Resource } from "../kind.ts";
import { deploy, lbaasCollection, mandatory, NEW_OBJECT, protocol, redeploy } from "./common.ts";

const association = check.dictionary(
  { health_monitor: check.dictionary({ id: check.uuid, tenant_id: check.text }, "id") },
  "health_monitor",
);

export const pools: Resource = defineKind({
  ...lbaasCollection("pool"),
  attributes: {
    name: editable(check.text),
    subnet_id: required(check.uuid),
    protocol: required(protocol),
    provider: fixed(check.text),
    lb_method: editable(check.oneOf("ROUND_ROBIN", "LEAST_CONNECTIONS", "SOURCE_IP")),
    admin_state_up: editable(check.boolean),
    status: computed(),
  },
  collection: ({ lbaas }) => lbaas.pools,
  create({ neutron, caller }, input, standard) {
    const { provider = "haproxy" } = input;
    const given = { ...input, provider, ...mandatory(input, "lb_method") };
    neutron.subnets.find(input.subnet_id, caller);
    if (provider !== "haproxy") {
      throw notFound(
        `Service provider '${provider}' could not be found for service type LOADBALANCER`,
        "ServiceProviderNotFound",
      );
    }
    return deploy(neutron, neutron.lbaas.pools, {
      ...standard,
      ...NEW_OBJECT,
      name: "",
      health_monitors: [],
      ...given,
    });
  },
  update({ neutron }, pool, input) {
    redeploy(neutron, neutron.lbaas.pools, pool);
    return input;
  },
  remove({ neutron: { lbaas } }, { id }) {
    if (lbaas.vips.count("pool_id", id) > 0) throw conflict(`Pool ${id} is still in use`, "PoolInUse");
    for (const member of lbaas.members.where("pool_id", id)) lbaas.members.delete(member);
  },
  view: ({ neutron: { lbaas } }, { id }) => ({
    vip_id: lbaas.vips.where("pool_id", id)[0]?.id ?? null,
    members: lbaas.members.where("pool_id", id).map((member) => member.id),
  }),
  routes: ({ lbaas }) => ({
    "POST /:id/health_monitors": ({ caller, param, body }) => {
      const { id } = lbaas.monitors.find(association(body, "body").health_monitor.id, caller);
      const pool = lbaas.pools.find(param("id"), caller);
      if (pool.health_monitors.includes(id)) {
        throw conflict(
          `health_monitor ${id} is already associated with pool ${pool.id}`,
          "PoolMonitorAssociationExists",
        );
      }
      lbaas.pools.update(pool, { health_monitors: [...pool.health_monitors, id] });
      return created({ health_monitor: {} });
    },
    "DELETE /:id/health_monitors/:monitor": ({ caller, param }) => {
      const [pool, id] = [lbaas.pools.find(param("id"), caller), param("monitor")];
      if (!pool.health_monitors.includes(id)) {
        throw notFound(`Monitor ${id} is not associated with Pool ${pool.id}`, "PoolMonitorAssociationNotFound");
      }
      lbaas.pools.update(pool, { health_monitors: pool.health_monitors.filter((other) => other !== id) });
      return noContent();
    },
  }),
});
