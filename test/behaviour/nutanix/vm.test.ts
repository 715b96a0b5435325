import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { refusal } from "../../support/nutanix-placement.ts";
import { address, cloudInit, copyOf, disk, GIB, TYPE, useVms, VMS } from "./vm-scene.ts";

const older = (network, backing = {}) => ({ network_info: [network], backing_info: [backing] });
const newer = (network, backing = {}) => ({
  nic_network_info: [{ virtual_ethernet_nic_network_info: [network] }],
  nic_backing_info: [{ virtual_ethernet_nic: [backing] }],
});

describe.each(["v4.0", "latest"])("NICs on %s", (version) => {
  const { target, site, config, resource, cloud, make, writesOf } = useVms({ version });
  const on = (ext_id = site.subnet) => ({ subnet: [{ ext_id }] });

  test.each([
    ["older", older, newer],
    ["newer", newer, older],
  ])("work in the %s spelling, and the other is no change", async (_, spell, other) => {
    const macs = [1, 2, 3].map((last) => ({ mac_address: `50:6B:8D:AA:00:0${last}` }));
    const vm = await make({ nics: macs.map((mac) => spell(on(), mac)) });
    const [first, , last] = vm.state.nics.map(({ ext_id }) => ext_id);
    expect((await vm.plan(config({ nics: macs.map((mac) => other(on(), mac)) }))).action).toBe("none");

    const edited = config({ nics: [spell(on(), macs[0]), spell(on(), { ...macs[2], is_connected: false })] });
    expect(await writesOf(() => vm.apply(edited))).toEqual(["DELETE nics", "PUT nics"]);
    expect((await cloud(vm)).nics).toMatchObject([
      { extId: first, backingInfo: { isConnected: true } },
      { extId: last, backingInfo: { isConnected: false } },
    ]);
    expect((await vm.plan()).action).toBe("none");
  });

  test("move to another subnet in place", async () => {
    const body = { name: "other", subnetType: "VLAN", networkId: 77, clusterReference: site.cluster };
    const { extId } = await target.api.post("networking/config/subnets", body);
    const vm = await make({ nics: [newer(on())] });
    const [{ ext_id }] = vm.state.nics;
    await vm.apply(config({ nics: [newer(on(extId))] }));
    expect((await cloud(vm)).nics).toMatchObject([{ extId: ext_id, networkInfo: { subnet: { extId } } }]);
    expect((await vm.plan()).action).toBe("none");
  });

  test("are refused if their spellings disagree", async () => {
    const nics = [{ ...older(on("a")), ...newer(on("b")) }];
    await expect(resource().plan(config({ nics }))).rejects.toThrow(/network_info and nic_network_info disagree/);
  });

  test.runIf(version === "v4.0")("are refused if they need v4.2, as is a project", async () => {
    for (const more of [{ nics: [{ nic_backing_info: [{ sriov_nic: [{}] }] }] }, { project: [{ ext_id: "p" }] }]) {
      await expect(resource().plan(config(more))).rejects.toThrow(/needs API v4\.2/);
    }
  });
});

describe("a VM", () => {
  const { target, site, config, resource, cloud, make, writesOf, intercept } = useVms({ staleEtagFails: "task" });
  const RESTART = ["POST shutdown", "PUT vms", "POST power-on"];
  const base = { num_sockets: 2, num_numa_nodes: 2, memory_size_bytes: 2 * GIB };
  const bootDevice = [{ boot_device_disk: [{ disk_address: address(0) }] }];
  const full = () => ({
    ...base,
    ...cloudInit("a"),
    disks: [disk(1, 2), disk(0, 10, copyOf(site.image))],
    nics: [older({ subnet: [{ ext_id: site.subnet }] })],
  });

  test.each([
    [{ name: "renamed", num_sockets: 4, memory_size_bytes: 4 * GIB }, ["PUT vms"]],
    [{ memory_size_bytes: GIB }, RESTART],
    [{ num_numa_nodes: 0 }, RESTART],
    [{ boot_config: [{ legacy_boot: [{ boot_order: ["NETWORK", "DISK"] }] }] }, RESTART],
    [{ boot_config: [{ legacy_boot: [{ boot_device: bootDevice }] }] }, RESTART],
    [{ boot_config: [{ uefi_boot: [{}] }] }, RESTART],
    [{ num_cores_per_socket: 2, power_state: "OFF" }, ["POST shutdown", "PUT vms"]],
  ])("takes %j by %j, as the plan says", async (edit, writes) => {
    const vm = await make({ ...base, disks: [disk(0, 1)] });
    const edited = config({ ...base, disks: [disk(0, 1)], ...edit });
    expect(/will be restarted/.test((await vm.plan(edited)).warnings.join())).toBe(writes === RESTART);
    expect(await writesOf(() => vm.apply(edited))).toEqual(writes);
    expect((await vm.plan()).action).toBe("none");
  });

  test("is powered on again after a refused edit", async () => {
    const vm = await make();
    intercept(/^PUT /, () => refusal());
    await expect(vm.apply(config({ num_cores_per_socket: 2 }))).rejects.toThrow(/Refused by the test/);
    expect(vm.state).toMatchObject({ power_state: "ON", num_cores_per_socket: 1 });
  });

  test("reports a setting that Prism accepts and does not apply", async () => {
    const vm = await make();
    intercept(/^PUT /, () => Response.json({ data: {} }));
    const boot_config = [{ legacy_boot: [{ boot_order: ["NETWORK"] }] }];
    await expect(vm.apply(config({ boot_config }))).rejects.toThrow(/accepted the new boot_config, but/);
  });

  test("has its power cut, with a warning, if it cannot be shut down", async () => {
    const vm = await make();
    intercept(/shutdown$/, () => refusal());
    await vm.apply(config({ power_state: "OFF" }));
    expect([vm.state.power_state, ...vm.warnings]).toEqual(["OFF", expect.stringContaining("power was cut")]);
  });

  test("changes GPUs while off, and guest tools by their own request", async () => {
    const gpu = (device_id) => ({ device_id, mode: "PASSTHROUGH_COMPUTE", vendor: "NVIDIA" });
    const vm = await make({ gpus: [gpu(1), gpu(2)] });
    await vm.apply(config({ gpus: [gpu(2), gpu(3)] }));
    const found = await cloud(vm);
    expect([found.powerState, ...found.gpus.map(({ deviceId }) => deviceId)]).toEqual(["ON", 2, 3]);

    // The simulator has no guest tools.
    let guestTools = { isEnabled: false, capabilities: ["VSS_SNAPSHOT"] };
    intercept(/^GET .*vms\/[^/]+$/, () => Response.json({ data: { ...found, guestTools } }));
    intercept(/guest-tools$/, async (request) => {
      if (request.method === "PUT") guestTools = await request.clone().json();
      return Response.json({ data: guestTools });
    });
    await vm.apply({ ...vm.config, guest_tools: [{ is_enabled: true, capabilities: [] }] });
    expect(guestTools).toEqual({ isEnabled: true, capabilities: [] });
  });

  test("is in state when its first power-on fails", async () => {
    const vm = resource();
    intercept(/power-on$/, () => refusal());
    await expect(vm.apply(config())).rejects.toThrow(/Refused by the test/);
    expect((await cloud(vm)).powerState).toBe("OFF");
    await vm.destroy();
  });

  test("keeps fields that the provider does not know through a PUT", async () => {
    const { extId } = await target.api.post(VMS, {
      name: "vm",
      cluster: { extId: site.cluster },
      customAttributes: ["a:b"],
    });
    const vm = resource();
    await vm.import(extId);
    await vm.apply(config({ description: "new" }));
    expect(await cloud(vm)).toMatchObject({ description: "new", customAttributes: ["a:b"] });
  });

  test("has categories as a set", async () => {
    const made = await Promise.all(
      ["a", "b", "c"].map((key) => target.api.post("prism/config/categories", { key, value: "x" })),
    );
    const [a, b, c] = made.map(({ extId }) => ({ ext_id: extId }));
    const vm = await make({ categories: [a, b] });
    expect((await vm.plan(config({ categories: [b, a] }))).action).toBe("none");
    await vm.apply(config({ categories: [c, b] }));
    expect((await cloud(vm)).categories.map(({ extId }) => extId).sort()).toEqual([b.ext_id, c.ext_id].sort());
  });

  test("runs on the host that is named", async () => {
    const vm = await make();
    for (const ext_id of site.hosts) {
      await vm.apply(config({ host: [{ ext_id }] }));
      expect((await cloud(vm)).host.extId).toBe(ext_id);
    }
    await vm.apply({ ...vm.config, power_state: "OFF" });
    expect((await vm.plan()).action).toBe("none");
  });

  test("stays off while its one host is down, and one apply brings it back", async () => {
    const host = site.hosts[2];
    const vm = await make({ host_affinity: [{ host_ext_ids: [host] }] });
    await target.failHost(host);
    const whileDown = await vm.plan().finally(() => target.recoverHost(host));
    expect(whileDown).toMatchObject({ action: "none", warnings: [expect.stringContaining(`(${host}) is down`)] });
    await vm.apply();
    expect(await cloud(vm)).toMatchObject({ powerState: "ON", host: { extId: host } });
  });

  test("sends custom values bare, and is replaced when its customization changes", async () => {
    const pairs = [
      { name: "n", value: [{ integer: 0 }] },
      { name: "s", value: [{ string: "x" }] },
    ];
    const withPairs = (key_value_pairs) => ({
      guest_customization: [
        { config: [{ sysprep: [{ sysprep_script: [{ custom_key_values: [{ key_value_pairs }] }] }] }] },
      ],
    });
    let sent = null;
    intercept(/^POST .*vms$/, async (request) => {
      sent = await request.clone().json();
    });
    const vm = await make(withPairs(pairs));
    expect(sent.guestCustomization.config.sysprepScript.keyValuePairs).toEqual([
      { name: "n", value: 0 },
      { name: "s", value: "x" },
    ]);
    expect((await vm.plan(config(withPairs(pairs.toReversed())))).action).toBe("none");
    expect((await vm.plan(config(cloudInit("b")))).replacedBy).toEqual(["guest_customization"]);
  });

  test.each([0, 1])("plans nothing from the incumbent's state of version %i", async (version) => {
    const made = await make(full());
    const { id, disks, nics } = made.state;
    const { host_affinity: _, timeouts: __, ...common } = made.state;
    // It lists disks in Prism's order, and the drive that Prism added.
    const [{ extId, diskAddress }] = (await cloud(made)).cdRoms;
    const cd_roms = [
      { ext_id: extId, iso_type: "GUEST_CUSTOMIZATION", disk_address: address(diskAddress.index, diskAddress.busType) },
    ];
    const oldNics = nics.map(({ ext_id, backing_info, network_info }) => ({ ext_id, backing_info, network_info }));
    const state = { ...common, id, cd_roms, disks: disks.toReversed(), nics: version === 0 ? oldNics : nics };

    const vm = resource();
    await vm.inherit(state, version);
    expect(await vm.plan(config(full()))).toMatchObject({ action: "none", warnings: [] });
    expect(await writesOf(() => vm.apply(config({ ...full(), description: "new" })))).toEqual(["PUT vms"]);

    await vm.inherit({ ...state, guest_customization: [] }, version);
    expect((await vm.plan(config(full()))).warnings.join()).toMatch(/Recorded without changing/);
    expect(await writesOf(() => vm.apply(config(full())))).toEqual([]);
    expect((await vm.plan(config({ ...full(), ...cloudInit("b") }))).action).toBe("replace");
  });

  test("is read whatever fields a reply lacks, and then loses no disk", async () => {
    const vm = await make(full());
    const [whole, state] = [await cloud(vm), vm.state];
    let reply = null;
    onTestFinished(intercept(/^GET .*vms\/[^/]+$/, () => (reply ? Response.json({ data: reply }) : undefined)));
    const thin = (value, keeps) => {
      if (Array.isArray(value)) return value.map((each) => thin(each, keeps));
      if (typeof value !== "object" || value === null) return value;
      const kept = Object.entries(value).filter(([key]) => key === "$objectType" || keeps.next().value);
      return Object.fromEntries(kept.map(([key, inner]) => [key, thin(inner, keeps)]));
    };
    const property = fc.asyncProperty(fc.infiniteStream(fc.noBias(fc.nat(3))), async (keeps) => {
      reply = thin(whole, keeps);
      vm.state = state;
      const { action, warnings } = await vm.plan().catch((error) => {
        // A disk with neither id nor address cannot be told from the others.
        expect(error.message).toMatch(/gives no address/);
        return { action: "refused", warnings: [] };
      });
      expect(action).not.toBe("replace");
      expect(warnings.join()).not.toMatch(/deleted/);
      expect((await site.provider.data(TYPE, { ext_id: state.id })).id).toBe(state.id);
    });
    await fc.assert(property, { seed: 5, numRuns: 40 }).finally(() => {
      reply = null;
    });
  });
});
