export const nutanixStorage = {};
