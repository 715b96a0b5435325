import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { listJson, staticYaml } from "../../src/inventory/index.ts";
import { CLUSTER, floatingIp, inventoryIn, inventoryOf, resource, server, stateOf } from "./states.ts";

const tagged = (all_metadata: object) => server(1, "a", { all_metadata });
const fip = floatingIp("203.0.113.9", "p");
const address = { floating_ip: "203.0.113.9" };

test.each([
  ["its second port", [floatingIp("203.0.113.9", "second")]],
  ["a port's device", [fip, resource("openstack_networking_port.p", { id: "p", device_id: "id-1" })]],
  ["a port that was looked up", [fip, resource("data.openstack_networking_port_v2.p", { id: "p", device_id: "id-1" })]],
  ["an attachment", [fip, resource("openstack_compute_interface_attach_v2.p", { port_id: "p", instance_id: "id-1" })]],
  ["an association", [resource("openstack_networking_floatingip_associate.it", { ...address, port_id: "second" })]],
  [
    "a retired association",
    [resource("openstack_compute_floatingip_associate_v2.it", { ...address, instance_id: "id-1" })],
  ],
  [
    "a retired address",
    [resource("openstack_compute_floatingip_v2.it", { address: "203.0.113.9", instance_id: "id-1" })],
  ],
])("a floating IP reaches a server through %s", (_, resources) => {
  const network = [{ fixed_ip_v4: "10.0.0.1", port: "" }, { port: "second" }];
  const { hosts } = inventoryOf(server(1, "a", { network }), server(2, "b"), ...resources);
  expect(hosts.a).toMatchObject({ address: "203.0.113.9", privateIp: "10.0.0.1" });
  expect(hosts.b.publicIp).toBeUndefined();
});

test("an association outranks what the address last knew", () => {
  const moved = resource("openstack_networking_floatingip_associate_v2.it", { ...address, port_id: "port-2" });
  const { hosts } = inventoryOf(server(1, "a"), server(2, "b"), moved, floatingIp("203.0.113.9", "port-1"));
  expect([hosts.a.address, hosts.b.address]).toEqual(["10.0.0.1", "203.0.113.9"]);
});

test.each([
  [{ network: [{ fixed_ip_v6: "[fd00::1]" }], access_ip_v6: "[fd00::1]" }, "fd00::1", undefined],
  [
    { network: [{ fixed_ip_v4: "10.0.0.1" }, { fixed_ip_v4: "10.1.0.1" }], access_ip_v4: "10.1.0.1" },
    "10.1.0.1",
    undefined,
  ],
  [{ access_ip_v4: "203.0.113.9" }, "10.0.0.1", "203.0.113.9"],
  [{ network: [{ fixed_ip_v4: "11.0.0.1" }] }, "11.0.0.1", "11.0.0.1"],
])("%j has the addresses %s and %s", (attributes, privateIp, publicIp) => {
  expect(inventoryOf(server(1, "a", attributes)).hosts.a).toMatchObject({ privateIp, publicIp });
});

test("groups come from the resource's name, metadata and tags", () => {
  const all_metadata = { groups: " web, eu-west,,all,a b,_meta", kubespray_groups: "etcd,eu_west" };
  const { hosts, notes } = inventoryOf(server(1, "a", { all_metadata, all_tags: ["groups=edge", "plain"] }));
  expect(hosts.a.groups).toEqual(["node", "web", "eu_west", "etcd", "edge"]);
  expect(notes.join("\n")).toMatch(/"all".*\n.*"a b".*\n.*"_meta".*\n.*"eu-west" and "eu_west" are both eu_west/);
});

test.each([
  [server(1, "a", { network: [] }), "state has no address for it"],
  [server(1, "a", { id: null }), "it has no id"],
  [server(1, "a", { id: "*" }), 'its id "*" is not'],
  [server(1, "a", { id: "ID-9" }), "it is the same server as"],
  [server(1, "a", { all_metadata: { ssh_user: "x" }, all_tags: ["ssh_user=y"] }), "it has more than one ssh_user"],
  [resource("openstack_compute_instance.node", { name: "a" }, { deposed: "00000001" }), "it has been replaced"],
  ...["-v", "a b", "a\nPort 1", "%h"].map((ssh_user) => [tagged({ ssh_user }), "is not a plain user name"]),
  ...["10.0.0.1 -v", "example.com", "fd00::1%h", "127.0.0.1", "::ffff:127.0.0.1", "fe80::1", "0.0.0.0"].map((ip) => [
    server(1, "a", { network: [{ fixed_ip_v4: ip }] }),
    "is not an IP address that ssh can use",
  ]),
])("a skipped server has its reason: %#", (skipped, reason) => {
  const { hosts, notes } = inventoryOf(server(9, "kept"), skipped);
  expect(Object.keys(hosts)).toEqual(["kept"]);
  expect(notes).toEqual([expect.stringMatching(/^skipped openstack_compute_instance\S*\.node \("a"\): .*$/)]);
  expect(notes[0]).toContain(reason);
});

test.each(["", "a b", "-v", "localhost", "127.0.0.1", "all", "__ansible_unsafe", "id-2", "node", "\u001b[2J"])(
  "a server called %j is listed by its id",
  (name) => {
    const { hosts, notes } = inventoryOf(server(1, name), server(2, "b"));
    expect(Object.keys(hosts)).toEqual(["id-1", "b"]);
    expect(notes).toEqual([expect.stringMatching(/^[ -~]+ is listed by its id, id-1: [ -~]+$/)]);
  },
);

test("neither namesake keeps the name, and a group's only host may share the group's", () => {
  const { hosts } = inventoryOf(server(1, "web"), server(2, "WEB"), server(3, "db", {}, "db"));
  expect(Object.keys(hosts)).toEqual(["id-1", "id-2", "db"]);
});

test("only hosts without a public address go through the bastion", () => {
  const spare = server(4, "spare", {}, "bastion");
  const { hosts, notes } = inventoryOf(spare, ...CLUSTER, server(3, "web"), floatingIp("203.0.113.3", "port-3"));
  expect(
    Object.values(hosts)
      .map(({ name, via }) => `${name}<${via?.name ?? ""}`)
      .join(),
  ).toBe("spare<gate,gate<,db<gate,web<");
  expect(notes).toEqual(["the group bastion has 2 hosts. Using gate."]);
  expect(inventoryOf(server(2, "db")).hosts.db.via).toBeUndefined();
});

test("private hosts are not tried directly when their bastion was skipped", () => {
  const { hosts, notes } = inventoryOf(server(1, "gate", { network: [] }, "bastion"), server(2, "db"));
  expect(hosts).toEqual({});
  expect(notes[1]).toContain("the bastion was skipped");
});

test("a Nutanix VM is found in the older spelling, with what its guest uses and its NIC's floating IP", () => {
  const learned_ip_addresses = [{ value: "169.254.1.1" }, { value: "10.0.0.7" }];
  const nics = [{ ext_id: "nic", network_info: [{ ipv4_info: [{ learned_ip_addresses }] }] }];
  const { hosts, notes } = inventoryOf(
    resource("nutanix_virtual_machine_v2.it", { id: "vm", name: "a", nics, categories: [{ ext_id: "c" }] }),
    resource("nutanix_floating_ip_v2.it", {
      association: [{ vm_nic_association: [{ vm_nic_reference: "nic" }] }],
      floating_ip: [{ ipv4: [{ value: "203.0.113.7" }] }],
    }),
  );
  expect(hosts.a).toMatchObject({ privateIp: "10.0.0.7", publicIp: "203.0.113.7" });
  expect(notes).toEqual([expect.stringContaining('category "c" is not in state')]);
});

test("Oxide's source NAT address is no way in", () => {
  const { hosts, notes } = inventoryOf(
    resource("oxide_instance.it", {
      id: "vm",
      name: "a",
      external_ips: { ephemeral: [{}] },
      attached_network_interfaces: {
        back: { primary: false, ip_stack: { v4: { ip: "10.1.0.5" } } },
        front: { primary: true, ip_stack: { v4: { ip: "10.0.0.5" } } },
      },
    }),
    resource("data.oxide_instance_external_ips.it", {
      instance_id: "vm",
      external_ips: [{ kind: "snat", ip: "203.0.113.5" }],
    }),
  );
  expect(hosts.a.address).toBe("10.0.0.5");
  expect(notes).toEqual([expect.stringContaining("external address of oxide_instance.it is not in state")]);
});

test.each([
  [" \n", "is empty"],
  ['{"version": 4, "password": "secret', "is truncated or damaged: it is not valid JSON"],
  ["secret", "is not JSON"],
  ["[]", "is not in the engines' state format"],
  ['{"version": 5}', "is too new: its format is version 5, and Freehold reads version 4"],
  ['{"version": 3}', "is too old: its format is version 3, and Freehold reads version 4"],
  ['{"encrypted_data": "secret"}', "is encrypted. Leave out --state, so that the engine decrypts it"],
  ['{"format_version": "1.0"}', 'is the output of "show -json". Give that of "state pull"'],
  ['{"version": 4, "resources": [null]}', 'is damaged: "resources" is not a list of objects'],
])("the state %j is refused", (text, words) => {
  expect(() => inventoryIn(text)).toThrow(new Error(`The state ${words}.`));
});

test("attributes of any shape give a host or a reason", () => {
  const keys = ["id", "name", "network", "all_metadata", "all_tags", "nics", "nic_list", "categories", "external_ips"];
  const attributes = fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 3 }));
  const types = [
    "openstack_compute_instance",
    "nutanix_virtual_machine",
    "nutanix_virtual_machine_v2",
    "oxide_instance",
  ];
  const property = fc.property(fc.constantFrom(...types, "azurerm_virtual_machine"), attributes, (type, values) => {
    const { hosts, notes } = inventoryIn(stateOf(resource(`${type}.it`, values)));
    expect(Object.keys(hosts).length + notes.filter((note) => note.startsWith("skipped")).length).toBe(1);
  });
  fc.assert(property, { seed: 6 });
});

test("both formats give any name back as it was", () => {
  const customTags = [{ tag: "!unsafe", resolve: (text) => text }];
  const property = fc.property(fc.string({ unit: "binary" }), (name) => {
    const hosts = Object.values(inventoryOf(server(1, name)).hosts);
    const { hostvars } = JSON.parse(listJson(hosts, "/config"), (_, value) => value.__ansible_unsafe ?? value)._meta;
    expect(hostvars[hosts[0].name].freehold_name).toBe(name);
    expect(parse(staticYaml(hosts, "/config"), { customTags }).all.hosts).toEqual(hostvars);
  });
  fc.assert(property, { seed: 6 });
});
