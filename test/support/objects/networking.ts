/** What must go before the core's networks, ports and routers. */
export const networkParts = {};

/** What the core's objects refer to. */
export const networkPolicies = {};
