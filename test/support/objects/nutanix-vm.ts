export const nutanixVm = {};
