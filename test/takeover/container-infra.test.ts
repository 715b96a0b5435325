import { containerInfra } from "../cases/container-infra.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

runTakeover(useTarget(), containerInfra, {
  // The data source signs a new key at every read.
  differs: [/^data\..*\.kubeconfig\.(client_|raw_config)/],
});
