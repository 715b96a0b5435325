export const revived = {};
