export const nutanixNetworking = {};
