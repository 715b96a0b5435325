import { describe, expect, test } from "vitest";
import { diskIdsBySlot } from "../../support/objects/oxide-compute.ts";
import { build, idsOnRack, useEstate } from "./estate.ts";
import { hastyOxide, refusal, useRack } from "./rack.ts";

const estate = useEstate();
const WRITE = /^(POST|PUT|DELETE) /;

const page = (status: number) => () => new Response("<html>Sorry</html>", { status });
const internal = () => refusal(500, "Internal", "Internal Server Error");
/** The connection closes before the promised body has come. */
const reset = () => new Response("{", { headers: { "content-length": "99", connection: "close" } });

test("the estate has every type", () => {
  const types = hastyOxide.definition.resources.map(({ definition }) => definition.type);
  expect(new Set(estate.map(({ type }) => `oxide_${type}`))).toEqual(new Set(types));
});

describe.each([
  ["before", [internal, page(408), page(429), page(503), reset]],
  ["after", [internal, page(408), page(502), page(504), reset]],
])("when each write fails once %s it takes effect", (when, faults) => {
  const { target, connect, intercept } = useRack();

  test("each object is made once, edited and deleted, and disks keep their order", async () => {
    const { api } = target;
    const seeded = await idsOnRack(api);
    let [failed, failures] = ["", 0];
    intercept(WRITE, async (forward, request) => {
      const write = `${request.method} ${request.url} ${await request.clone().text()}`;
      if (write === failed) return forward();
      failed = write;
      if (when === "after") await (await forward()).text();
      return faults[failures++ % faults.length]();
    });
    const expectSettled = async () => {
      for (const [label, each] of Object.entries(made)) expect((await each.plan()).action, label).toBe("none");
      const listed = estate.filter(({ type }) => !/member|link|attachment|firewall|saml/.test(type));
      expect(await idsOnRack(api)).toEqual([...seeded, ...listed.map(({ label }) => id[label])].sort());
    };

    const { id, made } = await build(estate, await connect());
    await expectSettled();
    expect(await diskIdsBySlot(api, id.server)).toEqual([id.boot, id.old, id.data]);

    for (const { label, edit } of estate) if (edit) await made[label].apply({ ...made[label].config, ...edit(id) });
    await expectSettled();
    expect(await diskIdsBySlot(api, id.server)).toEqual([id.boot, id.wal, id.data, id.logs]);
    expect(await api.get(`instances/${id.server}`)).toMatchObject({ run_state: "running", ncpus: 2 });

    // The boot disk goes first, so that it has to free itself.
    for (const each of [made.boot, ...Object.values(made).reverse()]) {
      const { typeName, state } = each;
      await each.destroy();
      if (!state || /firewall|saml/.test(typeName)) continue;
      each.state = state;
      expect(await each.refresh(), typeName).toBeNull();
    }
    expect(await idsOnRack(api)).toEqual(seeded);
    expect(failures).toBeGreaterThan(100);
  });
});

describe("with Ctrl-C", () => {
  const { connect, intercept } = useRack();

  test("an object whose reply is lost reaches state all the same", async () => {
    const id = {};
    for (const { type, label, config } of estate.filter(({ type }) => type !== "vpc_firewall_rules")) {
      const provider = await connect();
      const creation = type === "image" ? /^POST .*images$/ : /^POST (?!.*(start|stop)$)/;
      const stop = intercept(creation, async (forward) => {
        stop();
        await forward();
        provider.session.stop();
        return page(502)();
      });
      const stopped = provider.resource(`oxide_${type}`);
      await expect(stopped.apply(config(id)), label).rejects.toThrow(/: stopped/);
      const copy = (await connect()).resource(`oxide_${type}`);
      copy.state = stopped.state;
      id[label] = (await copy.refresh())?.id;
      expect(id[label], label).toBeTruthy();
    }
  });
});

describe("a detachment whose reply is lost", () => {
  const { target, connect, intercept } = useRack();

  test("does not take a floating IP from its next holder", async () => {
    const parts = estate.filter(({ label }) => /^(project|vpc|front|first|guest)$/.test(label));
    const { id, made } = await build(parts, await connect());
    const other = (await connect()).resource("oxide_instance");
    await other.apply({ ...made.guest.config, name: "other", external_ips: { floating: [{ id: id.first }] } });
    const stop = intercept(/detach$/, async (forward) => {
      stop();
      await forward();
      await target.api.post(`floating-ips/${id.first}/attach`, { kind: "instance", parent: id.guest });
      return internal();
    });
    await other.apply({ ...other.config, external_ips: null });
    expect((await target.api.get(`floating-ips/${id.first}`)).instance_id).toBe(id.guest);
  });
});
