import { fromWire, set, string, toWire } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { createSettled, removeFully, updateSettled } from "../firewall/pending.ts";
import { without } from "../managed.ts";
import { tenant_id } from "../networking/fields.ts";
import { whileInUse } from "../networking/in-use.ts";
import { pools } from "./api.ts";
import { protocol } from "./fields.ts";
import { applyBlocks, checkBlocks, memberBlocks, noteImportedMembers, readBlocks } from "./inline-members.ts";
import { attachMonitor, releaseMonitor } from "./monitor.ts";

const schema = {
  name: string("A name, which need not be unique.").required(),
  protocol,
  subnet_id: string("The members' subnet.").required().replaces(),
  lb_method: string("How connections are shared out.")
    .required()
    .oneOf("ROUND_ROBIN", "LEAST_CONNECTIONS", "SOURCE_IP"),
  lb_provider: string("The driver, such as `haproxy`.").optional().computed().replaces().wire("provider"),
  monitor_ids: set(string(), "The monitors that check its members.").optional().local(),
  member: memberBlocks,
  tenant_id,
};

export const pool: OpenStackResource = openstackResource({
  type: "openstack_lb_pool_v1",
  description: "A load balancer's pool of servers.",
  schema,

  review: async (cloud, { config }) => checkBlocks(config.member, cloud.region),

  async create(cloud, { values, memory, save }) {
    const created = await createSettled(cloud, pools, toWire(schema, values), save);
    await changeMonitors(cloud, created.id, [], values.monitor_ids);
    await applyBlocks(cloud, created, { before: [], after: values.member, memory, save });
  },

  async read(cloud, { state, imported, memory }) {
    const found = await cloud.find(pools, state.id);
    if (!found) return null;
    if (imported) await noteImportedMembers(cloud, state.id, memory);
    const member = await readBlocks(cloud, found, state.member ?? []);
    return { ...fromWire(schema, found), monitor_ids: found.health_monitors, member };
  },

  async update(cloud, { prior, values, changed, memory, save }) {
    await updateSettled(cloud, pools, prior.id, toWire(schema, values, changed));
    if (changed.has("monitor_ids")) await changeMonitors(cloud, prior.id, prior.monitor_ids, values.monitor_ids);
    if (changed.has("member")) {
      const owned = { id: prior.id, tenant_id: prior.tenant_id || undefined };
      await applyBlocks(cloud, owned, { before: prior.member ?? [], after: values.member, memory, save });
    }
  },

  async delete(cloud, { state: { id } }) {
    let holders: string[] = [];
    async function remove(): Promise<void> {
      const found = await cloud.find(pools, id);
      if (!found) return;
      holders = found.vip_id ? [`VIP ${found.vip_id}`] : [];
      // While a VIP holds the pool, Neutron refuses the deletion and the pool still serves, so it keeps its monitors.
      if (!found.vip_id) await changeMonitors(cloud, id, found.health_monitors, []);
      await removeFully(cloud, pools, id);
    }
    await whileInUse(cloud, remove, async () => holders);
  },
});

type Ids = readonly string[] | null | undefined;

async function changeMonitors(cloud: Cloud, poolId: string, before: Ids, after: Ids): Promise<void> {
  for (const id of without(after, before)) await attachMonitor(cloud, poolId, id);
  for (const id of without(before, after)) await releaseMonitor(cloud, poolId, id);
}
