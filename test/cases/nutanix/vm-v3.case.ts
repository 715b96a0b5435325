import { expect } from "vitest";
import type { Case } from "../../support/case.ts";
import { seeded } from "../../support/objects/nutanix-vm-v3.ts";

const VM = "virtual_machine.web";

const dataDisk = (index: number, mib: number) => `
  disk_list {
    disk_size_mib = ${mib}
    device_properties {
      disk_address = { adapter_type = "SCSI", device_index = ${index} }
    }
  }`;

const configuration = (rest: string) => `
resource "nutanix_virtual_machine" "web" {
  name              = var.name
  cluster_uuid      = var.cluster
  project_reference = { kind = "project", uuid = var.project }
  num_sockets       = 2

  guest_customization_cloud_init_user_data = base64encode("#cloud-config\\n")

  nic_list {
    subnet_uuid = var.subnet
  }
  disk_list {
    disk_size_mib         = 8192
    data_source_reference = { kind = "image", uuid = var.image }
  }
  ${rest}
}

data "nutanix_virtual_machine" "web" {
  vm_id = nutanix_virtual_machine.web.metadata.uuid
}
`;

const disksOf = ({ status }) =>
  status.resources.disk_list.filter((disk) => disk.device_properties.device_type === "DISK");

export const v3VirtualMachines: Case = {
  name: "v3 virtual machines",
  setUp: ({ api }) => seeded(api),
  steps: [
    {
      name: "creates a running VM with an address",
      hcl: configuration(`memory_size_mib = 2048 ${dataDisk(1, 1024)} ${dataDisk(2, 2048)}`),
      async check({ cloud, state, vars }) {
        const vm = await cloud(VM);
        expect(vm.metadata.project_reference.uuid).toBe(vars.project);
        expect(vm.status.resources).toMatchObject({ power_state: "ON", num_sockets: 2, memory_size_mib: 2048 });
        expect(disksOf(vm).map(({ disk_size_mib }) => disk_size_mib)).toEqual([8192, 1024, 2048]);

        const [{ ip }] = vm.status.resources.nic_list[0].ip_endpoint_list;
        expect(state(VM).nic_list[0].ip_endpoint_list).toEqual([{ ip, type: "ASSIGNED" }]);
        expect(state(`data.${VM}`)).toMatchObject({ name: vars.name, nic_list: [{ ip_endpoint_list: [{ ip }] }] });
        expect(state(VM).disk_list).toHaveLength(3);
        expect(state(`data.${VM}`).disk_list.map(({ uuid }) => uuid)).toContain(state(VM).cloud_init_cdrom_uuid);
      },
    },
    {
      name: "removes the middle disk, grows the last and shrinks memory",
      hcl: configuration(`memory_size_mib = 1024 ${dataDisk(2, 4096)}`),
      plans: { [VM]: "updated" },
      warns: /A disk will be deleted.*SCSI\.1 \(1024 MiB\).*The VM will be restarted.*memory_size_mib/,
      async check({ cloud, was }) {
        const vm = await cloud(VM);
        const [boot, , last] = was(VM).disk_list;
        expect(disksOf(vm)).toMatchObject([{ uuid: boot.uuid }, { uuid: last.uuid, disk_size_mib: 4096 }]);
        expect(vm.status.resources).toMatchObject({ power_state: "ON", memory_size_mib: 1024 });
      },
    },
  ],
};
