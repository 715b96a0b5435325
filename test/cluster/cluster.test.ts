// The guide in docs/cluster.md, with the real engine, ssh and Ansible, against sshd in network namespaces.
import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { shellWord } from "../../src/engine/shell.ts";
import { useBuild } from "../packaged/world.ts";
import { Rig } from "./rig.ts";

const { FREEHOLD_CLUSTER_ROOT: image, FREEHOLD_ANSIBLE: ansible } = process.env;
const lacking = [
  process.getuid() !== 0 && "root",
  !image && "FREEHOLD_CLUSTER_ROOT (built by test/cluster/prepare-root)",
  !ansible && "FREEHOLD_ANSIBLE",
].filter(Boolean);
const dist = lacking.length === 0 ? useBuild() : "";
const source = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const [BASTION, CONTROL, WORKER] = ["cluster-bastion-1", "cluster-control-1", "cluster-worker-1"];
const ODD_NAME = "{{ 6*7 }} $(id) web[1:2]";
const ODD_SERVER = `
resource "openstack_compute_instance_v2" "odd" {
  name        = "${ODD_NAME}"
  image_id    = data.openstack_images_image_v2.base.id
  flavor_name = var.flavor
  network { uuid = openstack_networking_subnet_v2.main.network_id }
  metadata = {
    ssh_user           = var.ssh_user
    groups             = "{{ 'kube_node' }},kube_[n:n]ode"
    ansible_port       = "2222"
    ansible_connection = "local"
  }
}`;

// The other parts need a kernel, disks or systemd of the server's own.
const WITHIN_NAMESPACES = {
  ...Object.fromEntries(["root", "disks", "modules", "swap", "runtime"].map((it) => [`node_prep_manage_${it}`, false])),
  node_prep_sysctl: { "net.ipv4.ip_forward": 1 },
  control_plane_prep_min_cpus: 1,
};
const PREPARE = `ansible-playbook freehold.cluster.prepare -e "$($ENGINE output -json ansible_vars)" -e '${JSON.stringify(WITHIN_NAMESPACES)}'`;

// The user's own settings are the least careful ones.
const sshConfig = (key: string) => `IdentityFile ${key}\nForwardAgent yes\nStrictHostKeyChecking no\nBatchMode yes\n`;

/** A checkout on the controller, with the collection and the providers installed and a key in an agent. */
async function controller(): Promise<Rig> {
  const rig = new Rig(dist, { "examples/cluster/odd.tf": ODD_SERVER, "home/.ssh/.keep": "" });
  for (const folder of ["ansible", "modules", "examples/cluster"]) {
    const filter = (path: string) => !/^\.|\.tfstate|\.tfvars/.test(basename(path));
    cpSync(source(folder), rig.path(folder), { recursive: true, filter });
  }
  rmSync(rig.project, { recursive: true });
  symlinkSync("examples/cluster", rig.project);
  rmSync(rig.path("home/.terraformrc"));
  writeFileSync(rig.path("home/.ssh/config"), sshConfig(rig.path("home/.ssh/key")));
  Object.assign(rig.env, {
    PATH: `${rig.env.PATH}:${ansible}`,
    LC_ALL: "C.UTF-8",
    SSH_AUTH_SOCK: rig.path("tmp/agent"),
    ANSIBLE_HOST_KEY_CHECKING: "false",
    ANSIBLE_TIMEOUT: "120",
  });
  await rig.powerOn();
  await rig.ok(`ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/key && ssh-agent -a "$SSH_AUTH_SOCK" && ssh-add ~/.ssh/key`);
  await rig.ok(`freehold install && ansible-galaxy collection install ${rig.path("ansible")}`);
  return rig;
}

/** Applies the example, and boots each server at the addresses and with the key that the simulator gave it. */
async function applyAndBoot(rig: Rig) {
  const variables = '-var control_planes=1 -var workers=1 -var "public_key=$(cat ~/.ssh/key.pub)"';
  await rig.ok(`$ENGINE init && freehold sim -- $ENGINE apply -auto-approve ${variables}`);
  const { resources, outputs } = JSON.parse(readFileSync(rig.path("project/terraform.tfstate"), "utf8"));
  const all = (type: string) =>
    resources.filter((each) => each.type === type).flatMap(({ instances }) => instances.map((it) => it.attributes));
  const [{ cidr }] = all("openstack_networking_subnet_v2");
  const [{ public_key }] = all("openstack_compute_keypair_v2");
  const servers = all("openstack_compute_instance_v2").map(({ id, name, network }) => ({
    id,
    hostname: name === ODD_NAME ? "odd" : name,
    privateIp: network[0].fixed_ip_v4,
    floatingIp: name === BASTION ? outputs.bastion_address.value : undefined,
  }));
  for (const server of servers) await rig.addServer(server, image, cidr, "debian", public_key);
  return Object.fromEntries(servers.map((server) => [server.hostname, server]));
}

/** What the playbooks would change on this machine if they got out. */
function thisMachine() {
  const settings = ["net/ipv4/ip_forward", "net/bridge/bridge-nf-call-iptables", "vm/swappiness", "kernel/hostname"];
  const files = [
    ...settings.map((name) => `/proc/sys/${name}`),
    ...["/etc/fstab", "/etc/sysctl.d/99-zz-freehold.conf", "/etc/modules-load.d/freehold.conf"],
  ];
  const read = (file: string) => (existsSync(file) ? readFileSync(file, "utf8") : "");
  const names = (file: string) => read(file).match(/^ *[^\s:]+/gm) ?? [];
  return {
    ...Object.fromEntries(files.map((file) => [file, read(file)])),
    swaps: names("/proc/swaps"),
    interfaces: names("/proc/net/dev"),
    // The kernel itself loads what the rig's bridges and overlays need.
    modules: names("/proc/modules").filter((name) => !["bridge", "llc", "stp", "veth", "overlay"].includes(name)),
    mounts: read("/proc/mounts").match(/.*(freehold-(rig|test)|netns).*/g),
  };
}

/** Runs a command on a server, and gives its standard output. */
const on = (rig: Rig, host: string, command: string) =>
  rig.ok(`freehold ssh ${host} ${shellWord(command)} 2>"$TMPDIR/errors" || { cat "$TMPDIR/errors"; exit 1; }`);

/** A playbook's closing counts, by host. */
function recapOf(output: string) {
  const lines = output.matchAll(/^(\S+) +: ok=(\d+) +changed=(\d+) +unreachable=(\d+)/gm);
  return Object.fromEntries(
    [...lines].map(([, host, ok, changed, unreachable]) => [
      host,
      { ok: +ok, changed: +changed, unreachable: +unreachable },
    ]),
  );
}

async function expectOnlyTheJumpToWork(rig: Rig, servers) {
  const direct = (address: string) =>
    rig.sh(`ssh -F ~/.ssh/config -o UserKnownHostsFile=/dev/null debian@${address} true`);
  expect((await direct(servers[BASTION].floatingIp)).status).toBe(0);
  expect(await direct(servers[WORKER].privateIp)).toEqual({
    status: 255,
    output: expect.stringContaining("unreachable"),
  });

  const seen = await on(rig, WORKER, 'echo "$(hostname) from ${SSH_CLIENT%% *}, agent: ${SSH_AUTH_SOCK-none}"');
  expect(seen).toBe(`${WORKER} from ${servers[BASTION].privateIp}, agent: none\n`);
  expect((await rig.sh(`freehold ssh ${WORKER} exit 7`)).status).toBe(7);

  const agent = "echo ${SSH_AUTH_SOCK-none}";
  expect(await on(rig, BASTION, agent)).toBe("none\n");
  expect(await rig.ok(`freehold ssh ${BASTION} -A '${agent}'`), "there is an agent to forward").toMatch(/^\/.*agent/m);
}

/** Asks for permissions and tries nothing, so that a fault in the rig does no harm either. */
async function expectNoPowerOverTheKernel(rig: Rig) {
  const probe = "grep CapBnd /proc/self/status; find /proc/sys /sys /dev -type f,b -writable ! -path '/proc/sys/net/*'";
  const [SYS_MODULE, SYS_ADMIN] = [1n << 16n, 1n << 21n];
  for (const output of [await rig.ok(probe), await on(rig, WORKER, `sudo sh -c ${shellWord(probe)}`)]) {
    expect(output).toMatch(/^CapBnd:\t\w+\n$/);
    expect(BigInt(`0x${output.split("\t")[1]}`) & (SYS_MODULE | SYS_ADMIN)).toBe(0n);
  }
}

async function expectPreparationByGroup(rig: Rig) {
  await rig.ok("ansible all -m wait_for_connection");
  const first = recapOf(await rig.ok(PREPARE));
  expect(Object.keys(first)).toEqual([CONTROL, WORKER]);
  const MARKS = ["usr/bin/socat", "etc/sysctl.d/99-zz-freehold.conf", "usr/bin/etcdctl", "var/lib/etcd"];
  const marksOn = (host: string) => MARKS.filter((path) => existsSync(join(rig.changesOn(host), path)));
  expect([CONTROL, WORKER, BASTION, "odd"].map(marksOn)).toEqual([MARKS, MARKS.slice(0, 2), [], []]);
  const forwarding = (host: string) => on(rig, host, "cat /proc/sys/net/ipv4/ip_forward");
  expect([await forwarding(WORKER), await forwarding(BASTION)]).toEqual(["1\n", "0\n"]);

  const second = recapOf(await rig.ok(PREPARE));
  for (const host of [CONTROL, WORKER]) {
    expect(first[host].changed, host).toBeGreaterThan(0);
    expect(second[host], host).toMatchObject({ changed: 0, unreachable: 0 });
  }
}

function expectNoKeyOnTheBastion(rig: Rig) {
  const folder = rig.changesOn(BASTION);
  const keys = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (name) => lstatSync(join(folder, name)).isFile() && readFileSync(join(folder, name)).includes("PRIVATE KEY"),
  );
  expect(keys).toEqual(["etc/ssh/ssh_host_ed25519_key"]);
}

async function expectOddTextToStayLiteral(rig: Rig) {
  await rig.ok(`ansible odd -m copy -a '{"content": "{{ freehold_name }}", "dest": "/home/debian/name"}'`);
  expect(readFileSync(join(rig.changesOn("odd"), "home/debian/name"), "utf8")).toBe(ODD_NAME);
}

async function expectChangedKeyToBeRefused(rig: Rig, host: string, id: string) {
  await rig.changeHostKey(host);
  const ssh = await rig.sh(`freehold ssh ${WORKER} true`);
  expect(ssh).toEqual({ status: 255, output: expect.stringContaining(`Host key for ${id} has changed`) });
  // Ansible does not always pass on ssh's reason. The last step shows that it was the key.
  const play = await rig.sh(`${PREPARE} --limit ${WORKER}`);
  expect(recapOf(play.output)).toEqual({ [WORKER]: { ok: 0, changed: 0, unreachable: 1 } });
  expect(play.status).toBe(4);
  // Kubespray's ansible.cfg has this option.
  const forgetful = await rig.sh(`ANSIBLE_SSH_ARGS='-o UserKnownHostsFile=/dev/null' ansible ${WORKER} -m ping`);
  expect(forgetful).toEqual({ status: 4, output: expect.stringContaining(`${WORKER} | UNREACHABLE`) });

  await rig.ok(`ssh-keygen -f .freehold/known_hosts -R ${id}`);
  await rig.ok(`ansible ${WORKER} -m ping`);
}

test("the cluster example is prepared through its bastion", { timeout: 900_000 }, async ({ skip, onTestFinished }) => {
  if (lacking.length > 0) {
    // The default reporter shows no reason for a skip.
    console.warn(`Skipped the cluster test, for want of ${lacking.join(" and ")}.`);
    skip();
  }
  const before = thisMachine();
  onTestFinished(() => expect(thisMachine()).toEqual(before));

  const rig = await controller();
  const servers = await applyAndBoot(rig);
  await expectOnlyTheJumpToWork(rig, servers);
  await expectNoPowerOverTheKernel(rig);
  await expectPreparationByGroup(rig);
  await expectOddTextToStayLiteral(rig);
  expectNoKeyOnTheBastion(rig);
  for (const host of [WORKER, BASTION]) await expectChangedKeyToBeRefused(rig, host, servers[host].id);
});
