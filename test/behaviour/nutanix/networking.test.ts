import fc from "fast-check";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { drive } from "../../support/driver.ts";
import { useNutanix } from "../../support/nutanix.ts";

const SUBNETS = "networking/config/subnets";
const VPCS = "networking/config/vpcs";
const FLOATING_IPS = "networking/config/floating-ips";

const ip = (value: string) => [{ value }];
const ipv4 = (value: string) => [{ ipv4: ip(value) }];
const prefix = (value: string, prefix_length = 16) => ({ ip: ip(value), prefix_length });
const ipConfig = (last: string, more = {}) => [
  {
    ipv4: [
      { ip_subnet: [prefix("10.5.0.0", 24)], pool_list: [{ start_ip: ip("10.5.0.10"), end_ip: ip(last) }], ...more },
    ],
  },
];

function usePrism(options = {}) {
  const target = useNutanix(options);
  const prism = {
    target,
    provider: undefined,
    cluster: "",
    external: "",
    blank: (type: string) => prism.provider.resource(`nutanix_${type}`),
    data: (type: string, config = {}) => prism.provider.data(`nutanix_${type}`, config),
    /** Destroyed when the test ends, last first. */
    async make(type: string, config) {
      const made = prism.blank(type);
      onTestFinished(() => made.destroy());
      await made.apply(config);
      return made;
    },
    vlan: (more = {}) => ({
      name: "lan",
      subnet_type: "VLAN",
      cluster_reference: prism.cluster,
      network_id: 7,
      ...more,
    }),
    vlanV3: (more = {}) => ({ name: "lan", subnet_type: "VLAN", cluster_uuid: prism.cluster, vlan_id: 7, ...more }),
    vpc: (more = {}) =>
      prism.make("vpc_v2", { name: "app", external_subnets: [{ subnet_reference: prism.external }], ...more }),
    overlay: (vpc) =>
      prism.make("subnet_v2", {
        name: "web",
        subnet_type: "OVERLAY",
        vpc_reference: vpc.state.id,
        ip_config: ipConfig("10.5.0.99"),
      }),
    /** Edits the replies to reads of networking objects, until the test ends. */
    rewrite(edit: (body) => void) {
      onTestFinished(
        target.simulator.intercept(async (request) => {
          const isOurs = /\/(subnets|vpcs|floating.ips)/.test(request.url) && request.method === "GET";
          if (!isOurs || request.headers.has("x-forwarded")) return undefined;
          const reply = await fetch(request.url, { headers: [...request.headers, ["x-forwarded", "1"]] });
          const body = await reply.json();
          edit(body);
          return Response.json(body, { status: reply.status, headers: { etag: reply.headers.get("etag") ?? "" } });
        }),
      );
    },
  };
  beforeAll(async () => {
    prism.provider = await drive(target.provider, target.env);
    const external = await prism.data("subnet", { subnet_name: "external" });
    Object.assign(prism, { cluster: external.cluster_uuid, external: external.id });
  });
  return prism;
}

const prism = usePrism();
const { target, make, blank, data, vlan, vlanV3 } = prism;
const actionOf = async (driven, config?) => (await driven.plan(config)).action;

describe("subnets", () => {
  test("VLAN 0 is sent by both generations, and an unmanaged subnet has no IP settings", async () => {
    for (const subnet of [
      await make("subnet", vlanV3({ vlan_id: 0 })),
      await make("subnet_v2", vlan({ network_id: 0 })),
    ]) {
      const found = await target.api.get(`${SUBNETS}/${subnet.state.id}`);
      expect([found.networkId, found.ipConfig, await actionOf(subnet)]).toEqual([0, undefined, "none"]);
    }
    expect(await actionOf(await make("subnet", vlanV3()), vlanV3({ vlan_id: 0 }))).toBe("replace");
  });

  test("editing a pool keeps what the configuration leaves out", async () => {
    const server = { dhcp_server_address: ip("10.5.0.2") };
    const subnet = await make("subnet_v2", vlan({ ip_config: ipConfig("10.5.0.20", server) }));
    await subnet.apply(vlan({ ip_config: ipConfig("10.5.0.30") }));
    expect((await target.api.get(`${SUBNETS}/${subnet.state.id}`)).ipConfig[0].ipv4).toMatchObject({
      dhcpServerAddress: { value: "10.5.0.2" },
      poolList: [{ endIp: { value: "10.5.0.30" } }],
    });
  });

  test("an emptied list or map is emptied in Prism", async () => {
    const options = (search_domains) => vlan({ dhcp_options: [{ domain_name: "a.test", search_domains }] });
    const subnet = await make("subnet_v2", options(["a.test"]));
    expect((await subnet.apply(options([]))).dhcp_options).toMatchObject([
      { domain_name: "a.test", search_domains: [] },
    ]);

    const old = await make(
      "subnet",
      vlanV3({ dhcp_options: { domain_name: "a.test" }, dhcp_domain_search_list: ["a"] }),
    );
    await old.apply(vlanV3({ dhcp_options: {}, dhcp_domain_search_list: [] }));
    expect(Object.keys((await target.api.get(`${SUBNETS}/${old.state.id}`)).dhcpOptions)).toEqual(["$objectType"]);
    expect(await actionOf(old)).toBe("none");
  });

  test("a new network gets a new DHCP server", async () => {
    const subnet = await make("subnet", vlanV3({ subnet_ip: "10.5.0.0", prefix_length: 24 }));
    await subnet.apply(vlanV3({ subnet_ip: "10.6.0.0", prefix_length: 24 }));
    expect([subnet.state.dhcp_server_address.ip, await actionOf(subnet)]).toEqual(["10.6.0.254", "none"]);
  });

  test("categories are set, outlive other changes, and are taken off", async () => {
    const { extId } = await target.api.post("prism/config/categories", { key: "Zone", value: "lan" });
    const categoriesOf = async ({ state }) => (await target.api.get(`${SUBNETS}/${state.id}`)).metadata.categoryIds;
    const subnet = await make("subnet_v2", vlan({ metadata: [{ category_ids: [extId] }] }));
    const old = await make("subnet", vlanV3({ categories: [{ name: "Zone", value: "lan" }] }));
    await subnet.apply(vlan({ name: "renamed" }));
    await old.apply(vlanV3({ name: "renamed" }));
    expect([await categoriesOf(subnet), await categoriesOf(old)]).toEqual([[extId], [extId]]);
    await subnet.apply(vlan({ metadata: [{ category_ids: [] }] }));
    expect(await categoriesOf(subnet)).toBeUndefined();
  });

  test("the number that Prism gives an overlay is no change", async () => {
    const subnet = await prism.overlay(await prism.vpc());
    prism.rewrite((body) => Object.assign(body.data, body.data.subnetType && { networkId: 70_001 }));
    expect([await actionOf(subnet), subnet.state.network_id]).toEqual(["none", 70_001]);
  });

  test("subnets of one name are told apart by a filter, and never guessed", async () => {
    await make("subnet", vlanV3());
    const wanted = await make("subnet", vlanV3({ vlan_id: 8 }));
    await expect(data("subnet", { subnet_name: "lan" })).rejects.toThrow(/2 subnets are named "lan"/);
    for (const [name, value] of [
      ["vlan_id", "8"],
      ["uuid", wanted.state.id],
    ]) {
      const additional_filter = [{ name, values: ["9", value] }];
      expect((await data("subnet", { subnet_name: "lan", additional_filter })).id).toBe(wanted.state.id);
      await expect(data("subnet", { subnet_id: prism.external, additional_filter })).rejects.toThrow(/does not match/);
    }
    const metadata = [{ sort_attribute: "vlan_id", sort_order: "DESCENDING", offset: 1, length: 2 }];
    expect((await data("subnets", { metadata })).entities.map(({ vlan_id }) => vlan_id)).toEqual([8, 7]);
  });
});

describe("VPCs and floating IPs", () => {
  test("the grouping and order of routable prefixes do not matter", async () => {
    const [a, b] = [prefix("172.20.0.0"), prefix("172.21.0.0")];
    const vpc = await prism.vpc({ externally_routable_prefixes: [{ ipv4: [b] }, { ipv4: [a] }] });
    expect(await actionOf(vpc)).toBe("none");
    expect(await actionOf(vpc, { ...vpc.config, externally_routable_prefixes: [{ ipv4: [a, b] }] })).toBe("none");
    await vpc.apply({ ...vpc.config, externally_routable_prefixes: [{ ipv4: [a] }] });
    expect((await target.api.get(`${VPCS}/${vpc.state.id}`)).externallyRoutablePrefixes).toHaveLength(1);
  });

  test("what is in use is not deleted, and stays in state", async () => {
    const vpc = await prism.vpc();
    await prism.overlay(vpc);
    await expect(vpc.destroy()).rejects.toThrow(/in use by the subnet web/);
    expect(await actionOf(vpc)).toBe("none");
    await expect(target.api.remove(`v3/subnets/${prism.external}`)).rejects.toThrow(/in use by the VPC app/);
  });

  test("names stand for ids, and going from one to the other keeps the address", async () => {
    const vpc = await make("vpc", { name: "old", external_subnet_reference_name: ["external"] });
    expect(vpc.state.external_subnet_reference_uuid).toEqual([prism.external]);
    const to = { vpc_reference_name: "old", private_ip: "10.5.0.20" };
    const floating = await make("floating_ip", { external_subnet_reference_name: "external", ...to });
    const { id } = floating.state;
    expect(floating.state.vpc_reference_uuid).toBe(vpc.state.id);
    expect(await actionOf(floating, { external_subnet_reference_name: "primary", ...to })).toBe("replace");

    await floating.apply({ external_subnet_reference_uuid: prism.external });
    expect(floating.state).toMatchObject({ id, vpc_reference_uuid: "" });
    await expect(floating.apply({ external_subnet_reference_name: "primary" })).rejects.toThrow(/on another subnet/);
  });

  test("a floating IP goes from a NIC to an address to nowhere, and keeps its own", async () => {
    const vpc = await prism.vpc();
    const subnet = await prism.overlay(vpc);
    const nics = [{ networkInfo: { subnet: { extId: subnet.state.id } } }];
    const vm = await target.api.post("vmm/ahv/config/vms", { name: "web", cluster: { extId: prism.cluster }, nics });
    onTestFinished(() => target.api.remove(`vmm/ahv/config/vms/${vm.extId}`));
    const nic = vm.nics[0].extId;
    await expect(subnet.destroy()).rejects.toThrow(/in use by the VM web/);

    const old = await make("floating_ip", {
      external_subnet_reference_uuid: prism.external,
      vm_nic_reference_uuid: nic,
    });
    expect([await actionOf(old), old.state.vpc_reference_uuid]).toEqual(["none", vpc.state.id]);
    await old.destroy();

    const to = (...association) => ({ name: "web", external_subnet_reference: prism.external, association });
    const floating = await make("floating_ip_v2", to({ vm_nic_association: [{ vm_nic_reference: nic }] }));
    const { floating_ip_value } = floating.state;
    expect([await actionOf(floating), floating.state.private_ip]).toEqual(["none", "10.5.0.10"]);
    await floating.apply(
      to({ private_ip_association: [{ vpc_reference: vpc.state.id, private_ip: ipv4("10.5.0.7") }] }),
    );
    expect(floating.state).toMatchObject({ vm_nic_reference: "", private_ip: "10.5.0.7" });
    await floating.apply(to());
    expect(floating.state).toMatchObject({ floating_ip_value, association_status: "NOT_ASSOCIATED" });
    await expect(floating.apply({ ...to(), load_balancer_session_reference: nic })).rejects.toThrow(/load balancer/);
  });
});

test("metadata.uuid stays known through an update, so nothing that refers to it is replaced", async () => {
  const vpc = await make("vpc", { name: "old", external_subnet_reference_uuid: [prism.external] });
  const floating = await make("floating_ip", { external_subnet_reference_uuid: prism.external });
  for (const [driven, change] of [
    [await make("subnet", vlanV3()), { name: "renamed" }],
    [vpc, { name: "renamed" }],
    [floating, { vpc_reference_uuid: vpc.state.id, private_ip: "10.5.0.7" }],
  ]) {
    const { action, planned } = await driven.plan({ ...driven.config, ...change });
    expect([action, planned.metadata.uuid]).toEqual(["update", driven.state.id]);
  }
});

test.each([
  ["subnet", () => vlanV3({ vlan_id: 4096 }), "vlan_id"],
  ["subnet", () => vlanV3({ ip_config_pool_list_ranges: ["10.0.0.1-10.0.0.9"] }), "ip_config_pool_list_ranges"],
  [
    "subnet",
    () => vlanV3({ subnet_ip: "10.0.0.0", prefix_length: 24, ip_config_pool_list_ranges: ["10.0.0.5 10.0.1.5"] }),
    "ip_config_pool_list_ranges",
  ],
  ["subnet", () => vlanV3({ dhcp_options: { domain: "a.test" } }), "dhcp_options"],
  ["subnet_v2", () => vlan({ ip_config: ipConfig("10.5.1.9") }), "ip_config"],
  ["subnet_v2", () => vlan({ ip_config: ipConfig("10.5.0") }), "ip_config"],
  ["subnet_v2", () => ({ name: "a", subnet_type: "OVERLAY" }), "vpc_reference"],
  ["vpc", () => ({ name: "a", external_subnet_reference_name: ["none"] }), "external_subnet_reference_name"],
  ["floating_ip", () => ({ external_subnet_reference_name: "external", private_ip: "10.0.0.1" }), "vpc_reference_uuid"],
  ["floating_ip_v2", () => ({ name: "a", association: [{}] }), "association"],
])("bad input %#: %s is refused before anything is created", async (type, config, argument) => {
  const start = target.simulator.requests.length;
  await expect(blank(type).apply(config())).rejects.toThrow(`[at ${argument}`);
  expect(target.simulator.requests.slice(start).filter(({ path }) => !path.endsWith("/list"))).toEqual([]);
});

describe("state that the incumbent wrote plans nothing", () => {
  async function expectTakeover(type: string, config, state, version = 0) {
    const { id } = (await make(type, config)).state;
    const heir = blank(type);
    await heir.inherit({ id, ...config, ...state }, version);
    expect(await actionOf(heir, config), type).toBe("none");
  }

  test.each([
    [0, {}],
    [1, []],
  ])("a v3 subnet of schema version %i", (version, categories) => {
    const config = vlanV3({ subnet_ip: "10.5.0.0", prefix_length: 24, dhcp_options: { domain_name: "a.test" } });
    const state = {
      categories,
      description: "",
      default_gateway_ip: "",
      dhcp_options: { boot_file_name: "", domain_name: "a.test", tftp_server_name: "" },
      dhcp_server_address: { ip: "10.5.0.254" },
      dhcp_server_address_port: 0,
      is_external: false,
      vpc_reference_uuid: null,
      timeouts: null,
    };
    return expectTakeover("subnet", config, state, version);
  });

  test("the other types", async () => {
    const zero = (value: string) => [{ value, prefix_length: 0 }];
    const network = { ip: zero("10.5.0.0"), prefix_length: 24 };
    const pool_list = [{ start_ip: zero("10.5.0.10"), end_ip: zero("10.5.0.20") }];
    await expectTakeover("subnet_v2", vlan({ ip_config: ipConfig("10.5.0.20") }), {
      description: "",
      migration_state: "UNKNOWN",
      virtual_switch: [],
      ip_config: [{ ipv4: [{ ip_subnet: [network], pool_list, default_gateway_ip: [] }], ipv6: [] }],
    });
    await expectTakeover(
      "vpc_v2",
      { name: "a", externally_routable_prefixes: [{ ipv4: [prefix("10.5.0.0", 24)] }] },
      { description: "", externally_routable_prefixes: [{ ipv4: [network], ipv6: [] }] },
    );
    const ids = { external_subnet_reference_uuid: [prism.external] };
    await expectTakeover("vpc", { name: "b", external_subnet_reference_name: ["external"] }, ids);
    const unassociated = { external_subnet_reference_uuid: prism.external, private_ip: "", vpc_reference_uuid: null };
    await expectTakeover("floating_ip", { external_subnet_reference_name: "external" }, unassociated);
    await expectTakeover(
      "floating_ip_v2",
      { name: "c", external_subnet_reference: prism.external },
      { description: "", association: [], association_status: "$UNKNOWN", load_balancer_session_reference: null },
    );
  });
});

test("any field of a reply may be absent", async () => {
  const vpc = await prism.vpc({ externally_routable_prefixes: [{ ipv4: [prefix("172.20.0.0")] }] });
  const dhcp_options = [{ domain_name_servers: ipv4("192.0.2.53") }];
  const subnet = await make(
    "subnet_v2",
    vlan({ ip_config: ipConfig("10.5.0.20"), reserved_ip_addresses: ip("10.5.0.3"), dhcp_options }),
  );
  const association = [{ private_ip_association: [{ vpc_reference: vpc.state.id, private_ip: ipv4("10.5.0.7") }] }];
  const floating = await make("floating_ip_v2", { name: "a", external_subnet_reference: prism.external, association });
  const objects = [
    ["subnet", subnet, vlanV3(), "subnet_id"],
    ["vpc", vpc, { name: "app" }, "vpc_uuid"],
    ["floating_ip", floating, { external_subnet_reference_uuid: prism.external }, "floating_ip_uuid"],
  ];

  let drops: Iterator<boolean> = [].values();
  function thin(value) {
    if (typeof value !== "object" || value === null) return;
    for (const key of Object.keys(value)) {
      if (!Array.isArray(value) && drops.next().value) delete value[key];
      else thin(value[key]);
    }
  }
  prism.rewrite((body) => [body.data, body.metadata, body.spec, body.status].forEach(thin));

  const oneInFive = fc.infiniteStream(fc.noBias(fc.nat(4)).map((n) => n === 0));
  const property = fc.asyncProperty(oneInFive, async (stream) => {
    drops = stream;
    for (const [type, { state, config }, v3Config, idArgument] of objects) {
      for (const [name, wanted] of [
        [type, v3Config],
        [`${type}_v2`, config],
      ]) {
        const driven = blank(name);
        expect((await driven.import(state.id)).id).toBe(state.id);
        await driven.plan(wanted);
      }
      await data(type, { [idArgument]: state.id });
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 12, endOnFailure: true });
});

describe("on v4.0", () => {
  const oldest = usePrism({ version: "v4.0" });

  test("every type is created, changed and settled", async () => {
    const vpc = await oldest.vpc();
    const subnet = await oldest.overlay(vpc);
    const floating = await oldest.make("floating_ip_v2", { name: "a", external_subnet_reference: oldest.external });
    for (const [path, driven] of [
      [VPCS, vpc],
      [SUBNETS, subnet],
      [FLOATING_IPS, floating],
    ]) {
      await driven.apply({ ...driven.config, name: "renamed" });
      const { name } = await oldest.target.api.get(`${path}/${driven.state.id}`);
      expect([name, await actionOf(driven)]).toEqual(["renamed", "none"]);
    }
  });
});
