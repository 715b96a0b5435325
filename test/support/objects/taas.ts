export const taas = {};
