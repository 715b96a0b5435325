import { describe, expect, test } from "vitest";
import { onLab } from "../../support/target.ts";
import { edit, INSTANCE, NOTHING, PUBLIC_KEY, useBench } from "./compute-bench.ts";

describe.runIf(!onLab).each(["2.1", "2.38", "2.60"])("a cloud whose Nova stops at %s", (compute) => {
  const bench = useBench({ maxMicroversion: { compute } });
  const show = (server) =>
    bench.target.api.call("GET", `compute/servers/${server.state.id}`, undefined, {
      "openstack-api-version": `compute ${compute}`,
    });

  test("boots, resizes, attaches and imports", async () => {
    const volume = await bench.volume();
    const tags = compute === "2.1" ? null : ["a"];
    const server = await bench.boot({ tags });
    expect((await show(server)).tags ?? null).toEqual(tags);
    expect(await edit(server, { flavor_name: "m1.small" })).toMatchObject({ flavor_id: "2", power_state: "active" });
    const attachment = bench.resource("openstack_compute_volume_attach_v2");
    await attachment.apply({ instance_id: server.state.id, volume_id: volume.id });
    expect((await show(server))["os-extended-volumes:volumes_attached"]).toMatchObject([{ id: volume.id }]);

    const copy = bench.provider.resource(INSTANCE);
    await copy.import(server.state.id);
    expect(await copy.plan(server.config)).toMatchObject(NOTHING);
  });

  test("has server groups and flavors", async () => {
    const group = bench.resource("openstack_compute_servergroup_v2");
    await group.apply({ name: "apart", policies: ["anti-affinity"] });
    expect(await group.plan()).toMatchObject(NOTHING);
    const flavor = await bench.provider.data("openstack_compute_flavor_v2", { name: "m1.tiny" });
    expect(flavor).toMatchObject({ id: "1", swap: 0, extra_specs: {} });
  });

  test("refuses what it lacks before making anything", async () => {
    const server = bench.resource(INSTANCE);
    await expect(server.apply(bench.config({ hostname: "db" }))).rejects.toThrow(
      /hostname needs compute microversion 2\.90/,
    );
    expect(server.state).toBeNull();
  });
});

describe("OS_COMPUTE_API_VERSION", () => {
  const bench = useBench();

  test.each([
    [{ tags: ["a"] }, /tags needs compute microversion 2\.26/],
    [{ network: [], network_mode: "none" }, /network_mode needs compute microversion 2\.37.*OS_COMPUTE_API_VERSION/s],
    [{ block_device: [{ source_type: "blank", volume_type: "fast" }] }, /volume_type needs compute microversion 2\.67/],
    [{ hypervisor_hostname: "a" }, /hypervisor_hostname needs compute microversion 2\.74/],
  ])("refuses %j above it", async (change, message) => {
    const server = bench.resource(INSTANCE, await bench.connect({ OS_COMPUTE_API_VERSION: "2.20" }));
    await expect(server.apply(bench.config(change))).rejects.toThrow(message);
    expect(server.state).toBeNull();
  });

  test("below 2.47, where a reply has no flavor name, a retired flavor still changes nothing", async () => {
    const flavor = await bench.flavor();
    const provider = await bench.connect({ OS_COMPUTE_API_VERSION: "2.30" });
    const server = await bench.boot({ flavor_name: flavor.name, tags: ["a"] }, provider);
    expect((await bench.show(server)).tags).toEqual(["a"]);
    await bench.target.admin.remove(`compute/flavors/${flavor.id}`);
    expect(await server.plan()).toMatchObject(NOTHING);

    const copy = provider.resource(INSTANCE);
    await copy.inherit({ ...server.state, flavor_id: "", flavor_name: "" });
    expect((await copy.plan(server.config)).warnings).toEqual([expect.stringContaining("not resized")]);
    expect(await copy.apply(server.config)).toMatchObject({ id: server.state.id, flavor_id: flavor.id });
    expect(await copy.plan()).toMatchObject(NOTHING);
  });
});

describe.runIf(!onLab)("another region", () => {
  const bench = useBench({ regions: ["RegionOne", "RegionTwo"] });
  const region = "RegionTwo";

  test("holds the objects that name it, and moving one replaces it", async () => {
    const key = bench.resource("openstack_compute_keypair_v2");
    await key.apply({ name: "far", public_key: PUBLIC_KEY, region });
    const server = await bench.boot({ region, key_pair: "far", network: [] });
    const { id } = server.state;
    expect(await bench.provider.data(INSTANCE, { id, region })).toMatchObject({ key_pair: "far", region });
    await expect(bench.provider.data(INSTANCE, { id })).rejects.toThrow(/could not be found/);
    expect(await server.plan()).toMatchObject(NOTHING);
    expect((await server.plan({ ...server.config, region: "RegionOne" })).replacedBy).toEqual(["region"]);
  });
});
