import { bool, type Memory, set, string } from "../../../../sdk/index.ts";
import { isNotEmpty } from "../../checks.ts";
import type { Cloud } from "../../client/index.ts";
import { type OpenStackResource, openstackResource } from "../../declare.ts";
import { unlessGone } from "../../errors.ts";
import { isSameSet, managedItems, withChange, without } from "../../managed.ts";
import { ports } from "../api.ts";
import { inTurn, revise } from "../revise.ts";

export const portSecurityGroups: OpenStackResource = openstackResource({
  type: "openstack_networking_port_secgroup_associate_v2",
  description: "Puts security groups on a port that something else made. Its id is that of the port.",
  schema: {
    port_id: string("The port.").required().replaces().check(isNotEmpty),
    security_group_ids: set(string(), "The groups to keep on the port.").required(),
    enforce: bool("Whether every other group is taken off the port.").default(false).unreadable(),
    all_security_group_ids: set(string(), "Every group of the port, whoever added it.").computed(),
  },
  derived: { all_security_group_ids: ["security_group_ids", "enforce"] },

  async create(cloud, { values: { port_id, security_group_ids: wanted, enforce }, memory, save, warn }) {
    const before = await changeGroups(cloud, port_id, (present) =>
      enforce ? wanted : withChange(present, [], wanted),
    );
    save({ id: port_id });
    const found = enforce ? [] : wanted.filter((id) => before.includes(id));
    if (found.length === 0) return;
    memory.found = found;
    warn(
      "The port already had some of these groups",
      `Destroying this resource will leave ${found.join(", ")} on port ${port_id}. Taking one out of ` +
        "security_group_ids removes it.",
    );
  },

  async read(cloud, { state, imported, memory }) {
    const port = await cloud.find(ports, state.id);
    if (!port) return null;
    const groups = port.security_groups;
    if (groups && memory.found) memory.found = foundIn(memory).filter((id) => groups.includes(id));
    return {
      port_id: port.id,
      security_group_ids: managedItems(groups, state.security_group_ids, imported || state.enforce),
      all_security_group_ids: groups,
    };
  },

  async update(cloud, { prior, values: { security_group_ids: wanted, enforce } }) {
    await changeGroups(cloud, prior.id, (present) =>
      enforce ? wanted : withChange(present, prior.security_group_ids, wanted),
    );
  },

  async delete(cloud, { state, memory }) {
    const own = without(state.security_group_ids, state.enforce ? [] : foundIn(memory));
    await changeGroups(cloud, state.id, (present) => without(present, own)).catch(unlessGone);
  },
});

/** The groups that were on the port before this resource named them, and have been ever since. */
function foundIn(memory: Memory): string[] {
  return Array.isArray(memory.found) ? memory.found : [];
}

/** Resolves to the groups that the port had. */
function changeGroups(
  cloud: Cloud,
  portId: string,
  next: (present: readonly string[]) => string[],
): Promise<readonly string[]> {
  return inTurn(cloud, portId, async () => {
    const port = await cloud.get(ports, portId);
    await revise(cloud, ports, port, ({ security_groups: present = [] }) => {
      const security_groups = next(present);
      return isSameSet(security_groups, present) ? undefined : { security_groups };
    });
    return port.security_groups ?? [];
  });
}
