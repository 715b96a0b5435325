import { randomInt } from "node:crypto";
import { describe, expect, test } from "vitest";
import { neutronRefusal, useCloud } from "../../support/fine-points.ts";
import { hasParts, onLab } from "../../support/target.ts";

const { target, admin, blank, make, intercept, rewrite, writesOf } = useCloud();
const [PEER, SPEAKER, VPN] = ["networking_bgp_peer_v2", "networking_bgp_speaker_v2", "bgpvpn_v2"];
const [NETWORK_LINK, ROUTER_LINK, PORT_LINK] = ["network", "router", "port"].map((it) => `bgpvpn_${it}_associate_v2`);
const REMOTE = { peer_ip: "192.0.2.1", remote_as: 65001 };
const LOCAL = { local_as: 65000 };
const LINK = { bgpvpn_id: "a", port_id: "a" };
const MIRROR = { port_id: "a", mirror_type: "gre", remote_ip: "192.0.2.1" };

const idOf = async (type: string, config = {}) => (await make(type, config)).state.id;
const portId = async () => idOf("networking_port_v2", { network_id: await idOf("networking_network_v2") });
const peersOf = async ({ state }) => (await target.admin.get(`network/bgp-speakers/${state.id}`)).peers;

test.each([
  [PEER, { ...REMOTE, auth_type: "md5" }, "md5 needs password or password_wo"],
  [PEER, { ...REMOTE, password: "secret" }, 'only with auth_type = "md5"'],
  [PEER, { ...REMOTE, auth_type: "md5", password: "a", password_wo: "b" }, /password.*password_wo/],
  [SPEAKER, { local_as: 2 ** 32 }, "local_as must be from 1 to 4294967295"],
  [VPN, { route_targets: ["64512"] }, 'must have the form "64512:1"'],
  [PORT_LINK, { ...LINK, routes: [{ type: "prefix" }] }, "needs prefix"],
  [PORT_LINK, { ...LINK, routes: [{ type: "bgpvpn", bgpvpn_id: "a", prefix: "10.0.0.0/8" }] }, "takes no prefix"],
  ["taas_tap_mirror_v2", MIRROR, "A directions block"],
  ["taas_tap_mirror_v2", { ...MIRROR, directions: [{}] }, "A directions block"],
])("%s with %j is refused in the plan", async (type, config, message) => {
  await expect((await blank(type)).plan(config)).rejects.toThrow(message);
});

describe.runIf(hasParts(["bgp"]))("a BGP speaker", () => {
  test("swaps a peer for another at the same address", async () => {
    const [old, next] = [await admin.make(PEER, REMOTE), await admin.make(PEER, REMOTE)];
    const speaker = await admin.make(SPEAKER, { ...LOCAL, peers: [old.state.id] });
    await speaker.apply({ ...LOCAL, peers: [next.state.id] });
    expect(await peersOf(speaker)).toEqual([next.state.id]);
  });

  test("stays in state, with what was bound, if a peer is refused", async () => {
    const peers = [(await admin.make(PEER, REMOTE)).state.id, (await admin.make(PEER, REMOTE)).state.id];
    const speaker = await admin.resource(SPEAKER);
    await expect(speaker.apply({ ...LOCAL, peers })).rejects.toThrow("DuplicateBgpPeerIpException");
    expect((await speaker.refresh()).peers).toHaveLength(1);
  });

  test("fails if Neutron gives it another owner than it asked for", async () => {
    const speaker = await admin.resource(SPEAKER);
    await expect(speaker.apply({ ...LOCAL, tenant_id: target.api.projectId })).rejects.toThrow("ignored tenant_id");
    expect(speaker.state.id).toBeTruthy();
  });

  test("shows the route to a floating IP", async () => {
    const { id: outside } = (await admin.make("networking_network_v2", { external: true })).state;
    await admin.make("networking_subnet_v2", { network_id: outside, cidr: "203.0.113.0/24" });
    const router = await make("networking_router_v2", { external_network_id: outside });
    const network_id = await idOf("networking_network_v2");
    const subnet_id = await idOf("networking_subnet_v2", { network_id, cidr: "10.0.0.0/24" });
    await make("networking_router_interface_v2", { router_id: router.state.id, subnet_id });
    const port_id = await idOf("networking_port_v2", { network_id });
    const { address } = (await make("networking_floatingip_v2", { pool: outside, port_id })).state;
    const speaker = await admin.make(SPEAKER, { ...LOCAL, networks: [outside] });
    const next_hop = router.state.external_fixed_ip[0].ip_address;
    expect(speaker.state.advertised_routes).toEqual([{ destination: `${address}/32`, next_hop }]);
    await speaker.apply({ ...speaker.config, advertise_floating_ip_host_routes: false });
    expect(speaker.state.advertised_routes).toEqual([]);
  });
});

describe.runIf(hasParts(["bgp"]))("a BGP peer", () => {
  test("is not deleted from under a speaker that the plan did not show", async () => {
    const peer = await admin.make(PEER, REMOTE);
    const speaker = await admin.make(SPEAKER, { ...LOCAL, peers: [peer.state.id] });
    await expect(peer.destroy()).rejects.toThrow(`in use by BGP speaker ${speaker.state.id}`);
    expect(await peersOf(speaker)).toEqual([peer.state.id]);
  });

  test.runIf(!onLab)("leaves its speaker before it is deleted, so that the agent is told", async () => {
    const peer = await admin.make(PEER, REMOTE);
    await admin.make(SPEAKER, { ...LOCAL, peers: [peer.state.id] });
    await peer.refresh();
    expect((await writesOf(() => peer.destroy())).join()).toMatch(/^PUT \S+remove_bgp_peer,DELETE/);
  });

  test.runIf(!onLab)("sends a password when it changes, and a write-only one when its version does", async () => {
    const sent: unknown[] = [];
    rewrite(/^(POST|PUT) .*bgp-peers/, { request: ({ bgp_peer }) => sent.push(bgp_peer.password) });
    const signed = { ...REMOTE, auth_type: "md5" };
    const peer = await admin.make(PEER, { ...signed, password_wo: "one" });
    await peer.apply({ ...signed, password_wo: "two", name: "renamed" });
    await peer.apply({ ...signed, password_wo: "two", password_wo_version: 2 });
    await peer.apply({ ...signed, password: "three" });
    await peer.apply({ ...signed, password_wo: "four" });
    expect(sent).toEqual(["one", undefined, "two", "three", "four"]);
  });

  test("keeps a write-only password out of state, also where a plain one was", async () => {
    const signed = { ...REMOTE, auth_type: "md5" };
    const peer = await admin.make(PEER, { ...signed, password: "secret 1" });
    await peer.apply({ ...signed, password_wo: "secret 2", password_wo_version: 1 });
    expect(JSON.stringify(await peer.refresh())).not.toContain("secret");
    expect((await peer.plan()).action).toBe("none");
  });

  test.runIf(!onLab).each(["password", "password_wo"])("hides a %s that the cloud quotes", async (argument) => {
    intercept(/^POST .*bgp-peers/, () => neutronRefusal(400, "HTTPBadRequest", "'correct horse' is too weak"));
    const config = { ...REMOTE, auth_type: "md5", [argument]: "correct horse" };
    await expect(admin.make(PEER, config)).rejects.toThrow("'***' is too weak");
  });
});

describe.runIf(hasParts(["bgpvpn"]))("a BGP VPN", () => {
  const makeVpn = () => admin.make(VPN, { project_id: target.api.projectId, route_targets: ["64512:1"] });

  test("is not deleted with an association that the plan did not show", async () => {
    const vpn = await makeVpn();
    const network_id = await idOf("networking_network_v2");
    const link = await make(NETWORK_LINK, { bgpvpn_id: vpn.state.id, network_id });
    await expect(vpn.destroy()).rejects.toThrow(`in use by network ${network_id}`);
    await vpn.refresh();
    await vpn.destroy();
    expect(await link.refresh()).toBeNull();
  });

  test("is read and renamed by its project, from which its targets are hidden", async () => {
    const vpn = await blank(VPN);
    await vpn.import((await makeVpn()).state.id);
    expect(await vpn.apply({ name: "renamed" })).toMatchObject({ name: "renamed", type: "l3" });
    expect((await target.admin.get(`network/bgpvpn/bgpvpns/${vpn.state.id}`)).route_targets).toEqual(["64512:1"]);
  });

  test("does not take over an association that exists, and gives its import id", async () => {
    const config = { bgpvpn_id: (await makeVpn()).state.id, network_id: await idOf("networking_network_v2") };
    const id = await idOf(NETWORK_LINK, config);
    const second = await blank(NETWORK_LINK);
    await expect(second.apply(config)).rejects.toThrow(`tofu import ADDRESS ${id}`);
    await expect(second.import(id.split("/")[1])).rejects.toThrow("<bgpvpn_id>/<association id>");
    // Neutron does not show a member the owner.
    await second.import(id);
    expect((await second.plan({ ...config, project_id: target.api.projectId })).action).toBe("none");
  });

  test("takes a router without its static routes from the start", async () => {
    const ids = { bgpvpn_id: (await makeVpn()).state.id, router_id: await idOf("networking_router_v2") };
    const link = await make(ROUTER_LINK, { ...ids, advertise_extra_routes: false });
    expect((await link.refresh()).advertise_extra_routes).toBe(false);
  });

  test("keeps a port's inherited routes as they are through another change", async () => {
    const route = { type: "prefix", prefix: "10.1.0.0/24" };
    const config = { bgpvpn_id: (await makeVpn()).state.id, port_id: await portId(), routes: [route] };
    const link = await make(PORT_LINK, config);
    await link.inherit({ ...link.state, routes: [{ ...route, bgpvpn_id: "", local_pref: 0 }] });
    await link.apply({ ...config, advertise_fixed_ips: false });
    const path = `network/bgpvpn/bgpvpns/${link.state.id.replace("/", "/port_associations/")}`;
    expect(await target.api.get(path)).toMatchObject({
      advertise_fixed_ips: false,
      routes: [{ ...route, local_pref: null }],
    });
  });
});

describe.runIf(hasParts(["taas"]))("a tap mirror", () => {
  const TAP = "taas_tap_mirror_v2";
  // A tunnel id is unique in its project, which other tests share.
  const mirrorOfNewPort = async () => ({ ...MIRROR, port_id: await portId(), directions: [{ in: randomInt(1, 1e9) }] });

  test("names the holder of its tunnel id, and offers to import only one of the same port", async () => {
    const config = await mirrorOfNewPort();
    const id = await idOf(TAP, config);
    await expect(make(TAP, config)).rejects.toThrow(`tofu import ADDRESS ${id}`);
    const elsewhere = { ...MIRROR, port_id: await portId(), directions: [{ out: config.directions[0].in }] };
    await expect(make(TAP, elsewhere)).rejects.toThrow(`Tap mirror ${id}, of port ${config.port_id}, has that`);
  });

  test("is not replaced for the incumbent's 0, and leaves state with its port", async () => {
    const mirror = await make(TAP, await mirrorOfNewPort());
    await mirror.inherit({ ...mirror.state, directions: [{ ...mirror.config.directions[0], out: 0 }] });
    expect((await mirror.plan()).action).toBe("none");
    await target.api.remove(`network/ports/${mirror.state.port_id}`);
    expect(await mirror.refresh()).toBeNull();
  });
});
