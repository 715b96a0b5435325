import { expect } from "vitest";
import type { Case } from "../../support/case.ts";

const GIB = 2 ** 30;
const VM = "virtual_machine_v2.it";

export const imageSource = `
  data_source {
    reference {
      image_reference { image_ext_id = var.image }
    }
  }`;

export const disk = (index: number, gib: number, more = "") => `
  disks {
    disk_address {
      bus_type = "SCSI"
      index    = ${index}
    }
    backing_info {
      vm_disk {
        disk_size_bytes = ${gib * GIB}
        ${more}
      }
    }
  }`;

const hcl = ({ word, cores, order, disks, isConnected }) => `
  resource "nutanix_virtual_machine_v2" "it" {
    name                 = var.name
    description          = "${word}"
    num_sockets          = 1
    num_cores_per_socket = ${cores}
    memory_size_bytes    = ${2 * GIB}
    cluster { ext_id = var.cluster }
    categories { ext_id = var.${word} }
    boot_config {
      legacy_boot { boot_order = ${JSON.stringify(order)} }
    }
    ${disk(0, 10, imageSource)}
    ${disks}
    cd_roms {
      disk_address {
        bus_type = "IDE"
        index    = 0
      }
    }
    nics {
      nic_backing_info {
        virtual_ethernet_nic { is_connected = ${isConnected} }
      }
      nic_network_info {
        virtual_ethernet_nic_network_info {
          subnet { ext_id = var.subnet }
        }
      }
    }
    serial_ports {
      index        = 0
      is_connected = ${isConnected}
    }
    guest_customization {
      config {
        cloud_init {
          cloud_init_script {
            user_data { value = base64encode("#cloud-config") }
          }
        }
      }
    }
  }
  data "nutanix_virtual_machine_v2" "it" { ext_id = nutanix_virtual_machine_v2.it.id }
  data "nutanix_virtual_machines_v2" "it" { filter = "name eq '\${nutanix_virtual_machine_v2.it.name}'" }
`;

const sizes = ({ disks }) => disks.map((each) => [each.diskAddress.index, each.backingInfo.diskSizeBytes / GIB]);

export const vmCase: Case = {
  name: "a v2 VM",
  async setUp({ api, undo }) {
    const named = async (path: string, name: string) => (await api.get(path)).find((each) => each.name === name).extId;
    const category = async (value: string) => {
      const { extId } = await api.post("prism/config/categories", { key: "Tier", value });
      undo(() => api.remove(`prism/config/categories/${extId}`));
      return extId;
    };
    return {
      cluster: await named("clustermgmt/config/clusters", "cluster-a"),
      host: (await api.get("clustermgmt/config/hosts")).find(({ hostName }) => hostName === "host-a2").extId,
      image: await named("vmm/content/images", "tiny"),
      subnet: await named("networking/config/subnets", "primary"),
      one: await category("one"),
      two: await category("two"),
    };
  },
  steps: [
    {
      name: "creates",
      hcl: hcl({ word: "one", cores: 1, order: ["DISK", "CDROM"], disks: disk(1, 1) + disk(2, 2), isConnected: true }),
      async check({ cloud, state, vars }) {
        const vm = await cloud(VM);
        expect(vm).toMatchObject({ powerState: "ON", description: "one", categories: [{ extId: vars.one }] });
        expect(sizes(vm).join(" ")).toBe("0,10 1,1 2,2");
        expect(vm.cdRoms.map(({ isoType }) => isoType)).toContain("GUEST_CUSTOMIZATION");
        const address = vm.nics[0].networkInfo.ipv4Config.ipAddress.value;
        for (const { nics } of [state(VM), state(`data.${VM}`), state("data.virtual_machines_v2.it").vms[0]]) {
          expect(nics[0].network_info[0].ipv4_config[0].ip_address[0].value).toBe(address);
        }
      },
    },
    {
      name: "updates, deleting the middle disk",
      hcl: hcl({ word: "two", cores: 2, order: ["CDROM", "DISK"], disks: disk(2, 3) + disk(3, 4), isConnected: false }),
      plans: { [VM]: "updated" },
      warns: /stands for SCSI\.1 .*shut down to change num_cores_per_socket, boot_config, serial_ports/,
      async check({ cloud, was, vars }) {
        const vm = await cloud(VM);
        expect(vm).toMatchObject({
          powerState: "ON",
          numCoresPerSocket: 2,
          categories: [{ extId: vars.two }],
          bootConfig: { bootOrder: ["CDROM", "DISK"] },
          nics: [{ extId: was(VM).nics[0].ext_id, backingInfo: { isConnected: false } }],
          serialPorts: [{ isConnected: false }],
        });
        expect(sizes(vm).join(" ")).toBe("0,10 2,3 3,4");
        expect(vm.disks[1].extId).toBe(was(VM).disks[2].ext_id);
      },
    },
    {
      name: "is powered on again after someone turned it off",
      behind: ({ api, was }) => api.post(`vmm/ahv/config/vms/${was(VM).id}/$actions/power-off`),
      plans: { [VM]: "updated" },
      check: async ({ cloud }) => expect((await cloud(VM)).powerState).toBe("ON"),
    },
  ],
  recordsOnImport: [VM],
};
