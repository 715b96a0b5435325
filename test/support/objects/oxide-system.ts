export const oxideSystem = {};
