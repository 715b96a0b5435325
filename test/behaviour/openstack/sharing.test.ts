// Shared reads, polls and bulk writes: what they cost in requests, and that they change nothing else.
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { drive } from "../../support/driver.ts";
import { useCloud } from "../../support/fine-points.ts";
import { pathOf } from "../../support/objects.ts";
import { onLab } from "../../support/target.ts";

const times = (count: number, make: (index: number) => unknown) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

function useRuns(options = {}) {
  const cloud = useCloud(options);
  const { target } = cloud;

  /** A provider as the engine starts one for a plan or an apply. */
  async function run(sharing = "on") {
    const provider = await drive(openstack, { ...target.env, FREEHOLD_SHARING: sharing });
    const copyOf = (object) =>
      Object.assign(provider.resource(object.typeName), { state: object.state, private: object.private });
    return {
      provider,
      copyOf,
      async make(type: string, config = {}) {
        const object = provider.resource(`openstack_${type}`);
        await object.apply(config);
        return object;
      },
      /** Ten at a time, as the engine does. */
      async refresh(objects) {
        const copies = objects.map(copyOf);
        const waiting = copies.values();
        await times(10, async () => {
          for (const copy of waiting) await copy.refresh();
        });
        return copies.map((copy) => ({ state: copy.state, private: Buffer.from(copy.private).toString() }));
      },
    };
  }

  /** How often each request was made, without ids, queries, logins and discovery. */
  async function requestsOf(work: () => Promise<unknown>) {
    const counts = {};
    const stop = target.simulator.intercept(({ method, url }) => {
      const path = new URL(url).pathname.replace(/[\da-f-]{32,36}/g, "ID").replace(/^\/[\w-]+\/v[\d.]+/, "");
      if (/^\/(auth|extensions|$)/.test(path)) return;
      counts[`${method} ${path}`] = (counts[`${method} ${path}`] ?? 0) + 1;
    });
    await work().finally(stop);
    return counts;
  }

  return { ...cloud, run, requestsOf };
}

const rule = (group, port: number, more = {}) => ({
  security_group_id: group.state.id,
  direction: "ingress",
  ethertype: "IPv4",
  protocol: "tcp",
  port_range_min: port,
  port_range_max: port,
  ...more,
});

const server = (subnet, index: number) => ({
  name: `server-${index}`,
  image_name: "tiny",
  flavor_name: "m1.tiny",
  network: [{ uuid: subnet.state.network_id }],
});

async function makeSubnet(make) {
  const network = await make("networking_network_v2", { name: "estate" });
  return make("networking_subnet_v2", { network_id: network.state.id, cidr: "10.9.0.0/22" });
}

async function makeEstate(make) {
  const subnet = await makeSubnet(make);
  const group = await make("networking_secgroup_v2", { name: "estate" });
  const { network_id } = subnet.state;
  return {
    group,
    ports: await times(30, (index) => make("networking_port_v2", { name: `port-${index}`, network_id, tags: ["a"] })),
    rules: await times(30, (index) => make("networking_secgroup_rule_v2", rule(group, 1000 + index))),
    servers: await times(12, (index) => make("compute_instance_v2", server(subnet, index))),
    volumes: await times(8, (index) => make("blockstorage_volume_v3", { name: `volume-${index}`, size: 1 })),
    addresses: await times(8, () => make("networking_floatingip_v2", { pool: "public" })),
  };
}

describe.skipIf(onLab)("a refresh", () => {
  const { target, run, requestsOf } = useRuns();
  let estate: Awaited<ReturnType<typeof makeEstate>>;
  beforeAll(async () => {
    estate = await makeEstate((await run()).make);
  });

  test("takes four single reads and one list for each kind", async () => {
    const { ports, rules, volumes, addresses } = estate;
    const { refresh } = await run();
    expect(await requestsOf(() => refresh([...ports, ...rules, ...volumes, ...addresses]))).toEqual({
      "GET /ports/ID": 4,
      "GET /ports": 1,
      "GET /security-group-rules/ID": 4,
      "GET /security-group-rules": 1,
      "GET /ID/volumes/ID": 4,
      "GET /ID/volumes/detail": 1,
      "GET /floatingips/ID": 4,
      "GET /floatingips": 1,
      "GET /networks/ID": 1,
    });
  });

  test("of servers shares their ports and groups too", async () => {
    const { refresh } = await run();
    expect(await requestsOf(() => refresh(estate.servers))).toEqual({
      "GET /servers/ID": 4,
      "GET /servers/detail": 1,
      "GET /ports": 5,
      "GET /security-groups": 1,
    });
  });

  test("of three servers lists no servers", async () => {
    const { refresh } = await run();
    expect(await requestsOf(() => refresh(estate.servers.slice(0, 3)))).toEqual({
      "GET /servers/ID": 3,
      "GET /ports": 3,
      "GET /security-groups": 1,
    });
  });

  test("of a group does not ask for its rules", async () => {
    const [{ state }] = await (await run()).refresh([estate.group]);
    expect(target.simulator.requests.at(-1).path).toMatch(/security-groups\/[\w-]+\?fields=id&/);
    expect(state).toEqual(estate.group.state);
  });

  test("reads each object by itself when sharing is off", async () => {
    const { refresh } = await run("off");
    expect(await requestsOf(() => refresh(estate.ports))).toEqual({ "GET /ports/ID": 30 });
  });

  test("drops an object only after a read of its own", async () => {
    const { ports } = estate;
    await target.api.remove(pathOf(ports[29].typeName, ports[29].state));
    const { refresh } = await run();
    expect(await requestsOf(async () => expect((await refresh(ports))[29].state).toBeNull())).toEqual({
      "GET /ports/ID": 5,
      "GET /ports": 1,
    });
  });

  test("lends its lists neither to a data source nor to an update, and our own write voids them", async () => {
    const { provider, refresh, copyOf } = await run();
    const [renamed, edited] = estate.ports.slice(20);
    await refresh(estate.ports);
    await target.api.put(`network/ports/${renamed.state.id}`, { port: { name: "elsewhere" } });
    await target.api.put(`network/ports/${edited.state.id}/tags`, { tags: ["a", "theirs"] });
    expect((await copyOf(renamed).refresh()).name).toBe("port-20");

    const found = await provider.data("openstack_networking_port_v2", { port_id: renamed.state.id });
    expect(found.name).toBe("elsewhere");
    const { all_tags } = await copyOf(edited).apply({ ...edited.config, tags: ["b"] });
    expect(all_tags.toSorted()).toEqual(["b", "theirs"]);
    expect((await copyOf(renamed).refresh()).name).toBe("elsewhere");
  });
});

describe.skipIf(onLab)("shared and single reads", () => {
  const { target, run, rewrite } = useRuns({ pageSize: 17 });

  test("give the same state, whatever has drifted and however short the lists are", async () => {
    const { group: _, ...kinds } = await makeEstate((await run()).make);
    const all = Object.values(kinds).flat();
    let kept = 1;
    const cut = (body) => {
      for (const items of Object.entries(body).flatMap(([key, list]) => (key.endsWith("_links") ? [] : [list]))) {
        items.length = Math.floor(items.length * kept);
      }
    };
    rewrite(/^GET .*\/(ports|security-group-rules|floatingips|detail)$/, { reply: cut });

    async function drift({ typeName, state }, isDeleted: boolean, text: string) {
      const path = pathOf(typeName, state);
      if (isDeleted || typeName.includes("rule")) return target.api.remove(path);
      const [, collection] = path.split("/");
      const fields = collection === "floatingips" ? { description: text } : { name: text };
      await target.api.send("PUT", path, { [collection.slice(0, -1)]: fields });
    }

    const drifts = fc.array(fc.tuple(fc.constantFrom(...all), fc.boolean(), fc.stringMatching(/^[a-z]{1,8}$/)), {
      maxLength: 4,
    });
    const chosen = fc.shuffledSubarray(all, { minLength: 20 });
    const property = fc.asyncProperty(
      chosen,
      drifts,
      fc.constantFrom(1, 1, 0.5, 0),
      async (objects, changes, share) => {
        for (const change of changes) await drift(...change);
        kept = 1;
        const single = await (await run("off")).refresh(objects);
        kept = share;
        expect(await (await run("on")).refresh(objects)).toEqual(single);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 8, endOnFailure: true });
  });
});

describe.skipIf(onLab)("an apply", () => {
  const { target, run, requestsOf, intercept } = useRuns();
  const RULE = "networking_secgroup_rule_v2";

  test("makes ten rules with one look and one POST", async () => {
    const { make } = await run();
    const group = await make("networking_secgroup_v2", { name: "bulk" });
    let rules = [];
    const requests = await requestsOf(async () => {
      rules = await times(10, (index) => make(RULE, rule(group, 100 + index)));
    });
    expect(requests).toEqual({ "GET /security-group-rules": 1, "POST /security-group-rules": 1 });
    for (const [index, { state }] of rules.entries()) {
      const stored = await target.api.get(`network/security-group-rules/${state.id}`);
      expect([state.port_range_min, stored.port_range_min]).toEqual([100 + index, 100 + index]);
    }
  });

  test("deletes the rules of one group side by side", async () => {
    const { make } = await run();
    const group = await make("networking_secgroup_v2", { name: "bulk" });
    const rules = await times(10, (index) => make(RULE, rule(group, 100 + index)));
    // No delete is answered until all have arrived, which a lock on the group would prevent.
    const held: (() => void)[] = [];
    intercept(/^DELETE/, async () => {
      await new Promise<void>((release) => {
        if (held.push(release) === rules.length) for (const each of held) each();
      });
    });
    await Promise.all(rules.map((each) => each.destroy()));
    const left = await target.api.get(`network/security-group-rules?security_group_id=${group.state.id}`);
    expect(left.filter(({ direction }) => direction === "ingress")).toEqual([]);
  });

  test.each([
    ["is refused", { remote_group_id: "6f3c1a52-0000-4000-8000-000000000000" }, /does not exist/],
    ["exists already", { port_range_min: 22, port_range_max: 22 }, /tofu import/],
    ["repeats another of the batch", { port_range_min: 100, port_range_max: 100 }, /tofu import/],
  ])("fails only the rule that %s", async (_, bad, message) => {
    const { make } = await run();
    const group = await make("networking_secgroup_v2", { name: "bulk" });
    await make(RULE, rule(group, 22));
    const results = await times(5, (index) =>
      make(RULE, rule(group, 100 + index, index === 3 ? bad : {})).catch((error) => error),
    );
    expect(results.filter((result) => result instanceof Error).map(String)).toEqual([expect.stringMatching(message)]);
    const stored = await target.api.get(`network/security-group-rules?security_group_id=${group.state.id}`);
    expect(stored.filter(({ port_range_min }) => port_range_min >= 100)).toHaveLength(4);
  });

  test("looks a flavor, an image and a network up once, and polls no server by itself", async () => {
    const { make } = await run();
    await makeSubnet(make);
    const config = (index) => ({ ...server({ state: {} }, index), network: [{ name: "estate" }] });
    const requests = await requestsOf(() => times(8, (index) => make("compute_instance_v2", config(index))));
    // The plan's check of the flavor and the image has lookups of its own.
    expect(requests).toMatchObject({ "GET /flavors/detail": 2, "GET /images": 2, "GET /networks": 1 });
    // The reply to taking the marker off ends each wait, and fills in the state.
    expect([requests["GET /servers/ID"], requests["PUT /servers/ID"]]).toEqual([undefined, 8]);
  });

  test("looks a name up again after its own write to that collection", async () => {
    const { make } = await run();
    const bootOnNewNetwork = async () => {
      const network = await make("networking_network_v2", { name: "reborn" });
      await make("networking_subnet_v2", { network_id: network.state.id, cidr: "10.8.0.0/24" });
      const booted = await make("compute_instance_v2", { ...server(network, 0), network: [{ name: "reborn" }] });
      expect(booted.state.network[0].uuid).toBe(network.state.id);
      await network.apply({ name: "retired" });
    };
    await bootOnNewNetwork();
    await bootOnNewNetwork();
  });
});
