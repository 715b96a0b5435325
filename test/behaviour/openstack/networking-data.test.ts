import { expect, onTestFinished, test } from "vitest";
import { useCloud } from "../../support/fine-points.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const { target, admin, make, data, intercept } = useCloud({ pageSize: 2 });

/** Each filter has a value that fits the object and one that does not. `scope` keeps other tests' objects out. */
async function expectFilters(type: string, { state }, scope: object, filters: Record<string, unknown[]>) {
  const fitting = Object.fromEntries(Object.entries(filters).map(([name, [value]]) => [name, value]));
  expect((await data(type, { ...scope, ...fitting })).id).toBe(state.id);
  for (const [name, [, other]] of Object.entries(filters)) {
    await expect(data(type, { ...scope, [name]: other }), name).rejects.toThrow(/No \w.* (matches|has a subnet)/);
  }
}

const NO_ID = "00000000-0000-4000-8000-000000000000";
const described = { description: "text", tags: ["a", "b"] };
const common = () => ({
  description: ["text", "other"],
  tags: [
    ["a", "b"],
    ["a", "c"],
  ],
  tenant_id: [target.api.projectId, "another"],
});

test("a network, its subnet and its port are found by each filter", async () => {
  const name = uniqueName();
  const network = await make("networking_network_v2", { name, ...described, mtu: 1400 });
  const network_id = network.state.id;
  const modes = { ipv6_address_mode: "dhcpv6-stateful", ipv6_ra_mode: "dhcpv6-stateful" };
  const subnet = await make("networking_subnet_v2", {
    name,
    ...described,
    network_id,
    cidr: "fd00:a::/64",
    ip_version: 6,
    gateway_ip: "fd00:a::1",
    ...modes,
  });
  const port = await make("networking_port_v2", {
    name,
    ...described,
    network_id,
    dns_name: "host",
    device_id: name,
    device_owner: "test:owner",
    mac_address: "fa:16:3e:aa:00:01",
    fixed_ip: [{ ip_address: "fd00:a::9" }],
  });

  await expectFilters(
    "networking_network_v2",
    network,
    { name },
    {
      ...common(),
      network_id: [network_id, NO_ID],
      status: ["ACTIVE", "DOWN"],
      external: [false, true],
      mtu: [1400, 1300],
      transparent_vlan: [false, true],
      matching_subnet_cidr: ["FD00:A::/64", "fd00:b::/64"],
    },
  );
  await expectFilters(
    "networking_subnet_v2",
    subnet,
    { name },
    {
      ...common(),
      subnet_id: [subnet.state.id, NO_ID],
      network_id: [network_id, NO_ID],
      cidr: ["FD00:A::/64", "fd00:b::/64"],
      gateway_ip: ["fd00:a:0::1", "fd00:a::2"],
      ip_version: [6, 4],
      dhcp_enabled: [true, false],
      ipv6_address_mode: ["dhcpv6-stateful", "slaac"],
      ipv6_ra_mode: ["dhcpv6-stateful", "slaac"],
      subnetpool_id: ["", NO_ID],
      segment_id: ["", NO_ID],
      ...(!onLab && { dns_publish_fixed_ip: [false, true] }),
    },
  );
  await expectFilters(
    "networking_port_v2",
    port,
    { name },
    {
      ...common(),
      port_id: [port.state.id, NO_ID],
      project_id: [target.api.projectId, "another"],
      network_id: [network_id, NO_ID],
      status: ["DOWN", "ACTIVE"],
      admin_state_up: [true, false],
      device_id: [name, "other"],
      device_owner: ["test:owner", "test:other"],
      mac_address: ["FA:16:3E:AA:00:01", "fa:16:3e:aa:00:02"],
      dns_name: ["host", "other"],
      fixed_ip: ["FD00:A::9", "fd00:a::8"],
      security_group_ids: [port.state.all_security_group_ids, [NO_ID]],
    },
  );
});

test("a router, a security group and a floating IP are found by each filter", async () => {
  const name = uniqueName();
  const router = await make("networking_router_v2", { name, ...described });
  await expectFilters(
    "networking_router_v2",
    router,
    { name },
    {
      ...common(),
      router_id: [router.state.id, NO_ID],
      status: ["ACTIVE", "DOWN"],
      admin_state_up: [true, false],
      enable_snat: [false, true],
    },
  );
  const group = await make("networking_secgroup_v2", { name, ...described });
  await expectFilters(
    "networking_secgroup_v2",
    group,
    { name },
    {
      ...common(),
      secgroup_id: [group.state.id, NO_ID],
      stateful: [true, false],
    },
  );
  const ip = await make("networking_floatingip_v2", { pool: "public", ...described });
  await expectFilters(
    "networking_floatingip_v2",
    ip,
    { address: ip.state.address },
    {
      ...common(),
      pool: ["public", (await make("networking_network_v2")).state.id],
      status: ["DOWN", "ACTIVE"],
      port_id: ["", NO_ID],
      fixed_ip: ["", "10.0.0.1"],
    },
  );
});

test.runIf(!onLab)("several matches are named, and a list of ids spans pages in the order asked for", async () => {
  const network_id = (await make("networking_network_v2")).state.id;
  const ids = [];
  for (const name of ["a", "b", "c"]) ids.push((await make("networking_port_v2", { network_id, name })).state.id);
  await expect(data("networking_port_v2", { network_id })).rejects.toThrow(new RegExp(`3 ports match.*${ids[0]}`));
  const found = await data("networking_port_ids_v2", { network_id, sort_key: "name", sort_direction: "desc" });
  expect(found.ids).toEqual(ids.toReversed());
});

test.runIf(!onLab)("a filter that Neutron ignores is applied all the same", async () => {
  intercept(/networks$/, () => Response.json({ networks: [{ id: "1", name: "other" }] }));
  await expect(data("networking_network_v2", { name: "wanted" })).rejects.toThrow("No network matches");
});

test.runIf(!onLab)("a subnet's host routes and a network's segments are read", async () => {
  const network_id = (
    await admin.make("networking_network_v2", { segments: [{ network_type: "vlan", segmentation_id: 7 }] })
  ).state.id;
  const host_routes = [{ destination: "172.16.0.0/24", nexthop: "10.0.0.9" }];
  const { id } = await target.admin.post("network/subnets", {
    subnet: { network_id, cidr: "10.0.0.0/24", ip_version: 4, host_routes },
  });
  onTestFinished(() => target.admin.remove(`network/subnets/${id}`));
  expect((await admin.data("networking_subnet_v2", { network_id })).host_routes).toEqual([
    { destination_cidr: "172.16.0.0/24", next_hop: "10.0.0.9" },
  ]);
  expect(await admin.data("networking_network_v2", { network_id })).toMatchObject({
    subnets: [id],
    segments: [{ network_type: "vlan", physical_network: "physnet1", segmentation_id: 7 }],
  });
});
