export const loadBalancer = {};
