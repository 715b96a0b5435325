import { expect, test } from "vitest";
import { expectEmptyPlan, runCase, stage } from "../../support/case.ts";
import { useNutanix } from "../../support/nutanix.ts";
import { disk, imageSource, vmCase } from "./vm.case.ts";

const target = useNutanix();
runCase(target, vmCase);

const V3 = `
  resource "nutanix_virtual_machine" "it" {
    name                 = "mover"
    cluster_uuid         = var.cluster
    num_sockets          = 2
    num_vcpus_per_socket = 1
    memory_size_mib      = 2048
    guest_customization_cloud_init_user_data = base64encode("#cloud-config")
    categories {
      name  = "Tier"
      value = "one"
    }
    host_affinity { host_ext_ids = [var.host] }
    disk_list {
      disk_size_mib         = 10240
      data_source_reference = { kind = "image", uuid = var.image }
    }
    disk_list { disk_size_mib = 20480 }
    nic_list { subnet_uuid = var.subnet }
  }`;

const V2 = `
  moved {
    from = nutanix_virtual_machine.it
    to   = nutanix_virtual_machine_v2.it
  }
  resource "nutanix_virtual_machine_v2" "it" {
    name              = "mover"
    num_sockets       = 2
    memory_size_bytes = 2 * pow(2, 30)
    cluster { ext_id = var.cluster }
    categories { ext_id = var.one }
    host_affinity { host_ext_ids = [var.host] }
    ${disk(0, 10, imageSource)}
    ${disk(1, 20)}
    nics {
      network_info {
        subnet { ext_id = var.subnet }
      }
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
  }`;

test("a pinned v3 VM moves to v2 without a write, and its pin still goes with it", async () => {
  const { workspace, api, vars, tearDown } = await stage(target, vmCase);
  try {
    workspace.write("main.tf", V3);
    await workspace.run("apply", "-auto-approve");
    const { id } = workspace.state()["nutanix_virtual_machine.it"];
    const sent = target.simulator.requests.length;

    workspace.write("main.tf", V2);
    const plan = await workspace.plan();
    expect(plan.output, plan.transcript).toContain("0 to add, 0 to change, 0 to destroy");
    await workspace.apply();
    await expectEmptyPlan(workspace);
    const isRead = ({ method, path }) => ["GET", "OPTIONS"].includes(method) || path.endsWith("/list");
    expect(target.simulator.requests.slice(sent).filter((request) => !isRead(request))).toEqual([]);
    expect(workspace.state()["nutanix_virtual_machine_v2.it"]).toMatchObject({
      id,
      categories: [{ ext_id: vars.one }],
      host_affinity: [{ host_ext_ids: [vars.host] }],
    });

    await workspace.run("destroy", "-auto-approve");
    expect(await api.get("vmm/ahv/policies/vm-host-affinity-policies")).toEqual([]);
  } finally {
    await tearDown();
  }
});
