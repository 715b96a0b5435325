import { collision } from "../../../http/advice.ts";
import { UNKNOWN } from "../../../sdk/index.ts";
import { createUnique, hasFields, type Kind, type Rack } from "../client/index.ts";
import { instances } from "../compute/api.ts";
import { whileStopped } from "../compute/instance/power.ts";
import { type OxideResource, oxideResource } from "../declare.ts";
import { idOf, splitId } from "../fields.ts";
import { affinityGroups, antiAffinityGroups, type Plain } from "./api.ts";

export const affinityGroupMember: OxideResource = member("oxide_affinity_group_member", affinityGroups);
export const antiAffinityGroupMember: OxideResource = member("oxide_anti_affinity_group_member", antiAffinityGroups);

function member(type: string, groups: Kind<Plain>): OxideResource {
  const membersOf = (group: string): Kind<object> => ({
    noun: "member",
    path: [...groups.path, group, "members", "instance"],
  });
  return oxideResource({
    type,
    description: `An instance's place in an ${groups.noun}. A running instance is stopped to join, and started again.`,
    schema: {
      group_id: idOf(`The ${groups.noun}.`).required().replaces(),
      instance_id: idOf("An instance of the group's project.").required().replaces(),
    },
    import(id) {
      const [group_id, instance_id] = splitId(id, "GROUP_ID/INSTANCE_ID");
      return { group_id, instance_id };
    },
    async review(rack, { prior, planned: { group_id, instance_id }, isReplaced, warn }) {
      if ((prior && !isReplaced()) || instance_id === UNKNOWN) return;
      const instance = await rack.find(instances, instance_id);
      if (!instance || instance.run_state === "stopped") return;
      const group = group_id === UNKNOWN ? `an ${groups.noun}` : `${groups.noun} ${group_id}`;
      warn(
        "The instance will be stopped",
        `Instance ${JSON.stringify(instance.name)} must be stopped to join ${group}. If it runs, it is started again.`,
        "instance_id",
      );
    },
    async create(rack, { values: { group_id, instance_id }, save }) {
      const id = `${group_id}/${instance_id}`;
      const members = membersOf(group_id);
      const label = `membership of instance ${instance_id} in ${groups.noun} ${group_id}`;
      const find = (from: Rack): Promise<object | undefined> => from.find(members, instance_id);

      // Nothing is stopped for a request that is bound to fail.
      const [group, instance] = await Promise.all([rack.get(groups, group_id), rack.get(instances, instance_id)]);
      if (!hasFields(group, { project_id: instance.project_id })) {
        throw new Error(`The instance and the ${groups.noun} are in different projects.`);
      }
      if (await find(rack)) throw collision(`The ${label}`, id);

      await whileStopped(rack, instance.id, async () => {
        const send = (): Promise<object> => rack.call({ method: "POST", path: [...members.path, instance_id] });
        await createUnique(rack, { label, find, send, isAsSent: () => true, importId: () => id });
        save({ id });
      });
    },
    read: async (rack, { state }) => ((await rack.find(membersOf(state.group_id), state.instance_id)) ? {} : null),
    delete: (rack, { state }) => rack.remove(membersOf(state.group_id), state.instance_id),
  });
}
