export const oxideCompute = {
  oxide_instance: {
    path: ({ id }) => `instances/${id}`,
    async remove(api, { id }) {
      await api.power(id, "stop");
      await api.remove(`instances/${id}`);
    },
  },
  oxide_disk: { path: ({ id }) => `disks/${id}` },
};

/** The ids of an instance's disks, each at the index of its slot. */
export async function diskIdsBySlot(api, instanceId: string) {
  const ids: string[] = [];
  for (const { slot, disk_id } of await api.slots(instanceId)) ids[slot] = disk_id;
  return ids;
}
