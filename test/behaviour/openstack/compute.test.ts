import { describe, expect, test } from "vitest";
import { onLab, uniqueName } from "../../support/target.ts";
import { edit, INSTANCE, NOTHING, PUBLIC_KEY, planEdit, useBench } from "./compute-bench.ts";

const bench = useBench();
const { target } = bench;
const onSimulator = test.runIf(!onLab);

const KEY_PAIR = "openstack_compute_keypair_v2";
const SERVER_GROUP = "openstack_compute_servergroup_v2";
const VOLUME_ATTACH = "openstack_compute_volume_attach_v2";
const INTERFACE_ATTACH = "openstack_compute_interface_attach_v2";
const FLAVOR = "openstack_compute_flavor_v2";

async function applied(type: string, config: object, provider = bench.provider) {
  const resource = bench.resource(type, provider);
  await resource.apply(config);
  return resource;
}

describe("a key pair", () => {
  test("whose name is taken says how to import it, and the import plans nothing", async () => {
    const { config } = await applied(KEY_PAIR, { name: `${uniqueName()}@host.test`, public_key: `${PUBLIC_KEY}\n` });
    const second = bench.provider.resource(KEY_PAIR);
    await expect(second.apply(config)).rejects.toThrow(`tofu import ADDRESS ${config.name}`);
    expect(second.state).toBeNull();
    await second.import(config.name);
    expect(await second.plan(config)).toMatchObject(NOTHING);
  });

  test("that somebody else has made under the same name is never deleted", async () => {
    const name = uniqueName();
    const ours = await applied(KEY_PAIR, { name });
    await target.api.remove(`compute/os-keypairs/${name}`);
    const theirs = await applied(KEY_PAIR, { name, public_key: PUBLIC_KEY });
    await ours.destroy();
    expect(await theirs.plan()).toMatchObject(NOTHING);
  });

  test("records no owner unless one is named, so that other users can plan", async () => {
    expect((await applied(KEY_PAIR, { name: uniqueName(), public_key: PUBLIC_KEY })).state.user_id).toBe("");
  });

  test("is made for another user by an administrator", async () => {
    const admin = await bench.connect(target.adminEnv);
    const owned = { name: uniqueName(), user_id: target.api.userId };
    const key = await applied(KEY_PAIR, { ...owned, value_specs: { public_key: PUBLIC_KEY } }, admin);
    expect((await target.api.get(`compute/os-keypairs/${owned.name}`)).public_key).toBe(PUBLIC_KEY);
    expect(await admin.data(KEY_PAIR, owned)).toMatchObject({ ...owned, public_key: PUBLIC_KEY });
    await key.destroy();
    expect(await target.api.exists(`compute/os-keypairs/${owned.name}`)).toBe(false);
  });

  test("that is not a key is refused in Nova's words", async () => {
    await expect(applied(KEY_PAIR, { name: uniqueName(), public_key: "ssh-rsa ?" })).rejects.toThrow(
      "Keypair data is invalid",
    );
  });
});

describe("a server group", () => {
  test.each([
    [{}, /Nova needs one policy/],
    [{ policies: ["apart"] }, /must be one of/],
    [{ policies: ["affinity"], rules: [{ max_server_per_host: 2 }] }, /Only anti-affinity policy supports rules/],
    [{ policies: ["affinity"], value_specs: { colour: "red" } }, /colour/],
  ])("with %j is refused", async (config, message) => {
    await expect(applied(SERVER_GROUP, { name: uniqueName(), ...config })).rejects.toThrow(message);
  });

  test("is found only by a name that is unique", async () => {
    const config = { name: uniqueName(), policies: ["anti-affinity"], rules: [{ max_server_per_host: 3 }] };
    const { id } = (await applied(SERVER_GROUP, config)).state;
    const find = () => bench.provider.data(SERVER_GROUP, { name: config.name });
    expect(await find()).toMatchObject({ ...config, id, user_id: target.api.userId, members: [], metadata: {} });
    await applied(SERVER_GROUP, config);
    await expect(find()).rejects.toThrow(/2 server groups match/);
  });
});

describe("a volume attachment", () => {
  const holdersOf = async ({ id }) =>
    (await target.api.get(`volume/volumes/${id}`)).attachments.map(({ server_id }) => server_id).sort();

  test("shares a multiattach volume, sends its tag, and detaches only its own server", async () => {
    const type = await bench.volumeType({ multiattach: "<is> True" });
    const volume = await bench.volume({ volume_type: type.name });
    const [a, b] = (await Promise.all([bench.boot(), bench.boot()])).map(({ state }) => state.id);
    // Nova crashes when it detaches a tagged volume from the lab's fake hypervisor, so this one goes with its server.
    const first = bench.provider.resource(VOLUME_ATTACH);
    await first.apply({ instance_id: a, volume_id: volume.id, multiattach: true, tag: "data" });
    const second = await applied(VOLUME_ATTACH, { instance_id: b, volume_id: volume.id });
    expect(await holdersOf(volume)).toEqual([a, b].sort());

    const copy = bench.provider.resource(VOLUME_ATTACH);
    await expect(copy.apply(first.config)).rejects.toThrow(`tofu import ADDRESS ${a}/${volume.id}`);
    expect((await copy.import(first.state.id)).tag).toBe("data");
    await copy.inherit({ ...first.state, tag: null });
    expect(await planEdit(copy, { tag: null })).toMatchObject(NOTHING);
    expect((await planEdit(first, { tag: "other" })).replacedBy).toEqual(["tag"]);

    await second.destroy();
    expect(await holdersOf(volume)).toEqual([a]);
  });

  onSimulator("sends its device, and is never detached because the hypervisor chose another", async () => {
    const volume = await bench.volume();
    const config = { instance_id: (await bench.boot()).state.id, volume_id: volume.id, device: "/dev/vdz" };
    const attachment = bench.resource(VOLUME_ATTACH);
    expect(await bench.writesOf(() => attachment.apply(config))).toMatchObject([
      { body: { volumeAttachment: { device: "/dev/vdz" } } },
    ]);
    expect(await attachment.plan()).toMatchObject({
      action: "none",
      warnings: [expect.stringContaining("Nova reports /dev/sdb")],
    });
  });

  onSimulator("with ignore_volume_confirmation does not ask Cinder", async () => {
    const volume = await bench.volume();
    const server = await bench.boot();
    const before = target.simulator.requests.length;
    const vendor_options = [{ ignore_volume_confirmation: true }];
    await applied(VOLUME_ATTACH, { instance_id: server.state.id, volume_id: volume.id, vendor_options });
    expect(target.simulator.requests.slice(before).filter(({ service }) => service === "volume")).toEqual([]);
    await target.api.until("the attachment", async () => (await holdersOf(volume)).length === 1);
  });

  onSimulator("moves to another server", async () => {
    const volume = await bench.volume();
    const [a, b] = [await bench.boot(), await bench.boot()];
    const attachment = await applied(VOLUME_ATTACH, { instance_id: a.state.id, volume_id: volume.id });
    await edit(attachment, { instance_id: b.state.id });
    expect(await holdersOf(volume)).toEqual([b.state.id]);
  });

  onSimulator("fails without waiting when only the server's history shows that the detachment did", async () => {
    const volume = await bench.volume({ volume_type: (await bench.volumeType({ multiattach: "<is> True" })).name });
    const instance_id = (await bench.boot()).state.id;
    const attachment = await applied(VOLUME_ATTACH, { instance_id, volume_id: volume.id });
    bench.intercept(({ method }) => (method === "DELETE" ? new Response(null, { status: 202 }) : undefined));
    bench.rewrite(/GET servers\/ID\/os-instance-actions$/, ({ instanceActions: [last] }) =>
      Object.assign(last, { action: "detach_volume", message: "Error" }),
    );
    await expect(attachment.destroy()).rejects.toThrow(/did not release volume.*detach_volume.*failed/s);
  });

  onSimulator("stays in state when the guest does not let go", async () => {
    const volume = await bench.volume();
    const attachment = await applied(VOLUME_ATTACH, {
      instance_id: (await bench.boot()).state.id,
      volume_id: volume.id,
    });
    bench.intercept(({ method }) => (method === "DELETE" ? new Response(null, { status: 202 }) : undefined));
    await expect(attachment.destroy()).rejects.toThrow(`did not release volume ${volume.id}`);
    expect(attachment.state).not.toBeNull();
  });
});

test("attachments of a server that is gone are planned again, and deleting them succeeds", async () => {
  const [volume, port] = [await bench.volume(), await bench.port()];
  const server = await bench.boot();
  const instance_id = server.state.id;
  const attachments = [
    await applied(VOLUME_ATTACH, { instance_id, volume_id: volume.id }),
    await applied(INTERFACE_ATTACH, { instance_id, port_id: port.id }),
  ];
  expect(attachments[1].state).toMatchObject({ network_id: bench.home.id, fixed_ip: port.fixed_ips[0].ip_address });
  await expect(applied(INTERFACE_ATTACH, attachments[1].config)).rejects.toThrow(`ADDRESS ${instance_id}/${port.id}`);

  await server.destroy();
  for (const attachment of attachments) {
    const { state } = attachment;
    expect((await attachment.plan()).action).toBe("create");
    attachment.state = state;
    await attachment.destroy();
  }
});

test.each([VOLUME_ATTACH, INTERFACE_ATTACH])("%s says what form its import id has", async (type) => {
  await expect(bench.provider.resource(type).import("server-only")).rejects.toThrow(/must have the form SERVER_ID\//);
});

test("an interface attachment refuses an address without a network", async () => {
  await expect(applied(INTERFACE_ATTACH, { instance_id: "a", fixed_ip: "10.0.0.1" })).rejects.toThrow(
    "fixed_ip needs network_id",
  );
});

describe("data sources", () => {
  test("each filter of a flavor finds it, and rules it out", async () => {
    const sizes = { ram: 777, vcpus: 3, disk: 7, swap: 5, description: uniqueName() };
    const { id, name } = await bench.flavor({ ...sizes, rxtx_factor: 1.5 });
    await target.admin.post(`compute/flavors/${id}/os-extra_specs`, { extra_specs: { rack: "7" } });
    const right = { ...sizes, name, rx_tx_factor: 1.5, is_public: true, min_ram: 777, min_disk: 7 };
    for (const filter of [right, { flavor_id: id }, { description: sizes.description }]) {
      expect(await bench.provider.data(FLAVOR, filter)).toMatchObject({
        ...sizes,
        id,
        name,
        extra_specs: { rack: "7" },
      });
    }
    const wrong = {
      ram: 1,
      vcpus: 1,
      disk: 1,
      swap: 1,
      description: "x",
      name: "x",
      rx_tx_factor: 2,
      is_public: false,
      min_ram: 778,
      min_disk: 8,
      flavor_id: "x",
    };
    for (const [key, value] of Object.entries(wrong)) {
      await expect(bench.provider.data(FLAVOR, { ...right, [key]: value }), key).rejects.toThrow(/No flavor matches/);
    }
    await expect(bench.provider.data(FLAVOR, { vcpus: 1 })).rejects.toThrow(/flavors match/);
  });

  test("zones are listed by their state", async () => {
    const zones = (state) => bench.provider.data("openstack_compute_availability_zones_v2", { state });
    expect((await zones(null)).names).toEqual(["nova"]);
    expect((await zones("unavailable")).names).toEqual([]);
  });

  onSimulator("a server is read as its resource has it", async () => {
    const server = await bench.boot({ metadata: { a: "1" }, tags: ["t"], user_data: "hello!" });
    const admin = await bench.connect(target.adminEnv);
    const { key_pair, network, ...found } = await admin.data(INSTANCE, { id: server.state.id });
    expect(server.state).toMatchObject({ ...found, network });
    expect(key_pair).toBe("");
  });
});
