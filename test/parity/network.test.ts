import { describe, expect, test } from "vitest";
import { make, makeSubnet, NO_SUCH_ID, refused, succeeds, uniqueName, useTarget } from "./target.ts";

const { demo, admin } = useTarget();
const makeNetwork = (fields = {}, api = demo.network) =>
  make(api, "/networks", "network", { name: uniqueName(), ...fields });

describe("networks", () => {
  test("a new one has Neutron's defaults, and only an admin sees its segment", async () => {
    const network = await makeNetwork();
    expect(network).toMatchObject({
      status: "ACTIVE",
      admin_state_up: true,
      mtu: 1450,
      shared: false,
      "router:external": false,
      port_security_enabled: true,
      qos_policy_id: null,
      dns_domain: "",
      description: "",
      tags: [],
      subnets: [],
      project_id: demo.projectId,
      tenant_id: demo.projectId,
    });
    expect(network).not.toHaveProperty("provider:network_type");
    expect(await succeeds(admin.network.get(`/networks/${network.id}`))).toMatchObject({
      "provider:network_type": "vxlan",
    });
  });

  test.for([
    [{ colour: 1 }, 400, "HTTPBadRequest", "Unrecognized attribute(s) 'colour'"],
    [{ name: 5 }, 400, "HTTPBadRequest", "Invalid input for name. Reason: '5' is not a valid string."],
    [{ name: "n".repeat(256) }, 400, "HTTPBadRequest", "exceeds maximum length of 255"],
    [{ admin_state_up: "x" }, 400, "InvalidInput", "'x' cannot be converted to boolean"],
    [{ status: "DOWN" }, 400, "HTTPBadRequest", "Attribute 'status' not allowed in POST"],
    [{ mtu: 9000 }, 400, "InvalidInput", "Requested MTU is too big, maximum is 1450"],
    [{ dns_domain: "a.b" }, 400, "HTTPBadRequest", "'a.b' is not a FQDN"],
    [{ qos_policy_id: NO_SUCH_ID }, 404, "QosPolicyNotFound", NO_SUCH_ID],
    [{ availability_zone_hints: ["x"] }, 404, "AvailabilityZoneNotFound", "x could not be found"],
    [{ shared: true }, 403, "PolicyNotAuthorized", "rule:create_network:shared"],
    [{ "provider:network_type": "vlan" }, 403, "PolicyNotAuthorized", "provider:network_type"],
  ] as const)("refusal %#: %j", ([network, status, type, message]) =>
    refused(demo.network.post("/networks", { network }), status, type, message),
  );

  test("a member may spell out an admin's default on creation, but not in an update", async () => {
    const { id } = await makeNetwork({ shared: false, "router:external": false });
    await refused(demo.network.put(`/networks/${id}`, { network: { shared: false } }), 403, "PolicyNotAuthorized");
    await refused(
      demo.network.put(`/networks/${id}`, { network: { vlan_transparent: true } }),
      400,
      "HTTPBadRequest",
      "read-only",
    );
  });

  test("another project's is not found, unless it is shared", async () => {
    const { id } = await makeNetwork({}, admin.network);
    await refused(demo.network.get(`/networks/${id}`), 404, "NetworkNotFound", `Network ${id} could not be found.`);
    const [external] = await succeeds(demo.network.get("/networks?name=public&router:external=true"));
    await refused(
      demo.network.put(`/networks/${external.id}`, { network: { name: "public" } }),
      403,
      "PolicyNotAuthorized",
    );
  });

  test("several segments show as a list, and a VLAN is used once", async () => {
    const vlan = { "provider:network_type": "vlan", "provider:physical_network": "physnet1" };
    const network = await makeNetwork({ segments: [vlan, { "provider:network_type": "vxlan" }] }, admin.network);
    expect(network.segments).toMatchObject([vlan, { "provider:network_type": "vxlan" }]);
    expect(network).not.toHaveProperty("provider:network_type");
    await refused(admin.network.post("/networks", { network: network.segments[0] }), 409, "VlanIdInUse");
  });

  test("If-Match guards an update, and tags count as a revision", async () => {
    const { id, revision_number } = await makeNetwork();
    const rename = (revision: number) =>
      demo.network
        .with({ "If-Match": `revision_number=${revision}` })
        .put(`/networks/${id}`, { network: { name: uniqueName() } });
    const renamed = await succeeds(rename(revision_number));
    await succeeds(demo.network.put(`/networks/${id}/tags`, { tags: ["a"] }));
    await refused(rename(renamed.revision_number), 412, "RevisionNumberConstraintFailed", "Constrained to");
  });

  test("lists filter, sort and page", async () => {
    const description = uniqueName();
    const made = [];
    for (const suffix of ["b", "c", "a"])
      made.push(await makeNetwork({ description, name: `${description}-${suffix}` }));
    const [b, c, a] = made.map(({ id }) => ({ id }));
    await succeeds(demo.network.put(`/networks/${b.id}/tags`, { tags: ["x", "y"] }));
    await succeeds(demo.network.put(`/networks/${c.id}/tags/x`), 201);
    const list = async (query: string) =>
      (await demo.network.get(`/networks?description=${description}&fields=id&sort_key=name&sort_dir=asc&${query}`))
        .body;
    expect((await list("tags=x,y")).networks).toEqual([b]);
    expect((await list("tags-any=x,y")).networks).toEqual([b, c]);
    expect((await list("not-tags=x,y")).networks).toEqual([a, c]);
    expect((await list(`id=${a.id}&id=${c.id}`)).networks).toEqual([a, c]);
    const first = await list("limit=2");
    expect(first.networks).toEqual([a, b]);
    const second = (await demo.network.get(`/networks${new URL(first.networks_links[0].href).search}`)).body;
    expect(second).toMatchObject({ networks: [c], networks_links: [{ rel: "previous" }] });
  });
});

describe("subnets", () => {
  test("the gateway and pool follow from the CIDR", async () => {
    const v4 = await makeSubnet(demo.network, "10.1.0.9/24");
    expect(v4).toMatchObject({
      cidr: "10.1.0.0/24",
      gateway_ip: "10.1.0.1",
      allocation_pools: [{ start: "10.1.0.2", end: "10.1.0.254" }],
    });
    const add = (fields: object) =>
      succeeds(demo.network.post("/subnets", { subnet: { network_id: v4.network_id, ...fields } }), 201);
    expect(await add({ ip_version: 6, cidr: "FD00:0:0:1::/64" })).toMatchObject({
      cidr: "fd00:0:0:1::/64",
      gateway_ip: "fd00:0:0:1::",
      allocation_pools: [{ start: "fd00:0:0:1::1", end: "fd00::1:ffff:ffff:ffff:ffff" }],
    });
    expect((await add({ ip_version: 4, cidr: "10.2.0.0/24", gateway_ip: null })).allocation_pools).toEqual([
      { start: "10.2.0.1", end: "10.2.0.254" },
    ]);
  });

  test("bad layouts are refused", async () => {
    const { network_id } = await makeSubnet(demo.network);
    const add = (fields: object) =>
      demo.network.post("/subnets", { subnet: { network_id, ip_version: 4, cidr: "10.3.0.0/24", ...fields } });
    const pool = (start: number, end: number) => ({ start: `10.3.0.${start}`, end: `10.3.0.${end}` });
    await refused(add({ cidr: "x" }), 400, "InvalidInput", "x is not in a CIDR format");
    await refused(add({ cidr: "10.1.0.0/25" }), 400, "InvalidInput", "overlaps with another subnet");
    await refused(add({ cidr: "fd00::/64" }), 400, "InvalidInput", "does not match the ip_version");
    await refused(add({ gateway_ip: "10.3.0.255" }), 400, "InvalidInput", "Gateway is not valid on subnet");
    await refused(add({ allocation_pools: [pool(1, 9)] }), 409, "GatewayConflictWithAllocationPools");
    await refused(add({ allocation_pools: [pool(2, 255)] }), 400, "OutOfBoundsAllocationPool");
    await refused(add({ allocation_pools: [pool(9, 2)] }), 400, "InvalidAllocationPool");
    await refused(add({ allocation_pools: [pool(2, 9), pool(9, 20)] }), 409, "OverlappingAllocationPools");
    await refused(add({ ip_version: 6, cidr: "fd00::/80", ipv6_address_mode: "slaac" }), 400, "InvalidInput", "EUI-64");
  });

  test("a subnet pool hands out blocks that do not overlap", async () => {
    const pool = await make(demo.network, "/subnetpools", "subnetpool", {
      name: uniqueName(),
      prefixes: ["10.8.0.0/23"],
      min_prefixlen: 24,
    });
    const network = await makeNetwork();
    const take = (prefixlen: number) =>
      demo.network.post("/subnets", {
        subnet: { network_id: network.id, ip_version: 4, subnetpool_id: pool.id, prefixlen },
      });
    expect((await succeeds(take(25), 201)).cidr).toBe("10.8.0.0/25");
    expect((await succeeds(take(24), 201)).cidr).toBe("10.8.1.0/24");
    await refused(take(23), 400, "MinPrefixSubnetAllocationError");
    await refused(take(24), 500, "SubnetAllocationError", "Insufficient prefix space");
    await refused(demo.network.delete(`/subnetpools/${pool.id}`), 400, "SubnetPoolDeleteError");
  });
});

describe("ports", () => {
  const makePort = (fields: object) => make(demo.network, "/ports", "port", fields);

  test("addresses are unique, run out, and hold their subnet and network", async () => {
    const { id: subnet_id, network_id } = await makeSubnet(demo.network, "10.1.0.0/30");
    const port = await makePort({ network_id });
    expect(port).toMatchObject({
      status: "DOWN",
      fixed_ips: [{ subnet_id, ip_address: "10.1.0.2" }],
      security_groups: [expect.any(String)],
    });
    const add = (fields: object) => demo.network.post("/ports", { port: { network_id, ...fields } });
    await refused(add({}), 409, "IpAddressGenerationFailure");
    await refused(add({ fixed_ips: port.fixed_ips }), 409, "IpAddressAlreadyAllocated", "10.1.0.2 already allocated");
    await refused(add({ fixed_ips: [{ ip_address: "10.7.0.9" }] }), 400, "InvalidIpForNetwork");
    await refused(add({ fixed_ips: [], mac_address: port.mac_address }), 409, "MacAddressInUse");
    await refused(demo.network.delete(`/subnets/${subnet_id}`), 409, "SubnetInUse");
    await refused(demo.network.delete(`/networks/${network_id}`), 409, "NetworkInUse", port.id);
  });

  test("a SLAAC address comes from the MAC address, even on a port that is older than the subnet", async () => {
    const { network_id } = await makeSubnet(demo.network);
    const { id } = await makePort({ network_id, mac_address: "fa:16:3e:01:02:03" });
    const subnet = {
      network_id,
      ip_version: 6,
      cidr: "fd00:1::/64",
      ipv6_address_mode: "slaac",
      ipv6_ra_mode: "slaac",
    };
    await succeeds(demo.network.post("/subnets", { subnet }), 201);
    const { fixed_ips } = await succeeds(demo.network.get(`/ports/${id}`));
    expect(fixed_ips.map((ip) => ip.ip_address)).toContain("fd00:1::f816:3eff:fe01:203");
    const port = { network_id, fixed_ips: [{ ip_address: "fd00:1::5" }] };
    await refused(demo.network.post("/ports", { port }), 400, "AllocationOnAutoAddressSubnet");
  });

  test("an update merges DHCP options, keeps an address named by its subnet, and guards port security", async () => {
    const { id: subnet_id, network_id } = await makeSubnet(demo.network);
    const option = (opt_name: string, opt_value: string | null) => ({ opt_name, opt_value, ip_version: 4 });
    const port = await makePort({ network_id, extra_dhcp_opts: [option("a", "1"), option("b", "2")] });
    const update = (fields: object) => demo.network.put(`/ports/${port.id}`, { port: fields });
    const changes = {
      extra_dhcp_opts: [option("a", null)],
      fixed_ips: [{ subnet_id }],
      allowed_address_pairs: [{ ip_address: "10.0.0.0/8" }],
    };
    expect(await succeeds(update(changes))).toMatchObject({
      extra_dhcp_opts: [option("b", "2")],
      fixed_ips: port.fixed_ips,
      allowed_address_pairs: [{ ip_address: "10.0.0.0/8", mac_address: port.mac_address }],
    });
    await refused(
      update({ port_security_enabled: false, security_groups: [] }),
      409,
      "AddressPairAndPortSecurityRequired",
    );
    await refused(
      update({ port_security_enabled: false, allowed_address_pairs: [] }),
      409,
      "PortSecurityPortHasSecurityGroup",
    );
    await refused(update({ "binding:host_id": "compute1" }), 403, "PolicyNotAuthorized");
    const found = await succeeds(
      demo.network.get(`/ports?network_id=${network_id}&fixed_ips=ip_address=${port.fixed_ips[0].ip_address}`),
    );
    expect(found).toMatchObject([{ id: port.id }]);
  });
});

describe("security groups", () => {
  async function makeGroup() {
    const group = await make(demo.network, "/security-groups", "security_group", { name: uniqueName() });
    const rule = (fields: object) => ({ security_group_id: group.id, direction: "ingress", ...fields });
    return {
      group,
      rule,
      add: (fields: object) => demo.network.post("/security-group-rules", { security_group_rule: rule(fields) }),
    };
  }

  test("rules are normalised, and compared by meaning", async () => {
    const { group, add } = await makeGroup();
    expect(group.security_group_rules.map((rule) => `${rule.direction} ${rule.ethertype}`).sort()).toEqual([
      "egress IPv4",
      "egress IPv6",
    ]);
    const rule = await succeeds(
      add({ protocol: "TCP", port_range_min: 1, port_range_max: 65535, remote_ip_prefix: "10.0.0.5" }),
      201,
    );
    expect(rule).toMatchObject({
      protocol: "tcp",
      port_range_min: null,
      port_range_max: null,
      remote_ip_prefix: "10.0.0.5/32",
    });
    await refused(add({ protocol: "6", remote_ip_prefix: "10.0.0.5/32" }), 409, "SecurityGroupRuleExists", rule.id);
    await refused(add({ direction: "egress", remote_ip_prefix: "0.0.0.0/0" }), 409, "SecurityGroupRuleExists");
    expect((await succeeds(add({ protocol: "icmp", ethertype: "IPv6" }), 201)).protocol).toBe("ipv6-icmp");
  });

  test("bad rules are refused, and a bulk request is all or nothing", async () => {
    const { group, rule, add } = await makeGroup();
    await refused(add({ port_range_min: 1 }), 400, "SecurityGroupProtocolRequiredWithPorts");
    await refused(add({ protocol: "tcp", port_range_min: 5, port_range_max: 2 }), 400, "SecurityGroupInvalidPortRange");
    await refused(add({ protocol: "icmp", port_range_min: 300 }), 400, "SecurityGroupInvalidIcmpValue");
    await refused(add({ remote_ip_prefix: "::/0" }), 400, "SecurityGroupRuleParameterConflict");
    await refused(
      add({ remote_ip_prefix: "10.0.0.0/8", remote_group_id: group.id }),
      400,
      "SecurityGroupMultipleRemoteEntites",
    );
    const security_group_rules = [rule({ protocol: "udp" }), rule({ direction: "egress" })];
    await refused(demo.network.post("/security-group-rules", { security_group_rules }), 409, "SecurityGroupRuleExists");
    expect(await succeeds(demo.network.get(`/security-group-rules?security_group_id=${group.id}`))).toHaveLength(2);
  });

  test("a group on a port stays, and the default one cannot be made again", async () => {
    const { group } = await makeGroup();
    const { network_id } = await makeSubnet(demo.network);
    await make(demo.network, "/ports", "port", { network_id, security_groups: [group.id] });
    await refused(demo.network.delete(`/security-groups/${group.id}`), 409, "SecurityGroupInUse");
    await refused(
      demo.network.post("/security-groups", { security_group: { name: "default" } }),
      409,
      "SecurityGroupDefaultAlreadyExists",
    );
  });
});
