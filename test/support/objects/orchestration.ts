const path = ({ name, id }) => `heat/stacks/${name}/${id}`;

/** A deleted stack still answers. */
const exists = async (api, stack) => (await api.get(path(stack))).deletion_time === null;

export const orchestration = {
  openstack_orchestration_stack_v1: {
    path,
    exists,
    async remove(api, stack) {
      await api.call("DELETE", path(stack));
      await api.until(`stack ${stack.name} to go`, async () => !(await exists(api, stack)));
    },
  },
};
