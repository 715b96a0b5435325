import { string } from "../../../sdk/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { membersOf, pools } from "./api.ts";
import { planZeroAsValue, tags, tenant_id } from "./fields.ts";
import { createWithOthers } from "./member-batch.ts";
import { isSameEndpoint, memberFields } from "./member-fields.ts";
import { readMembers } from "./member-list.ts";
import { loadBalancerOf, parentPool } from "./parents.ts";
import { partResource } from "./part.ts";

export const member: OpenStackResource = partResource({
  type: "openstack_lb_member_v2",
  description: "One address and port in a pool.",
  schema: {
    pool_id: string("The pool.").required().replaces().local(),
    ...memberFields,
    address: memberFields.address.replaces(),
    protocol_port: memberFields.protocol_port.replaces(),
    subnet_id: memberFields.subnet_id.replaces(),
    weight: memberFields.weight.computed(),
    tenant_id,
    tags,
  },
  kind: ({ pool_id }) => membersOf(pool_id),
  parent: "pool_id",
  isNested: true,
  locate: (cloud, { pool_id }) => loadBalancerOf(cloud, pools, pool_id),
  plan: (planning) => planZeroAsValue(planning, "weight"),
  encode: ({ monitor_port }) => (monitor_port === 0 ? { monitor_port: null } : {}),
  key: (values) => ({
    siblings: async (cloud) => (await parentPool(cloud, values.pool_id)).members,
    isHeldBy: (other) => isSameEndpoint(other, values),
  }),
  createWithOthers: (order, { pool_id }) => createWithOthers(pool_id, order),
  twin: {
    what: "A member with this address and port",
    async find(cloud, values) {
      const found = await readMembers(cloud, values.pool_id);
      return found.find((other) => isSameEndpoint(other, values))?.id;
    },
  },
});
