import { describe, expect, test } from "vitest";
import { useCloud } from "../../support/fine-points.ts";
import { pathOf } from "../../support/objects.ts";
import { onLab } from "../../support/target.ts";

const cloud = useCloud({ regions: ["RegionOne", "RegionTwo"] });
const { target, make, resource, intercept, rewrite, writesOf } = cloud;

const idOf = async (type: string, config: object) => (await make(type, config)).state.id;
const network = (where) => idOf("networking_network_v2", where);
const subnet = async (where) => ({ network_id: await network(where), cidr: "10.0.0.0/24" });

/** For each type, the least configuration, and the fields beside the id that its replies cannot be without. */
const TYPES = {
  networking_network_v2: { config: async () => ({ name: "a", mtu: 1400, tags: ["a"] }) },
  networking_subnet_v2: { config: subnet },
  networking_port_v2: { config: async (where) => ({ network_id: await network(where), name: "a" }) },
  networking_router_v2: { config: async () => ({ name: "a" }) },
  networking_router_interface_v2: {
    config: async (where) => ({
      router_id: await idOf("networking_router_v2", where),
      subnet_id: await idOf("networking_subnet_v2", { ...(await subnet(where)), ...where }),
    }),
  },
  networking_secgroup_v2: { config: async () => ({ name: "a" }) },
  networking_secgroup_rule_v2: {
    config: async (where) => ({
      security_group_id: await idOf("networking_secgroup_v2", { name: "a", ...where }),
      direction: "ingress",
      ethertype: "IPv4",
      protocol: "tcp",
      port_range_min: 22,
      port_range_max: 22,
    }),
  },
  networking_floatingip_v2: { config: async () => ({ pool: "public" }), needs: ["floating_network_id"] },
  blockstorage_volume_v3: { config: async () => ({ size: 1, metadata: { a: "1" } }), needs: ["status"] },
  images_image_v2: {
    config: async () => ({
      name: "a",
      container_format: "bare",
      disk_format: "raw",
      local_file_path: import.meta.filename,
    }),
  },
};

// The cases show deletion elsewhere on the lab too. These need a cloud that can be made to misbehave.
describe.runIf(!onLab).each(Object.entries(TYPES))("%s", (type, { config, needs = [] }) => {
  const made = async (where = {}) => make(type, { ...(await config(where)), ...where });

  async function deleteBehind(object) {
    const { state } = object;
    await object.destroy();
    object.state = state;
  }

  test("deleted elsewhere, it is planned again", async () => {
    const object = await made();
    await deleteBehind(object);
    expect((await object.plan()).action).toBe("create");
  });

  test("a 404 on delete is success", async () => {
    const object = await made();
    await deleteBehind(object);
    await object.destroy();
    expect(object.state).toBeNull();
  });

  test("a proxy's 404 drops nothing, on read or on delete", async () => {
    const object = await made();
    const { state } = object;
    intercept(/./, () => new Response("<html><h1>404 Not Found</h1></html>", { status: 404 }));
    await expect(object.refresh()).rejects.toThrow("does not show that anything is gone");
    await expect(object.destroy()).rejects.toThrow("does not show that anything is gone");
    expect(object.state).toEqual(state);
  });

  test("delete is sent once", async () => {
    const object = await made();
    expect(await writesOf(() => object.destroy())).toHaveLength(1);
  });

  test("a refused delete surfaces at once, and keeps the state", async () => {
    const object = await made();
    intercept(/^(DELETE|PUT)/, () => Response.json({ message: "Not for you." }, { status: 403 }));
    const writes = await writesOf(() => expect(object.destroy()).rejects.toThrow(/403: Not for you/));
    expect(writes).toHaveLength(1);
    expect(object.state).not.toBeNull();
  });

  test("a change that means nothing to the cloud sends no update", async () => {
    const object = await made();
    expect(await writesOf(() => object.apply({ ...object.config, timeouts: { delete: "1h" } }))).toEqual([]);
    expect(object.state.timeouts.delete).toBe("1h");
  });

  test("a reply without its optional fields changes nothing", async () => {
    const object = await made();
    rewrite(new RegExp(`^GET .*${object.state.id}$`), {
      reply(body) {
        const fields = body.id ? body : Object.values(body)[0];
        for (const key of Object.keys(fields)) if (key !== "id" && !needs.includes(key)) delete fields[key];
      },
    });
    expect((await object.plan()).action).toBe("none");
  });

  // A rule is not read back: the reply to its create shows it whole.
  test.skipIf(type.includes("secgroup_rule"))("its id is saved when reading it back fails", async () => {
    const wanted = await config({});
    const object = await resource(type);
    const stop = intercept(/^(GET|PUT) .*\/[\da-f-]{36}$/, () => new Response("{}", { status: 400 }));
    await expect(object.apply(wanted)).rejects.toThrow("status 400");
    stop();
    expect(await target.api.exists(pathOf(object.typeName, object.state))).toBe(true);
  });

  test("it can live in another region", async () => {
    const object = await made({ region: "RegionTwo" });
    expect(await target.api.exists(pathOf(object.typeName, object.state))).toBe(false);
    expect((await object.plan()).action).toBe("none");
    expect((await object.plan({ ...object.config, region: "RegionOne" })).replacedBy).toEqual(["region"]);
  });
});
