export const dns = {};
