import { describe, expect, test } from "vitest";
import { diskIdsBySlot } from "../../support/objects/oxide-compute.ts";
import { useOxide } from "../../support/oxide.ts";
import { sceneOf } from "./instance-scene.ts";

describe.each(Array.from({ length: 12 }, (_, index) => index + 1))("with the ids of seed %i", (seed) => {
  const target = useOxide({ seed, pageSize: 3 });

  test("eight instances with four disks each get slots in the order written, and plan nothing", async () => {
    const { api, disk, instance } = await sceneOf(target);
    const lists = [];
    for (let server = 0; server < 8; server++) {
      // The API lists by name, which is not the order written either.
      const names = ["system", "data", "wal", "backup"].map((role) => `db${server}-${role}`);
      lists.push(await Promise.all(names.map(async (name) => (await disk({ name })).id)));
    }
    expect(lists.filter((ids) => `${ids}` !== `${ids.toSorted()}`).length).toBeGreaterThan(4);

    await Promise.all(
      lists.map(async (ids, server) => {
        const [boot, ...rest] = ids;
        const ways = [
          { disk_attachments: ids },
          { boot_disk_id: boot, disk_attachments: ids },
          { boot_disk_id: boot, disk_attachments: rest },
          { boot_disk_id: boot, disk_attachments: [...rest, boot] },
        ];
        const written = ways[server % ways.length];
        const made = await instance({ ...written, start_on_create: false });
        expect(await diskIdsBySlot(api, made.id)).toEqual(ids);
        expect((await made.plan()).action).toBe("none");
        expect(made.state).toMatchObject({ ...written, boot_disk_id: boot });
      }),
    );
  });
});

describe("later", () => {
  const target = useOxide();

  test("a change of order alone plans nothing, nor does listing the boot disk or not", async () => {
    const { instance, diskIds } = await sceneOf(target);
    const [a, b, c] = await diskIds(3);
    const made = await instance({ disk_attachments: [a, b, c] });
    for (const edit of [
      { disk_attachments: [c, b, a] },
      { disk_attachments: [c.toUpperCase(), b], boot_disk_id: a.toUpperCase() },
    ]) {
      expect(await made.plan({ ...made.config, ...edit })).toMatchObject({ action: "none", warnings: [] });
    }
  });

  test("additions go in the order written, into the lowest gaps, and the boot disk stays", async () => {
    const { api, instance, diskIds } = await sceneOf(target);
    const [a, b, c, ...added] = await diskIds(6);
    const [x, y, z] = added.toSorted().toReversed();
    const made = await instance({ disk_attachments: [a, b, c] });
    await made.edit({ disk_attachments: [x, a, y, c, z] });
    expect(await diskIdsBySlot(api, made.id)).toEqual([a, x, c, y, z]);
    expect(made.state).toMatchObject({ boot_disk_id: a, disk_attachments: [x, a, y, c, z] });
    expect((await made.plan()).action).toBe("none");
  });

  test("an existing instance without a boot disk is not given one", async () => {
    const { instance, diskIds } = await sceneOf(target);
    const made = await instance();
    await made.edit({ disk_attachments: await diskIds(1) });
    expect(made.state.boot_disk_id).toBe(null);
    expect((await made.plan()).action).toBe("none");
  });

  test("boot_disk_id alone attaches the disk, and another takes its slot", async () => {
    const { api, instance, diskIds } = await sceneOf(target);
    const [a, b] = await diskIds(2);
    const made = await instance({ boot_disk_id: a });
    await made.edit({ boot_disk_id: b });
    expect(await diskIdsBySlot(api, made.id)).toEqual([b]);
    expect(made.state).toMatchObject({ boot_disk_id: b, disk_attachments: null });
    await made.edit({ boot_disk_id: null });
    expect(await diskIdsBySlot(api, made.id)).toEqual([]);
  });

  test("the first interface is the primary until it is removed or a new one is written first", async () => {
    const { instance, nic, subnet, writesOf } = await sceneOf(target);
    const [z, a, m] = [nic("z"), nic("a", await subnet("10.1.0.0/24")), nic("m", await subnet("10.2.0.0/24"))];
    const made = await instance({ network_interfaces: [z, a], start_on_create: false });
    const primary = () => Object.values(made.state.attached_network_interfaces).find((one) => one.primary).name;
    expect(primary()).toBe("z");
    expect(await writesOf(() => made.edit({ network_interfaces: [a, z] }))).toEqual([]);
    await made.edit({ network_interfaces: [a, z, m] });
    expect(primary()).toBe("z");
    await made.edit({ network_interfaces: [m, a] });
    expect(primary()).toBe("m");
    await made.edit({ network_interfaces: [z, m, a] });
    expect(primary()).toBe("z");
    await made.edit({ network_interfaces: [a, m, { ...z, ip_config: { v4: { ip: "auto" }, v6: { ip: "auto" } } }] });
    expect(primary()).toBe("z");
    expect((await made.plan()).action).toBe("none");
  });
});
