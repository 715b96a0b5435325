import { expect, test } from "vitest";
import { invalid, named, names, ok, refused, useRack } from "./client.ts";

const rack = useRack();
const inVpc = () => ({ ...rack.query, vpc: "default" });

test("a project has a default VPC, and that a default subnet; each blocks its parent's deletion", async () => {
  const { api, query } = rack;
  expect(names(await ok(api.vpcRouterList({ query: inVpc() })))).toEqual(["system"]);
  expect(names(await ok(api.internetGatewayList({ query: inVpc() })))).toEqual(["default"]);
  const routes = await ok(api.vpcRouterRouteList({ query: { ...inVpc(), router: "system" } }));
  expect(names(routes)).toEqual(["default", "default-v4", "default-v6"]);
  await invalid(api.projectDelete({ path: query }), "contains a vpc");
  await invalid(api.vpcDelete({ path: { vpc: "default" }, query }), "Subnets exist");
  await ok(api.vpcSubnetDelete({ path: { subnet: "default" }, query: inVpc() }));
  await ok(api.vpcDelete({ path: { vpc: "default" }, query }));
  await ok(api.projectDelete({ path: query }));
});

test("a subnet is private, inside its VPC's prefix, and overlaps no other", async () => {
  const vpc = await ok(rack.create("vpcCreate", named("v", { dnsName: "v", ipv6Prefix: "fd00:0001:0002::/48" })));
  expect(vpc.ipv6Prefix).toBe("fd00:1:2::/48");
  const create = (ipv4Block: string, ipv6Block?: string) =>
    rack.create("vpcSubnetCreate", named("s", { ipv4Block, ipv6Block }), { vpc: vpc.id });
  await invalid(create("198.18.0.0/24"), "private");
  await invalid(create("10.0.0.0/27"), "prefix length");
  await invalid(create("172.30.1.0/24"), "conflicts");
  await invalid(create("10.0.0.0/24", "fd00:1:3::/64"), "not valid for VPC");
  expect((await ok(create("10.0.0.0/24"))).ipv6Block).toMatch(/^fd00:1:2:\w+::\/64$/);
});

test("firewall rules are replaced whole, with new ids each time", async () => {
  const { rules } = await ok(rack.api.vpcFirewallRulesView({ query: inVpc() }));
  expect(names({ items: rules })).toEqual(["allow-icmp", "allow-internal-inbound", "allow-ssh"]);
  const { id, vpcId, timeCreated: _created, timeModified: _modified, ...ssh } = rules[2];
  const replace = (...set) => rack.api.vpcFirewallRulesUpdate({ query: { vpc: vpcId }, body: { rules: set } });
  await refused(replace(ssh, ssh), 400, "InvalidValue", "unique");
  expect((await ok(replace(ssh))).rules).toMatchObject([{ ...ssh, id: expect.not.stringMatching(id) }]);
  expect((await ok(replace())).rules).toEqual([]);
});

test("routes go in custom routers, and a cascade takes them with their gateway", async () => {
  const { api } = rack;
  const router = await ok(rack.create("vpcRouterCreate", named("r"), inVpc()));
  const gateway = await ok(rack.create("internetGatewayCreate", named("g"), inVpc()));
  await ok(rack.create("internetGatewayIpPoolCreate", named("p", { ipPool: "default" }), { gateway: gateway.id }));
  const route = named("out", {
    destination: { type: "ip_net", value: "0.0.0.0/0" },
    target: { type: "internet_gateway", value: "g" },
  });
  await invalid(rack.create("vpcRouterRouteCreate", route, { ...inVpc(), router: "system" }), "system router");
  const { id } = await ok(rack.create("vpcRouterRouteCreate", route, { router: router.id }));
  const mixed = { destination: route.destination, target: { type: "ip", value: "fd00::1" } };
  await invalid(api.vpcRouterRouteUpdate({ path: { route: id }, body: mixed }), "cannot mix");
  await invalid(api.internetGatewayDelete({ path: { gateway: gateway.id } }), "cascade");
  await ok(api.internetGatewayDelete({ path: { gateway: gateway.id }, query: { cascade: true } }));
  await refused(api.vpcRouterRouteView({ path: { route: id } }), 404, "ObjectNotFound");

  const change = (body) => ok(api.vpcSubnetUpdate({ path: { subnet: "default" }, query: inVpc(), body }));
  expect((await change({ customRouter: "r" })).customRouterId).toBe(router.id);
  expect((await change({ description: "no router named" })).customRouterId).toBeNull();
});

test("a floating IP has one holder, and outlives it", async () => {
  const { api } = rack;
  const addressAllocator = { type: "explicit", ip: "198.18.20.1" };
  const path = { floatingIp: (await ok(rack.create("floatingIpCreate", named("f", { addressAllocator })))).id };
  await invalid(rack.create("floatingIpCreate", named("same", { addressAllocator })), "not available");
  const vm = await rack.instance("vm", { externalIps: [{ type: "floating", floatingIp: "f" }] });
  const { items } = await ok(api.instanceExternalIpList({ path: vm.path }));
  expect(items.map(({ kind }) => kind)).toEqual(["snat", "floating"]);
  const move = () => api.floatingIpAttach({ path, body: { kind: "instance", parent: "other" } });
  await rack.instance("other");
  await invalid(move(), "still attached");
  await invalid(api.floatingIpDelete({ path }), "attached");
  await ok(api.instanceDelete({ path: vm.path }));
  await ok(move());
  expect((await ok(api.floatingIpDetach({ path }))).instanceId).toBeNull();
  await ok(api.floatingIpDelete({ path }));
});

test("a second ephemeral IP of one version is the first again", async () => {
  const { path } = await rack.instance("vm");
  const attach = (ipVersion) =>
    ok(rack.api.instanceEphemeralIpAttach({ path, body: { poolSelector: { type: "auto", ipVersion } } }));
  expect(await attach("v4")).toEqual(await attach("v4"));
  await attach("v6");
  await invalid(rack.api.instanceEphemeralIpDetach({ path }), "specify ip_version");
  await ok(rack.api.instanceEphemeralIpDetach({ path, query: { ipVersion: "v6" } }));
});

test("external subnets are cut from a pool, and cannot go while attached", async () => {
  const { api } = rack;
  const cut = (name, prefixLength) =>
    ok(rack.create("externalSubnetCreate", named(name, { allocator: { type: "auto", prefixLength } })));
  const subnets = [await cut("a", 28), await cut("b", 24), await cut("c", 28)];
  expect(subnets.map(({ subnet }) => subnet)).toEqual(["198.19.0.0/28", "198.19.1.0/24", "198.19.0.16/28"]);
  const allocator = { type: "explicit", subnet: "198.19.1.128/25" };
  await invalid(rack.create("externalSubnetCreate", named("d", { allocator })), "overlaps");
  const vm = await rack.instance("vm");
  const path = { externalSubnet: subnets[0].id };
  await ok(api.externalSubnetAttach({ path, body: { instance: "vm" } }));
  expect(names(await ok(api.instanceExternalSubnetList({ path: vm.path })))).toEqual(["a"]);
  await invalid(api.externalSubnetDelete({ path }), "attached");
  await ok(api.externalSubnetDetach({ path }));
  await ok(api.externalSubnetDelete({ path }));
});
