export const bgp = {};
