export const nutanixAffinity = {};
