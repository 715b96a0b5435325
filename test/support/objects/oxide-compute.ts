export const oxideCompute = {};
