// The built command with the real Ansible and ssh. Nothing here opens a connection.
import { readFileSync, truncateSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { findProgram } from "../../src/engine/find.ts";
import { engineName, useBuild, World } from "../packaged/world.ts";
import { CLUSTER, server, stateOf } from "./states.ts";

const dist = useBuild();
const SCRIPT = '#!/bin/sh\nexec freehold inventory --state state.json "$@"\n';

function worldWith(resources: object[], files = {}) {
  return new World(dist, { "project/state.json": stateOf(...resources), "project/hosts": SCRIPT, ...files });
}

/** What `ssh -G` printed, by option. */
const optionsIn = (output: string) => Object.fromEntries(output.split("\n").map((line) => line.split(/ (.*)/, 2)));

test("reads a workspace's modules through the engine, and leaves the other's ssh config alone", async () => {
  const inModule = { ...server(7, "db"), module: 'module.a.module.b["x"]' };
  const provider = 'provider["registry.opentofu.org/terraform-provider-openstack/openstack"]';
  const whole = (resources) => stateOf(...resources.map((each) => ({ ...each, provider })));
  const world = worldWith([], {
    "project/terraform.tfstate": whole([server(2, "db")]),
    "project/terraform.tfstate.d/staging/terraform.tfstate": whole([inModule]),
  });
  const first = JSON.parse(await world.ok("freehold inventory"));
  const second = JSON.parse(await world.ok("cd .. && TF_WORKSPACE=staging freehold inventory project --host db"));
  expect(first).toMatchObject({ all: { hosts: ["db"] }, node: { hosts: ["db"] } });
  expect(second.freehold_resource.__ansible_unsafe).toBe(`${inModule.module}.openstack_compute_instance_v2.node`);
  const config = (vars) => readFileSync(vars.ansible_ssh_common_args.__ansible_unsafe.slice(3), "utf8");
  expect(config(first._meta.hostvars.db)).toContain("HostName 10.0.0.2");
  expect(config(second)).toContain("HostName 10.0.0.7");
});

test.each([
  ["freehold inventory", /is empty|no servers/],
  ["freehold inventory nowhere", /nowhere is not a folder/],
  ["freehold inventory --state nothing", /no such file/],
  ["freehold inventory --state huge", /larger than 256 MiB/],
  [`echo '{"version": 4}' | freehold inventory --state /dev/stdin`, /has no servers/],
  ["freehold inventory --state state.json --host web", /no host "web"/],
  ["freehold ssh --state state.json web", /no host "web"/],
  ["head -c 50 state.json > terraform.tfstate; freehold inventory", /engine cannot read the state/],
  [`echo '{"version": 5}' > terraform.tfstate; freehold inventory`, /engine cannot read.*version/],
  [`mkdir 'a"b'; freehold inventory 'a"b' --state state.json`, /An ssh config cannot name/],
])("%s fails with one line", async (command, words) => {
  const world = worldWith(CLUSTER, { "project/huge": "" });
  truncateSync(world.path("project/huge"), 2 ** 28 + 1);
  const { status, output } = await world.sh(command);
  expect(output).toMatch(/^freehold: .*\n$/);
  expect(output).toMatch(words);
  expect(status).toBe(1);
});

test.runIf(engineName === "tofu")("encrypted state is read through the engine, and only there", async () => {
  const encryption = `terraform {
    encryption {
      key_provider "pbkdf2" "it" {
        passphrase = "a passphrase for this test"
        iterations = 200000
      }
      method "aes_gcm" "it" { keys = key_provider.pbkdf2.it }
      state { method = method.aes_gcm.it }
    }
  }`;
  const provider = 'provider["terraform.io/builtin/terraform"]';
  const plain = { version: 4, lineage: "test", serial: 1, resources: [{ ...server(2, "db"), provider }] };
  const world = worldWith([], { "project/main.tf": encryption, "project/plain.json": JSON.stringify(plain) });
  await world.ok("tofu state push plain.json");
  expect(await world.ok("freehold inventory --yaml")).toContain('"10.0.0.2"');
  for (const command of ["freehold inventory --state terraform.tfstate", "rm main.tf; freehold inventory"]) {
    expect(await world.sh(command)).toEqual({
      status: 1,
      output: expect.stringMatching(/^freehold: .*encrypted.*\n$/),
    });
  }
});

test("freehold ssh hands over its arguments and takes ssh's status", async () => {
  const world = worldWith(CLUSTER, { "bin/ssh": "#!/bin/sh\nprintf '[%s]' \"$@\"\nexit 7\n" });
  const { status, output } = await world.sh("freehold ssh --state state.json db -t 'a b' --state");
  expect(output).toMatch(/^\[-F]\[\S+\.conf]\[id-2]\[-t]\[a b]\[--state]$/);
  expect(status).toBe(7);
});

test("ssh reads both hops from the config, whatever the folder's name and the user's own settings", async ({
  skip,
}) => {
  if (!findProgram("ssh", { PATH: "/usr/bin:/bin" })) skip("there is no ssh");
  const own = "ForwardAgent yes\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null\nIdentityFile /keys/mine\n";
  const folder = "it's 100%h";
  const world = worldWith(CLUSTER, { "home/.ssh/config": own, [`project/${folder}/.keep`]: "" });
  const node = optionsIn(await world.ok(`cd "${folder}" && freehold ssh --state ../state.json db -G -T`));
  const hop = node.proxycommand.replace(/%(.)/g, (_, token) => ({ "%": "%", h: node.hostname, p: node.port })[token]);
  const bastion = optionsIn(await world.ok(hop.replace(/^ssh/, "ssh -G")));

  const both = {
    forwardagent: "no",
    stricthostkeychecking: "accept-new",
    userknownhostsfile: world.path(`project/${folder}/.freehold/known_hosts`),
    globalknownhostsfile: `${world.path(`project/${folder}/.freehold/known_hosts`)} /etc/ssh/ssh_known_hosts`,
    identityfile: "/keys/mine",
  };
  expect(node).toMatchObject({ ...both, hostname: "10.0.0.2", user: "debian", hostkeyalias: "id-2" });
  expect(bastion).toMatchObject({ ...both, hostname: "203.0.113.1", user: "jump", hostkeyalias: "id-1" });
  expect(bastion.proxycommand).toBeUndefined();
});

describe("with the real Ansible", () => {
  function ansibleWorld(skip, resources: object[], files = {}) {
    if (!process.env.FREEHOLD_ANSIBLE) skip("FREEHOLD_ANSIBLE is not set");
    const world = worldWith(resources, files);
    Object.assign(world.env, { PATH: `${world.env.PATH}:${process.env.FREEHOLD_ANSIBLE}`, LC_ALL: "C.UTF-8" });
    return world;
  }
  const saved = (world: World, name: string) => readFileSync(world.path(`project/${name}`), "utf8");

  const NAMES = ["{{ 6*7 }}", "web[1:2]", "db:2222", "{% if 1 %}x{% endif %} \u0085é😀", "localhost", "1_0"];
  const all_metadata = {
    groups: "{{ 6*7 }},on,a[1:2],localhost",
    ansible_port: "2222",
    ansible_connection: "local",
    token: "secret",
  };
  const HOSTILE = [
    ...NAMES.map((name, n) => server(n + 1, name, { all_metadata, admin_pass: "secret", user_data: "secret" })),
    { ...server(7, "keyed"), module: 'module.m["{{ 6*7 }}"]' },
    server(8, "spaced", { all_metadata: { ssh_user: "a -o Port=1" } }),
    server(9, "wordy", { network: [{ fixed_ip_v4: "10.0.0.9 -o Port=1" }] }),
  ];
  const PLAY = `
- hosts: localhost
  gather_facts: false
  tasks:
    - copy:
        dest: seen.json
        content: "{{ {'groups': groups, 'vars': groups.node | map('extract', hostvars) | map('dict2items') | map('selectattr', 'key', 'match', 'freehold_|ansible_(port|connection)') | map('items2dict') | list, 'control': hostvars.control.plain | string } | to_json }}"
`;

  test.for([
    ["a script", "hosts"],
    ["static YAML", "hosts.yml"],
  ])("cloud text stays text in %s", async ([, inventory], { skip }) => {
    const control = 'all: { hosts: { control: { plain: "{{ 6*7 }}" } } }';
    const world = ansibleWorld(skip, HOSTILE, { "project/play.yml": PLAY, "project/control.yml": control });
    const notes = await world.ok("./hosts --yaml > hosts.yml && ./hosts > hosts.json");
    expect(notes).toMatch(/skipped .*"spaced".*\n.*skipped .*"wordy"/);
    expect(notes + saved(world, "hosts.yml") + saved(world, "hosts.json")).not.toMatch(/secret|ansible_port/);

    await world.ok(`ansible-playbook -i ${inventory} -i control.yml play.yml`);
    const seen = JSON.parse(saved(world, "seen.json"));
    const odd = ["id-1", "id-2", "id-3", "id-4", "id-5", "1_0"];
    expect(seen.control, "unmarked text is evaluated").toBe("42");
    expect(Object.keys(seen.groups).sort()).toEqual(["all", "node", "on", "ungrouped"]);
    expect(seen.groups).toMatchObject({ node: [...odd, "keyed"], on: odd, ungrouped: ["control"] });
    expect(seen.vars.map((vars) => vars.freehold_name)).toEqual([...NAMES, "keyed"]);
    expect(seen.vars[6].freehold_resource).toContain("{{ 6*7 }}");
    expect(seen.vars.flatMap(Object.keys).filter((name) => name.startsWith("ansible_"))).toEqual([]);
  });

  test("a failing script fails the run only with the variable that the manual gives", async ({ skip }) => {
    const world = ansibleWorld(skip, []);
    const command = "ansible -i hosts all --list-hosts";
    expect((await world.sh(command)).status).toBe(0);
    const strict = await world.sh(`ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=true ${command}`);
    expect(strict.output.replace(/\s+/g, " ")).toContain("The state has no servers");
    expect(strict.status).not.toBe(0);
  });

  test("its ssh goes through the bastion and checks the key, even with host_key_checking off", async ({ skip }) => {
    if (!findProgram("ssh", { PATH: "/usr/bin:/bin" })) skip("there is no ssh");
    const world = ansibleWorld(skip, CLUSTER, {
      "project/dry-ssh": '#!/bin/sh\nexec ssh -G "$@" > "$HOME/../project/options"\n',
    });
    Object.assign(world.env, {
      ANSIBLE_SSH_EXECUTABLE: world.path("project/dry-ssh"),
      ANSIBLE_HOST_KEY_CHECKING: "false",
    });
    await world.ok("ansible -i hosts db -m raw -a true");
    expect(optionsIn(saved(world, "options"))).toMatchObject({
      hostname: "10.0.0.2",
      user: "debian",
      hostkeyalias: "id-2",
      stricthostkeychecking: "accept-new",
      forwardagent: "no",
      proxycommand: expect.stringMatching(/^ssh -F \S+ -W '\[%h]:%p' id-1$/),
    });
  });
});
