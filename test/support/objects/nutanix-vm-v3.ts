export const nutanixV3Vm = {};
