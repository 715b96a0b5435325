import { under } from "./under.ts";

/** Sends a write once the load balancer takes one. */
export async function whenMutable(api, method: string, path: string, body?: unknown) {
  let reply: { status: number; text: string };
  await api.until(`Octavia to take ${method} ${path}`, async () => {
    reply = await api.send(method, path, body);
    return !(reply.status === 409 && /immutable|Invalid state/.test(reply.text));
  });
  if (reply.status >= 300) throw new Error(`${method} ${path} answered ${reply.status}: ${reply.text}`);
  return reply.text.startsWith("{") ? Object.values(JSON.parse(reply.text))[0] : undefined;
}

function queued({ path }) {
  return {
    path,
    async remove(api, attributes) {
      await whenMutable(api, "DELETE", path(attributes));
      await api.until(`${path(attributes)} to go`, async () => !(await api.exists(path(attributes))));
    },
  };
}

function nested(parents: string, parent: string, collection: string) {
  return {
    ...queued({ path: (attributes) => `lbaas/${parents}/${attributes[parent]}/${collection}/${attributes.id}` }),
    importId: (attributes) => `${attributes[parent]}/${attributes.id}`,
  };
}

export const loadBalancer = {
  openstack_lb_l7rule_v2: nested("l7policies", "l7policy_id", "rules"),
  openstack_lb_l7policy_v2: queued(under("lbaas/l7policies")),
  openstack_lb_monitor_v2: queued(under("lbaas/healthmonitors")),
  openstack_lb_member_v2: nested("pools", "pool_id", "members"),
  // The set is gone only when its pool is.
  openstack_lb_members_v2: { path: ({ id }) => `lbaas/pools/${id}/members`, remove: async () => {} },
  openstack_lb_pool_v2: queued(under("lbaas/pools")),
  openstack_lb_listener_v2: queued(under("lbaas/listeners")),
  openstack_lb_loadbalancer_v2: queued(under("lbaas/loadbalancers")),
};
