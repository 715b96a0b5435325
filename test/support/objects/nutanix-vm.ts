export const nutanixVm = {
  nutanix_virtual_machine_v2: { path: ({ id }) => `vmm/ahv/config/vms/${id}` },
};
