export const nutanixV3Vm = {
  nutanix_virtual_machine: { path: ({ id }) => `v3/vms/${id}` },
};

/** The ids of the simulator's own objects that a VM needs. */
export async function seeded(api) {
  async function idOf(kind: string, name: string) {
    const { entities } = await api.call("POST", `v3/${kind}s/list`, { kind });
    return entities.find(({ status }) => status.name === name).metadata.uuid;
  }
  return {
    cluster: await idOf("cluster", "cluster-a"),
    host: await idOf("host", "host-a2"),
    foreignHost: await idOf("host", "host-b1"),
    subnet: await idOf("subnet", "primary"),
    image: await idOf("image", "tiny"),
    project: await idOf("project", "default"),
  };
}
