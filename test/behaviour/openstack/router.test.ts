import { describe, expect, onTestFinished, test } from "vitest";
import { useCloud } from "../../support/fine-points.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const { target, admin, blank, make, data, rewrite, destroyInVain } = useCloud();
const ROUTER = "networking_router_v2";
const INTERFACE = "networking_router_interface_v2";
const FLOATING = "networking_floatingip_v2";
const ASSOCIATE = "networking_floatingip_associate_v2";

const idOf = async (type: string, config = {}) => (await make(type, config)).state.id;
const publicId = async () => (await data("networking_network_v2", { name: "public" })).id;

async function routedSubnet(routerConfig = {}) {
  const network_id = await idOf("networking_network_v2");
  const subnet_id = await idOf("networking_subnet_v2", { network_id, cidr: "10.0.0.0/24" });
  const router_id = await idOf(ROUTER, routerConfig);
  return { network_id, subnet_id, router_id, link: await make(INTERFACE, { router_id, subnet_id }) };
}

/** An external network whose first subnet has no free address. */
async function crowdedOutside() {
  const network = await admin.make("networking_network_v2", { name: uniqueName(), external: true });
  const network_id = network.state.id;
  const subnet = async (cidr: string) =>
    (await admin.make("networking_subnet_v2", { network_id, cidr, enable_dhcp: false })).state.id;
  const subnetIds = [await subnet("192.0.2.0/30"), await subnet("192.0.2.128/25")];
  const occupant = await admin.make(FLOATING, { pool: network_id, subnet_id: subnetIds[0] });
  return { network, network_id, subnetIds, occupant };
}

describe("a router", () => {
  test("leaving its gateway out keeps it, and no_gateway clears it with its addresses", async () => {
    const router = await make(ROUTER, { external_network_id: await publicId() });
    expect((await router.plan({})).action).toBe("none");
    expect(await router.apply({ no_gateway: true })).toMatchObject({ external_network_id: "", external_fixed_ip: [] });
    expect((await target.api.get(`network/routers/${router.state.id}`)).external_gateway_info).toBeNull();
    expect((await router.plan()).action).toBe("none");
  });

  test("lists of external subnets are tried in turn, and a taken floating IP says how to import it", async () => {
    const { network_id: pool, subnetIds, occupant } = await crowdedOutside();
    const router = await admin.make(ROUTER, { external_network_id: pool, external_subnet_ids: subnetIds });
    expect(router.state.external_fixed_ip).toMatchObject([{ subnet_id: subnetIds[1] }]);
    expect((await admin.make(FLOATING, { pool, subnet_ids: subnetIds })).state.subnet_id).toBe(subnetIds[1]);

    const { id, address } = occupant.state;
    await expect(admin.make(FLOATING, { pool, address })).rejects.toThrow(`import ADDRESS ${id}`);
  });

  test.runIf(!onLab)("a gateway that was added elsewhere is removed again under no_gateway", async () => {
    const router = await make(ROUTER, { no_gateway: true });
    const path = `network/routers/${router.state.id}`;
    await target.api.put(path, { router: { external_gateway_info: { network_id: await publicId() } } });
    await router.apply();
    expect((await target.api.get(path)).external_gateway_info).toBeNull();
  });

  test.runIf(!onLab)("its gateway's addresses settle in whatever order Neutron returns them", async () => {
    const { network_id, subnetIds } = await crowdedOutside();
    const external_fixed_ip = ["192.0.2.200", "192.0.2.201"].map((ip_address) => ({
      subnet_id: subnetIds[1],
      ip_address,
    }));
    rewrite(/routers/, { reply: ({ router }) => router.external_gateway_info.external_fixed_ips.reverse() });
    const router = await admin.make(ROUTER, { external_network_id: network_id, external_fixed_ip });
    expect(router.state.external_fixed_ip).toEqual(external_fixed_ip);
    const copy = await admin.blank(ROUTER);
    await copy.import(router.state.id);
    expect((await copy.plan(router.config)).action).toBe("none");
  });

  test.runIf(!onLab)("distributed, zone hints and the gateway's QoS policy are sent and read back", async () => {
    const { id } = await target.admin.post("network/qos/policies", { policy: { name: "slow" } });
    onTestFinished(() => target.admin.remove(`network/qos/policies/${id}`));
    const config = {
      distributed: true,
      availability_zone_hints: ["nova"],
      external_network_id: await publicId(),
      external_qos_policy_id: id,
    };
    const router_id = (await admin.make(ROUTER, config)).state.id;
    expect(await (await admin.blank(ROUTER)).import(router_id)).toMatchObject(config);
    expect(await admin.data(ROUTER, { distributed: true })).toMatchObject(config);
  });

  test("a gateway's setting without a gateway is refused in the plan", async () => {
    await expect((await blank(ROUTER)).plan({ enable_snat: true })).rejects.toThrow("needs external_network_id");
  });
});

describe("a router interface", () => {
  test("a second one on a subnet names the first, and says how to import it", async () => {
    const { link } = await routedSubnet();
    await expect(make(INTERFACE, link.config)).rejects.toThrow(`import ADDRESS ${link.state.id}`);
  });

  test.runIf(!onLab)(
    "a route through it is named, and removed only by force_destroy, which spares others",
    async () => {
      const { network_id, router_id, link } = await routedSubnet();
      const subnet_id = await idOf("networking_subnet_v2", { network_id, cidr: "10.1.0.0/24" });
      await make(INTERFACE, { router_id, subnet_id, force_destroy: true });
      const routes = [0, 1].map((n) => ({ destination: `172.16.${n}.0/24`, nexthop: `10.${n}.0.9` }));
      await target.api.put(`network/routers/${router_id}`, { router: { routes } });
      await expect(destroyInVain(link)).rejects.toThrow(/held by the route to 172.16.0.0\/24 [^,]*$/);
      await link.apply({ ...link.config, force_destroy: true });
      await link.destroy();
      expect((await data(ROUTER, { router_id })).routes).toEqual([
        { destination_cidr: "172.16.1.0/24", next_hop: "10.1.0.9" },
      ]);
    },
  );

  test("of two IPv6 subnets that share a port, each is imported and removed by itself", async () => {
    const network_id = await idOf("networking_network_v2");
    const subnet = (cidr: string) => idOf("networking_subnet_v2", { network_id, cidr, ip_version: 6 });
    const [a, b] = [await subnet("fd00:a::/64"), await subnet("fd00:b::/64")];
    const router_id = await idOf(ROUTER);
    const [first, second] = [
      await make(INTERFACE, { router_id, subnet_id: a }),
      await make(INTERFACE, { router_id, subnet_id: b }),
    ];
    expect(second.state.id).toBe(first.state.id);

    const copy = await blank(INTERFACE);
    await copy.import(first.state.id);
    expect((await copy.plan(first.config)).action).toBe("update");
    await copy.apply(first.config);
    expect((await copy.plan(second.config)).action).toBe("replace");
    await copy.destroy();
    expect(await first.refresh()).toBeNull();
    expect(await second.refresh()).not.toBeNull();
  });
});

describe.runIf(!onLab)("a floating IP", () => {
  async function twoPorts() {
    const { network_id, subnet_id, link } = await routedSubnet({ external_network_id: await publicId() });
    const port = (...addresses: string[]) =>
      idOf("networking_port_v2", { network_id, fixed_ip: addresses.map((ip_address) => ({ subnet_id, ip_address })) });
    return { link, a: await port("10.0.0.10"), b: await port("10.0.0.20") };
  }

  test("it is named as what holds a router interface", async () => {
    const { link, a } = await twoPorts();
    const { address } = (await make(FLOATING, { pool: "public", port_id: a })).state;
    await expect(destroyInVain(link)).rejects.toThrow(`held by floating IP ${address}`);
  });

  test("a move to another port sends the configured fixed address with it", async () => {
    const { a, b } = await twoPorts();
    const ip = await make(FLOATING, { pool: "public", port_id: a, fixed_ip: "10.0.0.10" });
    await expect(ip.apply({ ...ip.config, port_id: b })).rejects.toThrow("10.0.0.10");
    expect(ip.state.port_id).toBe(a);
    expect((await ip.apply({ pool: "public", port_id: b })).fixed_ip).toBe("10.0.0.20");
  });

  test("a delete does not take it from a port that the plan did not see", async () => {
    const { a } = await twoPorts();
    const ip = await make(FLOATING, { pool: "public" });
    await make(ASSOCIATE, { floating_ip: ip.state.address, port_id: a, fixed_ip: "10.0.0.10" });
    await expect(ip.destroy()).rejects.toThrow(`in use by port ${a}, which the plan did not show`);
  });

  test("an association that moves it warns, and destroying the former one leaves it there", async () => {
    const { a, b } = await twoPorts();
    const ip = await make(FLOATING, { pool: "public" });
    const former = await make(ASSOCIATE, { floating_ip: ip.state.address, port_id: a });
    const latter = await make(ASSOCIATE, { floating_ip: ip.state.address, port_id: b });
    expect(latter.warnings).toEqual([expect.stringContaining(`led to port ${a}`)]);
    await former.destroy();
    expect((await ip.refresh()).port_id).toBe(b);
  });

  test("its pool's new name keeps the address, and any other pool warns of losing it", async () => {
    const { network } = await crowdedOutside();
    const ip = await make(FLOATING, { pool: network.state.name });
    await network.apply({ ...network.config, name: "renamed" });
    expect((await ip.plan({ pool: "renamed" })).action).toBe("none");
    const warnings = [expect.stringContaining(`gives up ${ip.state.address}`)];
    expect(await ip.plan({ pool: "public" })).toMatchObject({ action: "replace", warnings });
  });
});

describe("a floating IP's DNS name", () => {
  const config = { pool: "public", dns_name: "www", dns_domain: "example.test." };

  test.runIf(!onLab)("is sent and read back", async () => {
    const { address } = (await make(FLOATING, config)).state;
    expect(await data(FLOATING, { address })).toMatchObject({ dns_name: "www", dns_domain: "example.test." });
  });

  test("is an error where Neutron has no external DNS and ignores it, as on the lab", async () => {
    if (!onLab) rewrite(/^POST .*floatingips$/, { reply: (body) => Object.assign(body.floatingip, { dns_name: "" }) });
    await expect(make(FLOATING, config)).rejects.toThrow("Neutron ignored dns_name");
  });
});
