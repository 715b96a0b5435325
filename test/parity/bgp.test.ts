import { randomInt } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasParts } from "../support/target.ts";
import { make, makeSubnet, NO_SUCH_ID, refused, succeeds, useTarget } from "./target.ts";

const { demo, admin } = useTarget();

const makeNetwork = () => make(demo.network, "/networks", "network", {});
const makePort = async () => make(demo.network, "/ports", "port", { network_id: (await makeNetwork()).id });

describe.runIf(hasParts(["bgp"]))("dynamic routing", () => {
  const PEER = { peer_ip: "2001:DB8:0::1", remote_as: 65001, auth_type: "none" };
  const makePeer = (fields = {}) => make(admin.network, "/bgp-peers", "bgp_peer", { ...PEER, ...fields });

  test("a peer is the administrator's, and never shows its password", async () => {
    const { network } = admin;
    await refused(demo.network.post("/bgp-peers", { bgp_peer: PEER }), 403, "PolicyNotAuthorized");
    const unsigned = network.post("/bgp-peers", { bgp_peer: { ...PEER, auth_type: "md5" } });
    await refused(unsigned, 400, "InvalidBgpPeerMd5Authentication");
    const { id } = await makePeer({ auth_type: "md5", password: "secret" });
    const owner = { tenant_id: admin.projectId, project_id: admin.projectId };
    expect(await succeeds(network.get(`/bgp-peers/${id}`))).toEqual({
      ...PEER,
      ...owner,
      id,
      name: "",
      auth_type: "md5",
    });
    await refused(demo.network.get(`/bgp-peers/${id}`), 404, "BgpPeerNotFound");
    const signing = network.put(`/bgp-peers/${(await makePeer()).id}`, { bgp_peer: { password: "secret" } });
    await refused(signing, 404, "BgpPeerNotAuthenticated");
  });

  test("a speaker is its creator's, binds each thing once, and loses what is deleted", async () => {
    const { network } = admin;
    const fields = { local_as: 65000, ip_version: 4, tenant_id: demo.projectId };
    const speaker = await make(network, "/bgp-speakers", "bgp_speaker", fields);
    expect(speaker).toMatchObject({ tenant_id: admin.projectId, advertise_tenant_networks: true });
    const path = `/bgp-speakers/${speaker.id}`;
    const [peer, twin] = [{ bgp_peer_id: (await makePeer()).id }, { bgp_peer_id: (await makePeer()).id }];
    const gateway = { network_id: (await makeNetwork()).id };
    await succeeds(network.put(`${path}/add_bgp_peer`, peer));
    await succeeds(network.put(`${path}/add_gateway_network`, gateway));
    await refused(network.put(`${path}/add_bgp_peer`, twin), 409, "DuplicateBgpPeerIpException");
    await refused(network.put(`${path}/remove_bgp_peer`, twin), 404, "BgpSpeakerPeerNotAssociated");
    await refused(network.put(`${path}/add_gateway_network`, gateway), 409, "BgpSpeakerNetworkBindingError");
    await refused(network.put(`${path}/add_bgp_peer`, {}), 400, "BadRequest", "bgp_peer_id must be specified");

    await succeeds(network.delete(`/bgp-peers/${peer.bgp_peer_id}`), 204);
    await succeeds(network.delete(`/networks/${gateway.network_id}`), 204);
    expect(await succeeds(network.get(path))).toMatchObject({ peers: [], networks: [] });
    await refused(network.put(`${path}/remove_gateway_network`, gateway), 404, "BgpSpeakerNetworkNotAssociated");
  });
});

describe.runIf(hasParts(["bgpvpn"]))("BGP VPNs", () => {
  const VPNS = "/bgpvpn/bgpvpns";
  const makeVpn = (fields = {}) => make(admin.network, VPNS, "bgpvpn", { project_id: demo.projectId, ...fields });
  const join = (vpn, member: string, { id }, fields = {}) =>
    demo.network.post(`${VPNS}/${vpn.id}/${member}_associations`, {
      [`${member}_association`]: { [`${member}_id`]: id, ...fields },
    });

  test("the administrator makes one, and its project may use it but not see its targets", async () => {
    await refused(demo.network.post(VPNS, { bgpvpn: {} }), 403, "PolicyNotAuthorized");
    const wide = admin.network.post(VPNS, { bgpvpn: { route_targets: ["65536:65536"] } });
    await refused(wide, 400, "HTTPBadRequest", "route_targets");
    const path = `${VPNS}/${(await makeVpn({ route_targets: ["64512:1"], vni: 5 })).id}`;
    const seen = await succeeds(demo.network.put(path, { bgpvpn: { name: "b", local_pref: 5 } }));
    expect(seen).toMatchObject({ name: "b", type: "l3", local_pref: 5, networks: [] });
    for (const hidden of ["route_targets", "vni", "project_id"]) expect(seen).not.toHaveProperty(hidden);
    await refused(demo.network.put(path, { bgpvpn: { route_targets: [] } }), 403, "PolicyNotAuthorized");
    await refused(admin.network.put(path, { bgpvpn: { vni: 6 } }), 400, "HTTPBadRequest", "read-only");
    await refused(demo.network.delete(path), 403, "PolicyNotAuthorized");
  });

  test("a network or its router joins, but not both", async () => {
    const { network } = demo;
    const [vpn, subnet] = [await makeVpn(), await makeSubnet(network)];
    const router = await make(network, "/routers", "router", {});
    const link = (verb: string) =>
      network.put(`/routers/${router.id}/${verb}_router_interface`, { subnet_id: subnet.id });
    onTestFinished(async () => void (await link("remove")));
    await refused(join(await makeVpn({ type: "l2" }), "router", router), 400, "BadRequest", "of type l3");
    const routed = await succeeds(join(vpn, "router", router, { advertise_extra_routes: false }), 201);
    expect(routed).toEqual({ id: routed.id, router_id: router.id, advertise_extra_routes: true });
    await refused(join(vpn, "router", router), 400, "BGPVPNRouterAssocAlreadyExists");

    const direct = await succeeds(join(vpn, "network", { id: subnet.network_id }), 201);
    await refused(link("add"), 409, "RouterInterfaceAttachmentConflict", "both the router and the network");
    const path = `${VPNS}/${vpn.id}/network_associations/${direct.id}`;
    await succeeds(network.delete(path), 204);
    await refused(network.get(path), 404, "BGPVPNNetAssocNotFound", vpn.id);
    await succeeds(link("add"));
    await refused(join(vpn, "network", { id: subnet.network_id }), 400, "BadRequest", "linked to a router");
  });

  test("a port's routes are checked, and go with any update that leaves them out", async () => {
    const [vpn, port] = [await makeVpn(), await makePort()];
    const leaking = (bgpvpn_id: string) => join(vpn, "port", port, { routes: [{ type: "bgpvpn", bgpvpn_id }] });
    await refused(leaking(NO_SUCH_ID), 400, "BGPVPNPortAssocRouteNoSuchBGPVPN");
    await refused(leaking((await makeVpn({ type: "l2" })).id), 400, "BGPVPNPortAssocRouteBGPVPNTypeDiffer");
    const route = { type: "prefix", prefix: "10.1.0.0/24" };
    await refused(join(vpn, "port", port, { routes: [{ ...route, local_pref: null }] }), 400, "InvalidInput");
    const { id, routes } = await succeeds(join(vpn, "port", port, { routes: [route] }), 201);
    expect(routes).toEqual([{ ...route, local_pref: null }]);
    const path = `${VPNS}/${vpn.id}/port_associations/${id}`;
    const edited = await succeeds(demo.network.put(path, { port_association: { advertise_fixed_ips: false } }));
    expect(edited).toEqual({ id, port_id: port.id, advertise_fixed_ips: false, routes: [] });
    await succeeds(demo.network.delete(`/ports/${port.id}`), 204);
    await refused(demo.network.get(path), 404, "BGPVPNPortAssocNotFound");
  });
});

test.runIf(hasParts(["taas"]))("a tap mirror has tunnel ids of its own, and goes with its port", async () => {
  const { network } = demo;
  const MIRRORS = "/taas/tap_mirrors";
  const tunnel = randomInt(1000, 1_000_000);
  const fields = { port_id: (await makePort()).id, mirror_type: "gre", remote_ip: "192.0.2.1" };
  const makeMirror = (directions: object) => make(network, MIRRORS, "tap_mirror", { ...fields, directions });
  const tap_mirror = { ...fields, directions: { OUT: `${tunnel}` } };
  const { id } = await makeMirror({ IN: `${tunnel}` });
  await refused(network.post(MIRRORS, { tap_mirror }), 409, "TapMirrorTunnelConflict", `${tunnel}`);
  expect((await makeMirror({ OUT: tunnel })).directions).toEqual({ OUT: tunnel });
  await refused(admin.network.post(MIRRORS, { tap_mirror }), 403, "PortDoesNotBelongToTenant");
  await succeeds(network.delete(`/ports/${fields.port_id}`), 204);
  await refused(network.get(`${MIRRORS}/${id}`), 404, "TapMirrorNotFound");
});
