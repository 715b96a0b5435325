export const objectStorage = {};
