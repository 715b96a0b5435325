import { created, noContent, owns, type Routes } from "../api/call.ts";
import { badRequest, conflict, fail } from "../api/errors.ts";
import { isTrue } from "../api/values.ts";
import { address, DESCRIBED, editable, fixed, notSimulated, text, uuid } from "./attributes.ts";
import { invalid, notAllowed } from "./errors.ts";
import { commonRoutes, draft, type Kind, named, show, unwrap } from "./kind.ts";
import { listeners } from "./listener.ts";
import type { LoadBalancer } from "./model.ts";
import { pools } from "./pool.ts";
import { type Octavia, references, requireProvider } from "./state.ts";
import { allocateVip, lookUp, releaseVip } from "./vip.ts";

const kind: Kind<LoadBalancer> = {
  singular: "loadbalancer",
  plural: "loadbalancers",
  store: (octavia) => octavia.loadBalancers,
  attributes: {
    ...DESCRIBED,
    vip_address: fixed(address),
    vip_port_id: fixed(uuid),
    vip_subnet_id: fixed(uuid),
    vip_network_id: fixed(uuid),
    vip_qos_policy_id: editable(uuid),
    provider: fixed(text),
    flavor_id: fixed(uuid),
    availability_zone: fixed(text),
    vip_sg_ids: notSimulated("vip_sg_ids"),
    additional_vips: notSimulated("additional VIPs"),
    listeners: notSimulated("creating a load balancer with its listeners"),
    pools: notSimulated("creating a load balancer with its pools"),
  },
  hidden: ["loadbalancer_id"],
  view: (octavia, { id }) => ({
    vip_vnic_type: "normal",
    listeners: references(octavia.listeners.where("loadbalancer_id", id)),
    pools: references(octavia.pools.where("loadbalancer_id", id)),
  }),
  accept(context, row, changes) {
    const { vip_qos_policy_id } = changes ?? row;
    if (vip_qos_policy_id) lookUp(context, context.octavia.neutron.qosPolicies, "qos_policy", vip_qos_policy_id);
    if (changes) return row;
    const provider = providerOf(context.octavia, row);
    requireProvider(provider);
    // No zones are defined.
    if (row.availability_zone) throw invalid("Invalid availability zone.");
    return allocateVip(context, { ...row, provider });
  },
};

/** A flavor decides the provider. */
function providerOf({ flavors, flavorProfiles }: Octavia, { provider, flavor_id }: LoadBalancer): string {
  if (!flavor_id) return provider || "amphora";
  const flavor = flavors.get(flavor_id);
  const { provider_name } = flavorProfiles.get(flavor?.flavor_profile_id) ?? fail(invalid("Invalid flavor_id."));
  if (provider && provider !== provider_name) {
    throw badRequest(`Flavor '${flavor_id}' is not compatible with provider '${provider}'`);
  }
  if (!flavor?.enabled) throw badRequest(`The selected flavor is not allowed in this deployment: ${flavor_id}`);
  return provider_name;
}

export function loadBalancerRoutes(octavia: Octavia): Routes {
  const store = octavia.loadBalancers;
  return {
    ...commonRoutes(octavia, kind),
    "POST /loadbalancers": (call) => {
      const { caller } = call;
      const wanted = draft(kind, unwrap(call, kind.singular));
      const project_id = wanted.project_id || caller.projectId;
      if (!owns(caller, project_id)) throw notAllowed();
      octavia.checkQuota(store, project_id);
      const row = store.add(kind.accept({ octavia, caller }, { ...wanted, project_id, loadbalancer_id: wanted.id }));
      octavia.carryOut(row, () => {});
      return created({ loadbalancer: show(octavia, kind, row) });
    },
    "DELETE /loadbalancers/:id": (call) => {
      const row = named(octavia, kind, call);
      const ownListeners = octavia.listeners.where("loadbalancer_id", row.id);
      const ownPools = octavia.pools.where("loadbalancer_id", row.id);
      if (ownListeners.length + ownPools.length > 0 && !isTrue(call.query.get("cascade"))) {
        throw invalid(`Cannot delete Load Balancer ${row.id} - it has children`);
      }
      if (row.provisioning_status.startsWith("PENDING_")) {
        throw conflict(`Invalid state ${row.provisioning_status} of loadbalancer resource ${row.id}`);
      }
      store.mark(row, "PENDING_DELETE");
      octavia.carryOut(row, () => {
        for (const listener of ownListeners) listeners.drop(octavia, listener);
        for (const pool of ownPools) pools.drop(octavia, pool);
        releaseVip(octavia, row);
        store.delete(row);
      });
      return noContent();
    },
  };
}
