// State as a real engine writes it, for each of our providers.
import { expect, onTestFinished, test } from "vitest";
import { loadHosts } from "../../src/inventory/index.ts";
import { vmCase } from "../cases/nutanix/vm.case.ts";
import { compute } from "../cases/oxide/compute.case.ts";
import { routedServer } from "../cases/revived.case.ts";
import { stage } from "../support/case.ts";
import { useNutanix } from "../support/nutanix.ts";
import { useOxide } from "../support/oxide.ts";
import { useTarget } from "../support/target.ts";

const [openstack, nutanix, oxide] = [useTarget(), useNutanix(), useOxide()];

/** Applies `hcl`, and reads the inventory through an engine that has no provider to start. */
async function applied(target, setUp, hcl: string) {
  const { workspace, tearDown } = await stage(target, { name: "inventory", steps: [], setUp });
  onTestFinished(tearDown);
  workspace.write("main.tf", hcl);
  await workspace.run("apply", "-auto-approve");
  const { PATH, FREEHOLD_ENGINE } = process.env;
  const env = { PATH, FREEHOLD_ENGINE, HOME: workspace.dir, CHECKPOINT_DISABLE: "1" };
  const notes = [];
  const { hosts } = await loadHosts({ dir: workspace.dir, env }, (note) => notes.push(note));
  expect(notes).toEqual([]);
  return { hosts: Object.fromEntries(hosts.map((host) => [host.name, host])), state: workspace.state() };
}

test("OpenStack", async () => {
  const setUp = async (tools) => {
    const { port } = await routedServer(tools);
    return { network: (await tools.api.get(`network/ports/${port}`)).network_id };
  };
  const boot = 'image_name = "tiny"\nflavor_name = "m1.tiny"';
  const { hosts, state } = await applied(
    openstack,
    setUp,
    `resource "openstack_networking_port" "gate" { network_id = var.network }
    resource "openstack_compute_instance" "bastion" {
      name = "gate"
      ${boot}
      network { port = openstack_networking_port.gate.id }
    }
    resource "openstack_networking_floatingip" "gate" { pool = "public" }
    resource "openstack_networking_floatingip_associate" "gate" {
      floating_ip = openstack_networking_floatingip.gate.address
      port_id     = openstack_compute_instance.bastion.network[0].port
    }
    resource "openstack_compute_instance_v2" "node" {
      for_each = toset(["web", "db"])
      name     = each.key
      metadata = { groups = "etcd,kube-node", ssh_user = "debian" }
      tags     = ["groups=tagged"]
      ${boot}
      network { uuid = var.network }
    }
    resource "openstack_compute_floatingip_v2" "web" { pool = "public" }
    resource "openstack_compute_floatingip_associate_v2" "web" {
      floating_ip = openstack_compute_floatingip_v2.web.address
      instance_id = openstack_compute_instance_v2.node["web"].id
    }`,
  );
  const resource = 'openstack_compute_instance_v2.node["db"]';
  expect(hosts.gate.address).toBe(state["openstack_networking_floatingip.gate"].address);
  expect(hosts.web.address).toBe(state["openstack_compute_floatingip_v2.web"].address);
  expect(hosts.db).toMatchObject({
    resource,
    id: state[resource].id,
    address: state[resource].access_ip_v4,
    user: "debian",
    groups: ["node", "etcd", "kube_node", "tagged"],
    via: { name: "gate" },
  });
});

test("Nutanix", async () => {
  const { hosts, state } = await applied(
    nutanix,
    vmCase.setUp,
    `resource "nutanix_category_v2" "etcd" {
      key   = "groups"
      value = "etcd"
    }
    data "nutanix_category_v2" "tier" { ext_id = var.one }
    resource "nutanix_virtual_machine" "old" {
      name            = "v3"
      cluster_uuid    = var.cluster
      num_sockets     = 1
      memory_size_mib = 1024
      nic_list { subnet_uuid = var.subnet }
      categories {
        name  = nutanix_category_v2.etcd.key
        value = nutanix_category_v2.etcd.value
      }
    }
    resource "nutanix_virtual_machine_v2" "new" {
      name              = "v2"
      num_sockets       = 1
      memory_size_bytes = ${2 ** 30}
      cluster { ext_id = var.cluster }
      categories { ext_id = nutanix_category_v2.etcd.id }
      categories { ext_id = var.one }
      nics {
        network_info {
          subnet { ext_id = var.subnet }
        }
      }
    }`,
  );
  const [v3, v2] = [state["nutanix_virtual_machine.old"], state["nutanix_virtual_machine_v2.new"]];
  expect(hosts).toMatchObject({
    v3: { id: v3.id, address: v3.nic_list[0].ip_endpoint_list[0].ip, groups: ["old", "etcd"] },
    v2: { id: v2.id, address: v2.nics[0].network_info[0].ipv4_config[0].ip_address[0].value, groups: ["new", "etcd"] },
  });
});

test("Oxide", async () => {
  const instance = (label: string, more = "") => `
    resource "oxide_instance" "${label}" {
      project_id  = var.project
      name        = "${label}"
      description = ""
      ncpus       = 1
      memory      = ${2 ** 30}
      network_interfaces = [{
        name = "nic", description = "", vpc_id = var.vpc, subnet_id = var.subnet, ip_config = { v4 = { ip = "auto" } }
      }]
      ${more}
    }`;
  const { hosts, state } = await applied(
    oxide,
    compute.setUp,
    `resource "oxide_floating_ip" "it" {
      project_id  = var.project
      name        = "gate"
      description = ""
      ip_version  = "v4"
    }
    ${instance("bastion", "external_ips = { floating = [{ id = oxide_floating_ip.it.id }] }")}
    ${instance("web", 'external_ips = { ephemeral = [{ ip_version = "v4" }] }')}
    ${instance("db")}
    data "oxide_instance_external_ips" "web" { instance_id = oxide_instance.web.id }`,
  );
  const ephemeral = state["data.oxide_instance_external_ips.web"].external_ips.find(({ kind }) => kind === "ephemeral");
  expect(hosts).toMatchObject({
    bastion: { address: state["oxide_floating_ip.it"].ip },
    web: { address: ephemeral.ip },
    db: {
      address: state["oxide_instance.db"].attached_network_interfaces.nic.ip_stack.v4.ip,
      via: { name: "bastion" },
    },
  });
});
