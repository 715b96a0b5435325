import { loadBalancing } from "../cases/load-balancer.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

runTakeover(useTarget(), loadBalancing, {
  // We fill in what the incumbent leaves blank: a pool's members beyond their ids, and an interface's port.
  differs: [/^data\.openstack_lb_pool_v2\.\w+\.members\.\d+\.(?!id$)/, /\.network\.\d+\.port$/],
});
