/** What the core's servers, volumes and images, and load balancers, refer to. */
export const administration = {};
