import { expect, onTestFinished, test } from "vitest";
import { make, makeSubnet, NO_SUCH_ID, refused, settles, succeeds, useTarget } from "./target.ts";

const { demo } = useTarget();
const [IKE, IPSEC, GROUPS, SERVICES, CONNECTIONS] = [
  "ikepolicies",
  "ipsecpolicies",
  "endpoint-groups",
  "vpnservices",
  "ipsec-site-connections",
].map((name) => `/vpn/${name}`);

const makeGroup = (type: string, ...endpoints: string[]) =>
  make(demo.network, GROUPS, "endpoint_group", { type, endpoints });

/** A subnet behind a router with a gateway, and the parts of a connection that are the same in every test. */
async function site() {
  const { network } = demo;
  const [outside] = await succeeds(network.get("/networks?name=public"));
  const subnet = await makeSubnet(network);
  const router = await make(network, "/routers", "router", { external_gateway_info: { network_id: outside.id } });
  const link = (verb: string) =>
    network.put(`/routers/${router.id}/${verb}_router_interface`, { subnet_id: subnet.id });
  await succeeds(link("add"));
  onTestFinished(async () => void (await link("remove")));
  const common = {
    ikepolicy_id: (await make(network, IKE, "ikepolicy", {})).id,
    ipsecpolicy_id: (await make(network, IPSEC, "ipsecpolicy", {})).id,
    peer_address: "192.0.2.1",
    peer_id: "office",
    psk: "secret",
  };
  return { subnet, router, link, common };
}

test("policies have defaults, and a lifetime that changes in part", async () => {
  const { network } = demo;
  const shared = { auth_algorithm: "sha1", encryption_algorithm: "aes-128", pfs: "group5" };
  const ike = await make(network, IKE, "ikepolicy", { lifetime: { value: 600 } });
  expect(ike).toMatchObject({ ...shared, ike_version: "v1", phase1_negotiation_mode: "main" });
  expect(ike).not.toHaveProperty("tags");
  expect(await make(network, IPSEC, "ipsecpolicy", {})).toMatchObject({
    ...shared,
    transform_protocol: "esp",
    encapsulation_mode: "tunnel",
    lifetime: { units: "seconds", value: 3600 },
  });
  const edited = await succeeds(network.put(`${IKE}/${ike.id}`, { ikepolicy: { lifetime: { units: "seconds" } } }));
  expect(edited.lifetime).toEqual({ units: "seconds", value: 600 });
  await refused(network.post(IKE, { ikepolicy: { lifetime: { value: 59 } } }), 400, "HTTPBadRequest", "too small");
  await refused(network.post(IKE, { ikepolicy: { pfs: "group1" } }), 400, "HTTPBadRequest", "pfs");
  await refused(network.get(`${IPSEC}/${NO_SUCH_ID}`), 404, "IPsecPolicyNotFound", "could not be found");
});

test("an endpoint group has valid endpoints that never change, and holds its subnets", async () => {
  const { network } = demo;
  const post = (type: string, ...endpoints: string[]) => network.post(GROUPS, { endpoint_group: { type, endpoints } });
  await refused(post("cidr"), 400, "MissingEndpointForEndpointGroup");
  await refused(post("cidr", "10.0.0.1"), 400, "InvalidEndpointInEndpointGroup", "Invalid CIDR");
  await refused(post("subnet", NO_SUCH_ID), 400, "NonExistingSubnetInEndpointGroup");
  const subnet = await makeSubnet(network);
  const { id } = await makeGroup("subnet", subnet.id);
  const edit = network.put(`${GROUPS}/${id}`, { endpoint_group: { endpoints: [] } });
  await refused(edit, 400, "HTTPBadRequest", "read-only attribute endpoints");
  await refused(network.delete(`/subnets/${subnet.id}`), 409, "SubnetInUse", `used by endpoint group ${id}`);
});

test("a service with a subnet holds its router, and its connections take peer CIDRs", async () => {
  const { network } = demo;
  const { subnet, router, link, common } = await site();
  const inner = await make(network, "/routers", "router", {});
  await refused(network.post(SERVICES, { vpnservice: { router_id: inner.id } }), 400, "RouterIsNotExternal");
  const apart = { router_id: router.id, subnet_id: (await makeSubnet(network, "10.2.0.0/24")).id };
  await refused(network.post(SERVICES, { vpnservice: apart }), 400, "SubnetIsNotConnectedToRouter");

  const service = await make(network, SERVICES, "vpnservice", { router_id: router.id, subnet_id: subnet.id });
  const external_v4_ip = router.external_gateway_info.external_fixed_ips[0].ip_address;
  expect(service).toMatchObject({ status: "PENDING_CREATE", external_v4_ip, external_v6_ip: null });
  await refused(link("remove"), 409, "SubnetInUseByVPNService", service.id);
  const ungate = network.put(`/routers/${router.id}`, { router: { external_gateway_info: null } });
  await refused(ungate, 409, "RouterInUse", service.id);

  const fields = { ...common, vpnservice_id: service.id, peer_cidrs: ["10.9.0.0/24"] };
  const post = (more: object) => network.post(CONNECTIONS, { ipsec_site_connection: { ...fields, ...more } });
  await refused(post({ peer_cidrs: [] }), 400, "MissingPeerCidrs");
  await refused(post({ peer_ep_group_id: NO_SUCH_ID }), 400, "InvalidEndpointGroup", "Endpoint group peer");
  await refused(post({ peer_cidrs: ["fd00::/64"] }), 400, "MixedIPVersionsForIPSecConnection");
  await refused(post({ dpd: { interval: 120 } }), 400, "IPsecSiteConnectionDpdIntervalValueError");
  await refused(post({ mtu: 67 }), 400, "IPsecSiteConnectionMtuError");
  await refused(post({ peer_address: "2001:db8::1" }), 400, "ExternalNetworkHasNoSubnet");
  expect(await make(network, CONNECTIONS, "ipsec_site_connection", fields)).toMatchObject({
    status: "PENDING_CREATE",
    psk: "secret",
    mtu: 1500,
    initiator: "bi-directional",
    dpd: { action: "hold", interval: 30, timeout: 120 },
    local_ep_group_id: null,
  });
  await settles(network, `${SERVICES}/${service.id}`, { status: "ACTIVE" });
});

test("a connection by endpoint groups holds all that it names", async () => {
  const { network } = demo;
  const { subnet, router, link, common } = await site();
  const [local, peer] = [await makeGroup("subnet", subnet.id), await makeGroup("cidr", "10.9.0.0/24")];
  const service = await make(network, SERVICES, "vpnservice", { router_id: router.id });
  const fields = { ...common, vpnservice_id: service.id, local_ep_group_id: local.id, peer_ep_group_id: peer.id };
  const post = (more: object) => network.post(CONNECTIONS, { ipsec_site_connection: { ...fields, ...more } });
  await refused(post({ peer_cidrs: ["10.9.0.0/24"] }), 400, "PeerCidrsInvalid");
  await refused(post({ local_ep_group_id: null }), 400, "MissingRequiredEndpointGroup", "group local");
  await refused(post({ local_ep_group_id: peer.id }), 400, "WrongEndpointGroupType", "should be 'subnet'");

  const { id } = await make(network, CONNECTIONS, "ipsec_site_connection", fields);
  await refused(network.put(`${IKE}/${common.ikepolicy_id}`, { ikepolicy: { name: "b" } }), 409, "IKEPolicyInUse");
  await refused(network.delete(`${IPSEC}/${common.ipsecpolicy_id}`), 409, "IPsecPolicyInUse");
  await refused(network.delete(`${GROUPS}/${peer.id}`), 400, "EndpointGroupInUse");
  await refused(network.delete(`${SERVICES}/${service.id}`), 409, "VPNServiceInUse");
  await refused(link("remove"), 409, "SubnetInUseByIPsecSiteConnection", id);
});
