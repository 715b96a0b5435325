import { describe, expect, onTestFinished, test } from "vitest";
import { neutronRefusal, useCloud } from "../../support/fine-points.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const { target, admin, blank, resource, make, intercept, rewrite, writesOf, destroyInVain } = useCloud();
const NETWORK = "networking_network_v2";
const SUBNET = "networking_subnet_v2";

describe("a network", () => {
  test("in use, it and its subnet name the port that holds them", async () => {
    const network = await make(NETWORK);
    const network_id = network.state.id;
    const subnet = await make(SUBNET, { network_id, cidr: "10.0.0.0/24" });
    const port = await make("networking_port_v2", { network_id, device_owner: "test:holder", device_id: "one" });
    const holder = `held by port ${port.state.id} (test:holder one)`;
    await expect(destroyInVain(network)).rejects.toThrow(holder);
    await expect(destroyInVain(subnet)).rejects.toThrow(holder);
  });

  test("a segment whose physical network the cloud chose settles, and its VLAN id changes in place", async () => {
    const network = await admin.make(NETWORK, { shared: false, segments: [{ network_type: "vlan" }] });
    expect(network.state.segments[0].physical_network).toBe("physnet1");
    expect((await network.plan()).action).toBe("none");
    expect((await network.plan({ segments: [{ network_type: "vlan", segmentation_id: 4095 }] })).action).toBe("update");
    expect((await network.plan({ segments: [{ network_type: "vxlan" }] })).action).toBe("replace");
  });

  test("several segments are sent and read back", async () => {
    const segments = ["a", "b"].map(() => ({ network_type: "flat", physical_network: uniqueName() }));
    const network = await admin.make(NETWORK, { segments });
    expect((await (await admin.blank(NETWORK)).import(network.state.id)).segments).toHaveLength(2);
    expect((await network.plan()).action).toBe("none");
  });

  test("an import manages all the tags that it finds", async () => {
    const copy = await blank(NETWORK);
    await copy.import((await make(NETWORK, { tags: ["a", "b"] })).state.id);
    expect((await copy.apply({ tags: ["a"] })).all_tags).toEqual(["a"]);
  });
});

describe("a subnet", () => {
  test("its segment can be set once in place, and a later change replaces it", async () => {
    const network_id = (await admin.make(NETWORK)).state.id;
    const [{ id: segment_id }] = await target.admin.get(`network/segments?network_id=${network_id}`);
    const subnet = await admin.make(SUBNET, { network_id, cidr: "10.0.0.0/24" });
    const { id } = subnet.state;
    await subnet.apply({ ...subnet.config, segment_id });
    expect(await target.admin.get(`network/subnets/${id}`)).toMatchObject({ segment_id });
    expect((await admin.data(SUBNET, { segment_id })).id).toBe(id);
    expect((await subnet.plan({ ...subnet.config, segment_id: id })).replacedBy).toEqual(["segment_id"]);
  });

  test("its gateway can be removed and restored, and another spelling of its range changes nothing", async () => {
    const config = { network_id: (await make(NETWORK)).state.id, cidr: "FD00:0:0:1::/64", ip_version: 6 };
    const subnet = await make(SUBNET, config);
    const { gateway_ip } = subnet.state;
    expect((await subnet.plan({ ...config, cidr: "fd00:0:0:1:0::/64" })).action).toBe("none");
    expect((await subnet.apply({ ...config, no_gateway: true })).gateway_ip).toBe("");
    expect((await subnet.apply(config)).gateway_ip).toBe(gateway_ip);
  });

  test.each([
    [{ cidr: "10.0.0.0/33" }, /CIDR form.*\[at cidr\]/],
    [{ cidr: "10.0.0.0" }, /CIDR form.*\[at cidr\]/],
    [{ cidr: "fd00::/64" }, /set ip_version = 6/],
    [{ gateway_ip: "10.0.0.256" }, /must be an IP address.*\[at gateway_ip\]/],
    [{ gateway_ip: "10.0.0.1", no_gateway: true }, /only one of gateway_ip and no_gateway/],
    [{ dns_nameservers: ["ns.example"] }, /must be an IP address.*\[at dns_nameservers.0\]/],
    [{ prefix_length: 24 }, /needs subnetpool_id/],
  ])("bad input is refused in the plan: %j", async (config, message) => {
    await expect((await blank(SUBNET)).plan({ network_id: "n", ...config })).rejects.toThrow(message);
  });
});

describe.runIf(!onLab)("what the lab lacks, or would show to every other test", () => {
  test("shared, zone hints and VLAN transparency are sent and read back", async () => {
    const config = { shared: true, availability_zone_hints: ["nova"], transparent_vlan: true };
    const network = await admin.make(NETWORK, config);
    expect(await (await blank(NETWORK)).import(network.state.id)).toMatchObject(config);
    await network.apply({ ...config, shared: false });
    expect(await target.api.exists(`network/networks/${network.state.id}`)).toBe(false);
  });

  test("dns_publish_fixed_ip is sent, and cleared when it is left out", async () => {
    const config = { network_id: (await make(NETWORK)).state.id, cidr: "10.0.0.0/24" };
    const subnet = await make(SUBNET, { ...config, dns_publish_fixed_ip: true });
    const isPublished = async () => (await target.api.get(`network/subnets/${subnet.state.id}`)).dns_publish_fixed_ip;
    expect(await isPublished()).toBe(true);
    await subnet.apply(config);
    expect(await isPublished()).toBe(false);
  });

  test("value_specs reach the create request of every type that has them", async () => {
    const network_id = (await make(NETWORK)).state.id;
    for (const [type, config] of Object.entries({
      [NETWORK]: {},
      [SUBNET]: { network_id, cidr: "10.0.0.0/24" },
      networking_port_v2: { network_id },
      networking_router_v2: {},
      networking_floatingip_v2: { pool: "public" },
    })) {
      const object = await make(type, { ...config, value_specs: { description: "specified" } });
      expect(object.state.description, type).toBe("specified");
    }
  });
});

describe.runIf(!onLab)("when things go wrong", () => {
  test("a delete is repeated while the object is in use", async () => {
    const network = await make(NETWORK);
    let refusals = 2;
    intercept(/^DELETE/, () => (refusals-- > 0 ? neutronRefusal(409, "NetworkInUse", "In use.") : undefined));
    expect(await writesOf(() => network.destroy())).toHaveLength(3);
    expect(network.state).toBeNull();
  });

  test("a change of tags alone sends no empty update", async () => {
    const network = await make(NETWORK);
    expect(await writesOf(() => network.apply({ tags: ["a"] }))).toEqual([expect.stringMatching(/^PUT .*\/tags$/)]);
  });

  test("the id is saved when tagging fails", async () => {
    const network = await resource(NETWORK);
    intercept(/tags$/, () => neutronRefusal(400, "InvalidInput", "No tags today."));
    await expect(network.apply({ tags: ["a"] })).rejects.toThrow("No tags today.");
    expect(await target.api.exists(`network/networks/${network.state.id}`)).toBe(true);
  });

  test("the id is saved when the wait times out", async () => {
    await make(NETWORK);
    const network = await resource(NETWORK);
    rewrite(/networks/, { reply: (body) => Object.assign(body.network, { status: "BUILD" }) });
    await expect(network.apply({ timeouts: { create: "300ms" } })).rejects.toThrow(/timed out after 300ms/i);
    expect(await target.api.exists(`network/networks/${network.state.id}`)).toBe(true);
  });

  test("status ERROR fails a create, but not a refresh", async () => {
    const network = await resource(NETWORK);
    rewrite(/networks/, { reply: (body) => Object.assign(body.network, { status: "ERROR" }) });
    await expect(network.apply({})).rejects.toThrow("status ERROR");
    expect(await network.refresh()).not.toBeNull();
  });

  test("a half-done update records what was done", async () => {
    const network = await make(NETWORK, { name: "old", tags: ["old"] });
    const stop = intercept(/tags$/, () => neutronRefusal(400, "InvalidInput", "No tags today."));
    await expect(network.apply({ name: "new", tags: ["new"] })).rejects.toThrow("No tags today.");
    expect(network.state).toMatchObject({ name: "new", tags: ["old"] });
    stop();
    expect((await network.apply()).all_tags).toEqual(["new"]);
  });

  test("a full quota is reported at once, and is not taken for a collision", async () => {
    const quota = `network/quotas/${target.api.projectId}`;
    await target.admin.put(quota, { quota: { floatingip: 0, force: true } });
    onTestFinished(() => target.admin.call("DELETE", quota));
    const ip = await resource("networking_floatingip_v2");
    const writes = await writesOf(() => expect(ip.apply({ pool: "public" })).rejects.toThrow(/OverQuota.*a quota/s));
    expect(writes).toHaveLength(1);
    expect(ip.state).toBeNull();
  });
});

describe.runIf(!onLab)("on a cloud with few extensions", () => {
  const bare = useCloud({
    withoutExtensions: [
      ...["binding", "dns-integration", "dns-domain-ports", "ext-gw-mode", "port-security", "qos", "segment"],
      ...["standard-attr-tag", "stateful-security-group", "subnet-dns-publish-fixed-ip", "vlan-transparent"],
    ],
  });

  test("what asks for none of them is created, found and settles", async () => {
    const network = await bare.make(NETWORK, { name: "a", transparent_vlan: false, dns_domain: "", tags: [] });
    const network_id = network.state.id;
    const external_network_id = (await bare.data(NETWORK, { name: "public", transparent_vlan: false })).id;
    for (const object of [
      network,
      await bare.make(SUBNET, { network_id, cidr: "10.0.0.0/24", dns_publish_fixed_ip: false }),
      await bare.make("networking_port_v2", { network_id }),
      await bare.make("networking_secgroup_v2", { name: "a" }),
      await bare.make("networking_router_v2", { external_network_id }),
      await bare.make("networking_floatingip_v2", { pool: "public" }),
    ]) {
      expect((await object.plan()).action, object.typeName).toBe("none");
    }
  });

  test("an argument that needs one is refused, not dropped", async () => {
    await expect(bare.make(NETWORK, { dns_domain: "a.example." })).rejects.toThrow(/Unrecognized.*dns_domain/);
    await expect(bare.make(NETWORK, { tags: ["a"] })).rejects.toThrow(/tags.*the extension/s);
  });
});
