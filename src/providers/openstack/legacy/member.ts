import { bool, int, string, toWire } from "../../../sdk/index.ts";
import { address, isSameAddress } from "../addresses.ts";
import { between } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { collision } from "../errors.ts";
import { createSettled, removeFully, updateSettled } from "../firewall/pending.ts";
import { neutronResource } from "../networking/neutron.ts";
import { type Member, members } from "./api.ts";
import { port, writtenTenant } from "./fields.ts";

/** What tells a pool's members apart. */
export interface Backend {
  readonly address: string;
  readonly port: number;
}

export function memberAt(found: readonly Member[], { address, port }: Backend): Member | undefined {
  return found.find((member) => isSameAddress(member.address, address) && member.protocol_port === port);
}

export async function membersOf(cloud: Cloud, pool_id: string): Promise<Member[]> {
  return (await cloud.list(members, { query: { pool_id } })).filter((member) => member.pool_id === pool_id);
}

const schema = {
  pool_id: string("The pool.").required().replaces(),
  address: address("The server's address.").required().replaces(),
  port: port("The server's port.").replaces(),
  weight: int("Its share of the connections. With 0 it gets no new ones.").optional().computed().check(between(0, 256)),
  admin_state_up: bool("Whether it is switched on.").optional().computed(),
  tenant_id: writtenTenant,
};

export const member: OpenStackResource = neutronResource({
  type: "openstack_lb_member_v1",
  description: "A server in a load balancer's pool.",
  kind: members,
  schema,

  plan({ config, planned }) {
    // Elsewhere, 0 in a computed argument means "no opinion".
    if (config.weight === 0) planned.weight = 0;
  },

  async create(cloud, { values, save }) {
    // Neutron refuses a duplicate with status 500, which does not show that nothing was made.
    const twin = memberAt(await membersOf(cloud, values.pool_id), values);
    if (twin) throw collision(`A member at ${values.address}, port ${values.port},`, twin.id);
    await createSettled(cloud, members, toWire(schema, values), save);
  },

  update: (cloud, { prior, values, changed }) =>
    updateSettled(cloud, members, prior.id, toWire(schema, values, changed)),
  delete: (cloud, { state }) => removeFully(cloud, members, state.id),
});
