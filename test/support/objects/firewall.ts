export const firewall = {};
