export const vpn = {};
