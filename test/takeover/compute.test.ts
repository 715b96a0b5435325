import { compute } from "../cases/compute.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

runTakeover(useTarget(), compute, {
  differs: [
    // The incumbent leaves out the ports that Nova made.
    /^openstack_compute_instance_v2\.web\.network\.\d\.port$/,
    // It lists a looked-up server's interfaces without ids and not in the guest's order, and takes the first address.
    /^data\.openstack_compute_instance_v2\.web\.(network\.|access_ip_v4)/,
    // A digest of the names, which identifies nothing in the cloud.
    /^data\.openstack_compute_availability_zones_v2\.all\.id$/,
  ],
});
