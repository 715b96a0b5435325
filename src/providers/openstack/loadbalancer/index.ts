import type { Types } from "../declare.ts";
import { flavorData, flavorDataByOldName } from "./data/flavor.ts";
import { flavorProfileData } from "./data/flavor-profile.ts";
import { listenerData } from "./data/listener.ts";
import { loadBalancerData } from "./data/load-balancer.ts";
import { poolData } from "./data/pool.ts";
import { flavor } from "./flavor.ts";
import { flavorProfile } from "./flavor-profile.ts";
import { l7Policy } from "./l7-policy.ts";
import { l7Rule } from "./l7-rule.ts";
import { listener } from "./listener.ts";
import { loadBalancer } from "./load-balancer.ts";
import { member } from "./member.ts";
import { members } from "./members.ts";
import { monitor } from "./monitor.ts";
import { pool } from "./pool.ts";
import { quota } from "./quota.ts";

export const loadBalancing: Types = {
  resources: [loadBalancer, listener, pool, member, members, monitor, l7Policy, l7Rule, flavor, flavorProfile, quota],
  dataSources: [loadBalancerData, listenerData, poolData, flavorData, flavorDataByOldName, flavorProfileData],
};
