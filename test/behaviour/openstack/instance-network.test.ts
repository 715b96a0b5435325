import { describe, expect, test } from "vitest";
import { onLab, uniqueName } from "../../support/target.ts";
import { edit, INSTANCE, NOTHING, planEdit, useBench } from "./compute-bench.ts";

const bench = useBench();
const { target } = bench;
const onSimulator = test.runIf(!onLab);

const portIdsOf = async (server) => (await bench.portsOf(server)).map(({ id }) => id).sort();
const idsOf = (...objects) => objects.map(({ id }) => id).sort();

/** Attaches an interface as another resource would. */
async function attach(server, network_id: string) {
  const attachment = bench.resource("openstack_compute_interface_attach_v2");
  return (await attachment.apply({ instance_id: server.state.id, network_id })).port_id;
}

describe("addresses", () => {
  test("access addresses are filled and stable, fixed_ip_v6 is sent, and addresses are listed by network name", async () => {
    const dual = await bench.network("10.2.0.0/24", "fd00:2::/64");
    const blocks = [
      { uuid: bench.home.id },
      { name: dual.name, fixed_ip_v4: "10.2.0.20", fixed_ip_v6: "FD00:2::0020" },
    ];
    const server = await bench.boot({ network: blocks });
    const [first, second] = server.state.network;
    const port = await target.api.get(`network/ports/${second.port}`);
    expect(port.fixed_ips.map((ip) => ip.ip_address).sort()).toEqual(["10.2.0.20", "fd00:2::20"]);
    expect(server.state).toMatchObject({
      access_ip_v4: first.fixed_ip_v4,
      access_ip_v6: "fd00:2::20",
      addresses: { [bench.home.name]: [first.fixed_ip_v4], [dual.name]: ["10.2.0.20", "fd00:2::20"] },
    });
    expect(await server.plan()).toMatchObject(NOTHING);

    const network = [blocks[0], { ...blocks[1], access_network: true }];
    expect((await planEdit(server, { network })).planned.access_ip_v4).toBe("10.2.0.20");
    expect((await edit(server, { network })).access_ip_v4).toBe("10.2.0.20");

    await target.api.put(`compute/servers/${server.state.id}`, { server: { accessIPv4: "192.0.2.1" } });
    expect((await server.refresh()).access_ip_v4).toBe("192.0.2.1");
  });

  onSimulator("fixed_ip_v6 alone is sent at boot and when attaching", async () => {
    const { id } = await bench.network("fd00:3::/64");
    const server = await bench.boot({ network: [{ uuid: id, fixed_ip_v6: "fd00:3::30" }] });
    await edit(server, { network: [...server.config.network, { uuid: id, fixed_ip_v6: "fd00:3::31" }] });
    const addresses = (await bench.portsOf(server)).flatMap((port) => port.fixed_ips.map((ip) => ip.ip_address));
    expect(addresses.sort()).toEqual(["fd00:3::30", "fd00:3::31"]);
  });

  test("a renamed network changes nothing, a new address keeps the port, and a removed port is made again", async () => {
    const network = await bench.network("10.2.0.0/24");
    const server = await bench.boot({ network: [{ name: network.name }] });
    const { id } = server.state;
    const [{ port, mac }] = server.state.network;
    expect(await portIdsOf(server)).toEqual([port]);
    await target.api.put(`network/networks/${network.id}`, { network: { name: uniqueName() } });
    expect(await server.plan()).toMatchObject(NOTHING);

    expect(await edit(server, { network: [{ uuid: network.id, fixed_ip_v4: "10.2.0.250" }] })).toMatchObject({
      access_ip_v4: "10.2.0.250",
      network: [{ port, mac }],
    });
    await target.api.remove(`network/ports/${port}`);
    expect(await server.apply()).toMatchObject({ id, access_ip_v4: "10.2.0.250" });
    expect(await server.plan()).toMatchObject(NOTHING);
  });
});

describe("interfaces", () => {
  test("edits never touch a port that another resource attached, and omitting every block detaches nothing", async () => {
    const [given, group] = [await bench.port(), await bench.group()];
    const server = await bench.boot();
    const [{ port: made }] = server.state.network;
    const theirs = await attach(server, bench.home.id);
    const theirGroups = await bench.groupsOn(theirs);
    expect(await server.plan()).toMatchObject(NOTHING);
    expect(await planEdit(server, { network: [] })).toMatchObject(NOTHING);

    await edit(server, { security_groups: [group.name] });
    expect(await bench.groupsOn(made)).toEqual([group.id]);
    expect(await bench.groupsOn(theirs)).toEqual(theirGroups);

    await edit(server, { network: [{ port: given.id }], security_groups: null });
    expect(await portIdsOf(server)).toEqual([given.id, theirs].sort());
    expect(await target.api.exists(`network/ports/${made}`)).toBe(false);
    expect(await server.plan()).toMatchObject(NOTHING);
  });

  onSimulator("a new block gets a new port, though another resource has one on that network", async () => {
    const server = await bench.boot();
    const theirs = await attach(server, bench.home.id);
    const { network } = await edit(server, { network: [{ uuid: bench.home.id }, { uuid: bench.home.id }] });
    expect(await portIdsOf(server)).toEqual([theirs, ...network.map(({ port }) => port)].sort());
  });

  onSimulator("a given port survives its block and its server", async () => {
    const [first, second] = [await bench.port(), await bench.port()];
    const server = await bench.boot({ network: [{ port: first.id }] });
    await edit(server, { network: [{ port: second.id }] });
    expect(await portIdsOf(server)).toEqual([second.id]);
    await server.destroy();
    for (const { id } of [first, second]) expect((await target.api.get(`network/ports/${id}`)).device_id).toBe("");
  });

  onSimulator("reordering blocks sends nothing", async () => {
    const other = await bench.network("10.2.0.0/24");
    const server = await bench.boot({ network: [{ uuid: bench.home.id }, { uuid: other.id }] });
    const { network } = server.state;
    expect(await bench.writesOf(() => edit(server, { network: server.config.network.toReversed() }))).toEqual([]);
    expect(server.state).toMatchObject({ network: network.toReversed(), access_ip_v4: network[1].fixed_ip_v4 });
  });

  onSimulator("after an import, a port that no block describes stays attached", async () => {
    const other = await bench.network("10.2.0.0/24");
    const server = await bench.boot();
    const theirs = await attach(server, other.id);
    const copy = bench.provider.resource(INSTANCE);
    await copy.import(server.state.id);
    expect((await copy.plan(server.config)).warnings).toEqual([expect.stringContaining(`port ${theirs}`)]);
    expect(await bench.writesOf(() => copy.apply(server.config))).toEqual([]);
    expect(await copy.plan()).toMatchObject(NOTHING);
  });

  onSimulator("a block may repeat its port's address, as generated configuration does, but not change it", async () => {
    const port = await bench.port();
    const server = await bench.boot({ network: [{ port: port.id }] });
    const block = { port: port.id, uuid: bench.home.id, fixed_ip_v4: port.fixed_ips[0].ip_address };
    expect(await planEdit(server, { network: [block] })).toMatchObject(NOTHING);
    await expect(planEdit(server, { network: [{ ...block, fixed_ip_v4: "10.1.0.251" }] })).rejects.toThrow(
      /set them on the port/,
    );
  });

  onSimulator.each([null, "auto"])(
    "with no block and network_mode %s, Nova's choice is shown",
    async (network_mode) => {
      const server = await bench.boot({ network: [], network_mode });
      const [port] = await bench.portsOf(server);
      expect(server.state.network).toMatchObject([{ uuid: bench.home.id, name: bench.home.name, port: port.id }]);
      expect(await server.plan()).toMatchObject(NOTHING);
    },
  );

  test("network_mode none boots without interfaces, and gives way to a block in place", async () => {
    const server = await bench.boot({ network: [], network_mode: "none" });
    expect(await portIdsOf(server)).toEqual([]);
    expect((await planEdit(server, { network_mode: "auto" })).replacedBy).toEqual(["network_mode"]);
    const { id } = server.state;
    expect(await edit(server, { network: [{ uuid: bench.home.id }], network_mode: null })).toMatchObject({ id });
    expect(await portIdsOf(server)).toEqual([server.state.network[0].port]);
  });
});

describe("security groups", () => {
  test("groups given by id converge, and an empty list means none", async () => {
    const group = await bench.group();
    const server = await bench.boot({ security_groups: [group.id] });
    const [{ port }] = server.state.network;
    expect(await bench.groupsOn(port)).toEqual([group.id]);
    expect(await server.plan()).toMatchObject(NOTHING);
    expect(await planEdit(server, { security_groups: [group.name] })).toMatchObject(NOTHING);
    expect(await planEdit(server, { security_groups: null })).toMatchObject(NOTHING);
    await edit(server, { security_groups: [] });
    expect(await bench.groupsOn(port)).toEqual([]);
    expect(await server.plan()).toMatchObject(NOTHING);
  });

  onSimulator("a change is one write of the difference, so no group is ever missing", async () => {
    const [stays, leaves, joins] = [await bench.group(), await bench.group(), await bench.group()];
    const server = await bench.boot({ security_groups: [stays.name, leaves.name] });
    expect(await bench.writesOf(() => edit(server, { security_groups: [stays.name, joins.name] }))).toEqual([
      { line: "PUT ports/ID", body: { port: { security_groups: [stays.id, joins.id] } } },
    ]);
  });

  onSimulator("an empty list at boot leaves no default group, and a given port its own groups", async () => {
    const group = await bench.group();
    const port = await bench.port({ security_groups: [group.id] });
    const made = await bench.boot({ security_groups: [] });
    const given = await bench.boot({ security_groups: [], network: [{ port: port.id }] });
    expect(await bench.groupsOn(made.state.network[0].port)).toEqual([]);
    expect(await bench.groupsOn(port.id)).toEqual([group.id]);
    for (const server of [made, given]) expect(await server.plan()).toMatchObject(NOTHING);
  });

  onSimulator("groups join those of a given port when the server has no other", async () => {
    const [own, added] = [await bench.group(), await bench.group()];
    const port = await bench.port({ security_groups: [own.id] });
    const server = await bench.boot({ security_groups: [added.name], network: [{ port: port.id }] });
    expect(await bench.groupsOn(port.id)).toEqual(idsOf(own, added));
    expect(await server.plan()).toMatchObject(NOTHING);
  });

  onSimulator("a group that was swapped elsewhere is shown and put back", async () => {
    const [ours, stray] = [await bench.group(), await bench.group()];
    const server = await bench.boot({ security_groups: [ours.name] });
    const [{ port }] = server.state.network;
    await target.api.put(`network/ports/${port}`, { port: { security_groups: [stray.id] } });
    expect((await server.refresh()).security_groups).toEqual([stray.name]);
    await server.apply();
    expect(await bench.groupsOn(port)).toEqual([ours.id]);
  });

  onSimulator("a group that is missing from one of two ports is warned of", async () => {
    const group = await bench.group();
    const network = [{ uuid: bench.home.id }, { uuid: bench.home.id }];
    const server = await bench.boot({ security_groups: [group.name], network });
    await target.api.put(`network/ports/${server.state.network[1].port}`, { port: { security_groups: [] } });
    expect((await server.plan()).warnings).toEqual([expect.stringContaining(`ports have ${group.id}`)]);
  });

  onSimulator("a group on another resource's port does not hide that ours has lost it", async () => {
    const server = await bench.boot({ security_groups: ["default"] });
    await attach(server, bench.home.id);
    await target.api.put(`network/ports/${server.state.network[0].port}`, { port: { security_groups: [] } });
    expect((await server.plan()).action).toBe("update");
  });
});
