import { z } from "zod";
import { invalid } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { showReference, uuid } from "../api/shapes.ts";
import { listV3 } from "../api/v3.ts";
import type { Prism } from "../prism.ts";
import type { LegacyPin } from "../rows.ts";
import { enforceSoon } from "./placement.ts";

const PATH = "vm_host_affinity_legacy_policies";

const pinBody = z.strictObject({ host_uuids: z.array(uuid) });

/** Pins are made in Prism Element, for which the control API stands in. Prism Central only lists and deletes them. */
export function serveLegacyPins(api: Router, prism: Prism): void {
  const { legacyPins, vms, hosts } = prism;

  function show(pin: LegacyPin): object {
    const config = {
      vm_reference: showReference("vm", vms.find(pin.vmId)),
      host_reference_list: pin.hostIds.map((id) => showReference("host", hosts.find(id))),
    };
    return { metadata: { uuid: pin.id }, config };
  }

  api.control("PUT", "vms/:id/affinity", (call) => {
    const vm = vms.find(call.param("id"));
    const hostIds = [...new Set(call.body(pinBody).host_uuids)];
    const stranger = hostIds.find((id) => hosts.referenced(id).clusterId !== vm.clusterId);
    if (stranger) throw invalid(`The host ${stranger} is not in the VM's cluster.`);
    for (const pin of legacyPins.where("vmId", vm.id)) legacyPins.delete(pin);
    if (hostIds.length > 0) legacyPins.insert({ name: vm.name, vmId: vm.id, hostIds });
    enforceSoon(prism);
  });

  api.v3("POST", `${PATH}/list`, (call) => {
    const { metadata, entities } = listV3(call, legacyPins.kind.name, legacyPins.all(), show).body;
    return { body: { metadata, entities } };
  });

  api.v3("DELETE", `${PATH}/:id`, (call) => {
    const pin = legacyPins.find(call.param("id"));
    const task = prism.tasks.start("delete_legacy_policy", [legacyPins.affected(pin)], () => {
      legacyPins.delete(pin);
      enforceSoon(prism);
    });
    return { status: 202, body: { task_uuid: task.id } };
  });
}
