export const keyManager = {};
