import { computedOnly, list, map, object, string } from "../../../sdk/index.ts";
import { type NutanixDataSource, nutanixDataSource } from "../declare.ts";
import { v3 } from "../wire.ts";
import { resourcesOf, vms } from "./api.ts";
import { decodeDisk } from "./disks.ts";
import { decodeNicStatus, nic_list_status } from "./nics.ts";
import { reportShared } from "./report.ts";
import { shared } from "./schema.ts";

const message = {
  message: string("What happened.").computed(),
  reason: string("Its code.").computed(),
  details: map(string(), "More about it.").computed(),
};

export const virtualMachineLookup: NutanixDataSource = nutanixDataSource({
  type: "nutanix_virtual_machine",
  description: "Reads a virtual machine through the v3 API.",
  schema: {
    ...computedOnly(shared),
    id: string("The VM's id.").computed(),
    vm_id: string("The id of the VM to read.").required(),
    nic_list: nic_list_status,
    message_list: list(object(message), "What Prism says about the last change, if that failed.").computed(),
  },
  async read(prism, { config }) {
    const vm = await prism.v3.get(vms, config.vm_id);
    const { disk_list = [], nic_list = [] } = resourcesOf(vm);
    return {
      ...reportShared(vm),
      id: config.vm_id,
      disk_list: disk_list.map(decodeDisk),
      nic_list: nic_list.map(decodeNicStatus),
      message_list: (vm.status?.message_list ?? []).map((each) => v3.decode(message, each)),
    };
  },
});
