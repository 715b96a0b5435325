import { bool, set, string, toWire } from "../../../sdk/index.ts";
import { ApiError, type Cloud } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { unlessGone } from "../errors.ts";
import { description, name } from "../networking/fields.ts";
import { neutronResource } from "../networking/neutron.ts";
import { groups, v2 } from "./api.ts";
import { blanksAsNull, OWNER_NAMES, ownership } from "./fields.ts";
import { refuseUnseen } from "./holders.ts";
import { createSettled, removeFully, updateSettled, updateWhenFree } from "./pending.ts";

const schema = {
  name,
  description,
  ingress_firewall_policy_id: string("The policy for traffic that comes in.").optional(),
  egress_firewall_policy_id: string("The policy for traffic that goes out.").optional(),
  ports: set(string(), "The ids of the ports that it guards. A port can be in one group only.").optional(),
  admin_state_up: bool("Whether it is switched on.").default(true),
  ...ownership,
  status: string("`ACTIVE`, `DOWN` or `ERROR`; `INACTIVE` while it has no port or no policy.").computed(),
};

export const group: OpenStackResource = neutronResource({
  type: "openstack_fw_group_v2",
  description: "A firewall group, which applies an ingress and an egress policy to ports.",
  kind: groups,
  schema,
  conflicts: [OWNER_NAMES],
  derived: { status: "always" },

  async create(cloud, { values, save }) {
    await createSettled(cloud, groups, toWire(schema, values), save).catch(namingRivals(cloud, values.ports));
  },

  async update(cloud, { prior, values, changed }) {
    const body = blanksAsNull(toWire(schema, values, changed), v2.policyFields);
    await updateSettled(cloud, groups, prior.id, body).catch(namingRivals(cloud, values.ports, prior.id));
  },

  async delete(cloud, { state }) {
    const { name, ports = [] } = (await cloud.find(groups, state.id)) ?? {};
    if (ports.length > 0) {
      // Neutron would let the ports go, and only then refuse the deletion.
      if (name === "default") {
        throw new Error("This is the project's default group, and it guards ports. Forget it with a `removed` block.");
      }
      refuseUnseen("port", ports, state.ports);
      await updateWhenFree(cloud, groups, state.id, { ports: [] }).catch(unlessGone);
      await cloud.waitFor("the firewall group to let its ports go", async () => {
        const current = await cloud.find(groups, state.id);
        return current?.status === "PENDING_UPDATE" ? undefined : true;
      });
    }
    await removeFully(cloud, groups, state.id);
  },
});

/** Neutron says that a port is in another group, but not in which. */
function namingRivals(cloud: Cloud, ports: string[] | null, own?: string): (error: unknown) => Promise<never> {
  return async (error) => {
    if (!(error instanceof ApiError && error.type === "FirewallGroupPortInUse")) throw error;
    const found = await cloud.list(groups).catch(() => []);
    const rivals = found.filter((other) => other.id !== own && other.ports?.some((port) => ports?.includes(port)));
    if (rivals.length === 0) throw error;
    throw new Error(`${error.message}\n\nSee firewall group ${rivals.map(({ id }) => id).join(", ")}.`);
  };
}
