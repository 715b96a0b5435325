export const containerInfra = {};
