import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchFolder } from "../packaged/scratch.ts";
import { useOwnProject } from "../support/own-project.ts";
import { hasParts, onLab, useTarget } from "../support/target.ts";
import { adopted, expectImportAndDestroy } from "./support.ts";

const program = process.env.FREEHOLD_OPENSTACK_CLIENT;
const target = useTarget();
useOwnProject(target);

const COMMANDS = `
network create lan
subnet create lan --network lan --subnet-range 10.0.0.0/24
router create edge --external-gateway public
router add subnet edge lan
security group create ssh
security group rule create ssh --protocol tcp --dst-port 22
security group rule create default --protocol icmp
keypair create me --private-key key.pem
server group create pets --policy soft-anti-affinity
port create db --network lan --security-group ssh
volume create data --size 1
server create web --flavor m1.tiny --image tiny --network lan --key-name me --security-group ssh --property role=web --wait
server create db --flavor m1.tiny --image tiny --boot-from-volume 1 --port db --server-group pets --wait
server add volume db data
floating ip create public --port db
container create backups`;

// Each command costs the client a second or two, and the simulator has other projects to show the same.
test.runIf(program && onLab)(
  "a project that the openstack client built is imported without changes, and destroyed",
  async () => {
    const home = scratchFolder({});
    for (const command of COMMANDS.trim().split("\n")) {
      const running = promisify(execFile)(program, command.split(" "), {
        cwd: home,
        env: { HOME: home, ...target.env },
      });
      running.child.stdin.end();
      await running;
    }
    const isAttached = async () =>
      (await target.api.get("volume/volumes/detail")).every(({ status }) => status === "in-use");
    await target.api.until("the attachment", isAttached);

    const adoption = await adopted(target);
    expect(adoption.addresses.toSorted()).toEqual([
      "blockstorage_volume.data",
      "blockstorage_volume.db_boot",
      "compute_instance.db",
      "compute_instance.web",
      "compute_keypair.me",
      "compute_servergroup.pets",
      "compute_volume_attach.data",
      "networking_floatingip.db",
      "networking_network.lan",
      "networking_port.db",
      "networking_router.edge",
      "networking_router_interface.edge_lan",
      "networking_secgroup.ssh",
      "networking_secgroup_rule.default_ingress_icmp",
      "networking_secgroup_rule.ssh_ingress_tcp_22",
      "networking_subnet.lan",
      "objectstorage_container.backups",
    ]);
    await expectImportAndDestroy(target, adoption);
  },
);

// The simulator's Heat makes no networks.
test.runIf(onLab && hasParts(["heat"]))("what a real stack made is left out", async ({ onTestFinished }) => {
  const resources = {
    net: { type: "OS::Neutron::Net" },
    group: { type: "OS::Neutron::SecurityGroup", properties: { rules: [{ protocol: "icmp" }] } },
  };
  const template = { heat_template_version: "2018-08-31", resources };
  const { id } = await target.api.post("heat/stacks", { stack_name: "app", template });
  const reaches = (status: string) =>
    target.api.until(status, async () => (await target.api.get(`heat/stacks/app/${id}`)).stack_status === status);
  onTestFinished(async () => {
    await target.api.call("DELETE", `heat/stacks/app/${id}`);
    await reaches("DELETE_COMPLETE");
  });
  await reaches("CREATE_COMPLETE");

  const { addresses, omissions } = await adopted(target);
  expect(addresses).toEqual([]);
  const stacked = omissions.filter(({ reason }) => reason === 'Heat manages it, in the stack "app"');
  expect(stacked.map(({ type }) => type).sort()).toEqual([
    "openstack_networking_network_v2",
    "openstack_networking_secgroup_rule_v2",
    "openstack_networking_secgroup_v2",
  ]);
});
