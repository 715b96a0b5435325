import { describe, expect, test } from "vitest";
import { build, useEstate } from "./estate.ts";
import { sceneOf } from "./instance-scene.ts";
import { refusal, useRack } from "./rack.ts";

const SHARING = { FREEHOLD_SHARING: "on" };

/** Refreshes copies of these resources, all at once. */
function refreshAll(provider, resources) {
  return Promise.all(
    resources.map(({ typeName, state }) => Object.assign(provider.resource(typeName), { state }).refresh()),
  );
}

const times = (count: number, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

describe("every type", () => {
  const { target, connect } = useRack({ pageSize: 3 });
  const estate = useEstate();

  test("has the same state from shared reads as from single ones, after changes by hand too", async () => {
    const { api, simulator } = target;
    const { id, made } = await build(estate, await connect());
    // Objects that are gone make each collection wanted enough to be listed.
    const absent = Object.values(made)
      .filter(({ state }) => state.name)
      .flatMap(({ typeName, state }) =>
        [1, 2, 3, 4].map((digit) => ({ typeName, state: { ...state, id: `${digit}`.repeat(8) + state.id.slice(8) } })),
      );
    const resources = [...absent, ...Object.values(made)];
    const compare = async () => {
      const single = await refreshAll(await connect(), resources);
      expect(await refreshAll(await connect(SHARING), resources)).toEqual(single);
    };

    const start = simulator.requests.length;
    await compare();
    const reads = simulator.requests.slice(start).map(({ path }) => path);
    for (const label of [
      "project",
      "key",
      "vpc",
      "front",
      "router",
      "route",
      "gateway",
      "boot",
      "snapshot",
      "first",
      "apart",
      "together",
      "server",
      "silo",
      "addresses",
      "networks",
    ]) {
      expect(
        reads.filter((path) => path.endsWith(`/${id[label]}`)),
        label,
      ).toHaveLength(1);
    }

    await api.power(id.server, "stop");
    await api.post(`instances/${id.server}/disks/detach`, { disk: id.old });
    for (const disk of [id.wal, id.logs]) await api.post(`instances/${id.server}/disks/attach`, { disk });
    await api.remove(`disks/${id.old}`);
    await api.post(`images/${id.image}/demote?project=${id.project}`);
    await api.put(`vpc-routers/${id.router}`, { name: "renamed" });
    await compare();
  });
});

describe("requests", () => {
  const { target, connect, intercept } = useRack();
  async function readsOf(work: () => Promise<unknown>) {
    const start = target.simulator.requests.length;
    await work();
    const paths = target.simulator.requests.slice(start).map(({ path }) => path);
    return paths
      .filter((path) => path !== "/v1/me")
      .map((path) =>
        path
          .slice(4)
          .replace(/\?.*/, "")
          .replace(/[\da-f-]{36}/, "ID"),
      );
  }
  const countsOf = async (env, resources) => {
    const counts = {};
    for (const path of await readsOf(async () => refreshAll(await connect(env), resources)))
      counts[path] = (counts[path] ?? 0) + 1;
    return counts;
  };
  let disks = [];

  test("ten instances with four disks each", async () => {
    const { disk, instance, nic } = await sceneOf(target);
    disks = await times(40, () => disk());
    const instances = await times(10, (index) =>
      instance({
        disk_attachments: disks.slice(4 * index, 4 * index + 4).map(({ id }) => id),
        network_interfaces: [nic("net0")],
        start_on_create: false,
      }),
    );
    // Only an empty page ends a list.
    const own = { "network-interfaces": 20, "instances/ID/external-ips": 10 };
    const all = [...disks, ...instances];
    expect(await countsOf({}, all)).toEqual({ ...own, "disks/ID": 40, "instances/ID": 10, "instances/ID/disks": 20 });
    expect(await countsOf(SHARING, all)).toEqual({ ...own, "disks/ID": 4, disks: 2, "instances/ID": 4, instances: 1 });
  });

  test("three disks do not list the project", async () => {
    expect(await countsOf(SHARING, disks.slice(0, 3))).toEqual({ "disks/ID": 3 });
  });

  test("members of one pool share its list", async () => {
    const provider = await connect();
    const members = await times(5, async (index) => {
      const member = provider.resource("oxide_subnet_pool_member");
      await member.apply({ subnet_pool_id: "default", subnet: `100.7${index}.0.0/16` });
      return member;
    });
    expect(await countsOf(SHARING, members)).toEqual({ "system/subnet-pools/default/members": 2 });
  });

  test.each([
    ["empty", () => Response.json({ items: [], next_page: null })],
    ["refused", () => refusal(403, "Forbidden", "Forbidden")],
  ])("a list that is %s leaves each disk to a read of its own", async (_, reply) => {
    intercept(/^GET \/v1\/disks$/, reply);
    expect(await refreshAll(await connect(SHARING), disks)).toEqual(disks.map(({ state }) => state));
  });

  test("a data source reads afresh, and a write ends what was listed", async () => {
    const { disk } = await sceneOf(target);
    const doomed = await disk();
    const provider = await connect(SHARING);
    await refreshAll(provider, [...disks, doomed]);
    expect(await readsOf(() => refreshAll(provider, [...disks, doomed]))).toEqual([]);
    const lookUp = () => provider.data("oxide_disk", { project_name: "demo", name: doomed.state.name });
    expect(await readsOf(() => lookUp().then(lookUp))).toHaveLength(2);

    await Object.assign(provider.resource("oxide_disk"), { state: doomed.state }).destroy();
    expect(await refreshAll(provider, [doomed])).toEqual([null]);
  });
});
