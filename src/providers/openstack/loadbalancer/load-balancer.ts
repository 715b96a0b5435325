import { ArgumentError, set, string } from "../../../sdk/index.ts";
import { address } from "../addresses.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { isRefusal } from "../errors.ts";
import { ports } from "../networking/api.ts";
import { findLive, type LoadBalancer, loadBalancers } from "./api.ts";
import { admin_state_up, description, name, planEmptyAsUnset, tags } from "./fields.ts";
import { inTurn, unmarkInTurn } from "./queue.ts";
import { partsOfOthers } from "./stranded.ts";
import { creationBody, reportOf, updateBody } from "./wire.ts";

const MOST_PARTS_NAMED = 10;

const fixed = (text: string) => string(text).optional().computed().replaces();

const schema = {
  name,
  description,
  admin_state_up,
  vip_subnet_id: fixed("The subnet of its address. Set this, `vip_network_id` or `vip_port_id`."),
  vip_network_id: fixed("The network of its address."),
  vip_port_id: fixed("The port that holds its address. A floating IP attaches here."),
  vip_address: address("Its address.").optional().computed().replaces(),
  vip_qos_policy_id: string("The QoS policy of its port.").optional(),
  security_group_ids: set(string(), "The security groups of its port. An empty set leaves them as they are.")
    .optional()
    .computed()
    .local(),
  loadbalancer_provider: fixed("The Octavia driver, such as `amphora` or `ovn`.").wire("provider"),
  flavor_id: fixed("The Octavia flavor."),
  availability_zone: string("The Octavia availability zone.").optional().replaces(),
  tenant_id: fixed("The owning project. Only an administrator can name another.").wire("project_id"),
  tags,
};

export const loadBalancer: OpenStackResource = openstackResource({
  type: "openstack_lb_loadbalancer_v2",
  description: "An Octavia load balancer: an address, to which listeners and pools are added.",
  schema,

  validate({ vip_subnet_id, vip_network_id, vip_port_id }) {
    if (!vip_subnet_id && !vip_network_id && !vip_port_id) {
      throw new ArgumentError("vip_subnet_id", "Set vip_subnet_id, vip_network_id or vip_port_id.");
    }
  },

  plan: (planning) => planEmptyAsUnset(planning, "security_group_ids"),

  async create(cloud, { values, save, signal }) {
    const { id } = await cloud.create(loadBalancers, creationBody(schema, values), {
      async whenChangeable(tidying, id, update) {
        cloud.keep(loadBalancers, id, await unmarkInTurn(tidying, signal, id, update));
      },
    });
    save({ id });
    const building = { kind: loadBalancers, id, query: { provisioning_status: "PENDING_CREATE" } };
    const built = await inTurn(cloud, signal, id, (turn) => turn.active(building));
    cloud.keep(loadBalancers, id, built);
    await setSecurityGroups(cloud, built.vip_port_id, values.security_group_ids);
  },

  async read(cloud, reading) {
    const found = await findLive(cloud, loadBalancers, reading.state.id);
    if (!found) return null;
    return { ...reportOf(schema, found, reading), security_group_ids: await securityGroupsOf(cloud, found) };
  },

  async update(cloud, update) {
    const { prior, values, changed, signal } = update;
    const body = await updateBody(cloud, loadBalancers, schema, update);
    if (Object.keys(body).length > 0) {
      const send = (): Promise<void> => cloud.update(loadBalancers, prior.id, body);
      cloud.keep(loadBalancers, prior.id, await inTurn(cloud, signal, prior.id, (turn) => turn.write(send)));
    }
    if (changed.has("security_group_ids")) await setSecurityGroups(cloud, prior.vip_port_id, values.security_group_ids);
  },

  delete: (cloud, { state, signal }) =>
    inTurn(cloud, signal, state.id, async (turn) => {
      await turn.whileContested(async () => {
        const found = await turn.settled();
        if (found) await remove(cloud, found);
      });
      await cloud.waitFor("the load balancer to go", async () => {
        const status = (await turn.settled())?.provisioning_status;
        if (status === "ERROR") throw new Error("Octavia failed to delete it, and left it in status ERROR.");
        return status === undefined || undefined;
      });
    }),
});

async function remove(cloud: Cloud, found: LoadBalancer): Promise<void> {
  const others = await partsOfOthers(cloud, found);
  if (others.length > 0) {
    const more = others.length > MOST_PARTS_NAMED ? ` and ${others.length - MOST_PARTS_NAMED} more` : "";
    throw new Error(
      `It still has ${others.slice(0, MOST_PARTS_NAMED).join(", ")}${more}, which this run did not destroy. ` +
        `Remove them first. To delete it with all that is on it:\n\n  openstack loadbalancer delete --cascade ${found.id}`,
    );
  }
  const hasParts = Boolean(found.listeners?.length || found.pools?.length);
  const cascade = hasParts && found.provisioning_status === "ERROR";
  await cloud.remove(loadBalancers, found.id, { query: { cascade: cascade || undefined } });
}

async function setSecurityGroups(cloud: Cloud, portId: string | null | undefined, ids: string[] | null): Promise<void> {
  if (!ids?.length) return;
  if (!portId) throw new ArgumentError("security_group_ids", "The load balancer has no port to put them on.");
  await cloud.update(ports, portId, { security_groups: ids });
}

/** Some clouds hide the port from the load balancer's owner, and a broken load balancer may have none. */
async function securityGroupsOf(cloud: Cloud, { vip_port_id }: LoadBalancer): Promise<readonly string[] | undefined> {
  try {
    return vip_port_id ? (await cloud.find(ports, vip_port_id))?.security_groups : undefined;
  } catch (error) {
    if (isRefusal(error, 403)) return undefined;
    throw error;
  }
}
