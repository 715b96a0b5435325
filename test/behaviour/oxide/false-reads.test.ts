import { beforeAll, expect, test } from "vitest";
import { diskIdsBySlot } from "../../support/objects/oxide-compute.ts";
import { build, useEstate } from "./estate.ts";
import { firewallRule, refusal, useRack } from "./rack.ts";

const { target, connect, blank, make, intercept } = useRack();
const estate = useEstate();
let id: Record<string, string>;
let made: Awaited<ReturnType<typeof build>>["made"];

beforeAll(async () => {
  ({ id, made } = await build(estate, await connect()));
});

const emptied = () => [];
const cut = (items) => items.slice(0, -1);

/** Shortens each list for its first `times` reads. */
function shortenLists(shorten, times: number, pattern = /^GET/) {
  const reads = new Map();
  return intercept(pattern, async (forward, { url }) => {
    reads.set(url, (reads.get(url) ?? 0) + 1);
    const reply = await forward();
    const body = await reply.json();
    if (reads.get(url) <= times && body.items) Object.assign(body, { items: shorten(body.items), next_page: null });
    if (reads.get(url) <= times && body.rules) body.rules = shorten(body.rules);
    return Response.json(body, { status: reply.status });
  });
}

test.each([
  ["a proxy's 404 page", () => new Response("<html>Not Found</html>", { status: 404 })],
  ["a 401", () => refusal(401, "Unauthorized", "credentials missing or invalid")],
  ["a reply that stops half way", () => new Response('{"items":[')],
])("%s fails each refresh and deletion, and drops nothing", async (_, reply) => {
  intercept(/./, reply);
  for (const [label, each] of Object.entries(made)) {
    const { state } = each;
    await expect(each.refresh(), label).rejects.toThrow();
    await expect(each.destroy(), label).rejects.toThrow();
    expect(each.state, label).toEqual(state);
  }
});

test.each([
  ["empty", emptied],
  ["cut", cut],
])("a list that is %s twice in a row changes no state", async (_, shorten) => {
  for (const [label, each] of Object.entries(made)) {
    const state = await each.refresh();
    const stop = shortenLists(shorten, 2);
    expect(await each.refresh(), label).toEqual(state);
    stop();
  }
});

test("an import has the instance's keys though their list is empty at first", async () => {
  shortenLists(emptied, 2);
  expect((await (await blank("instance")).import(id.server)).ssh_public_keys).toEqual([id.key]);
});

test("disks, interfaces, groups and floating IPs are read and edited rightly though their lists stay empty", async () => {
  const { api } = target;
  const { server } = made;
  const state = await server.refresh();
  const stops = [
    shortenLists(emptied, Number.POSITIVE_INFINITY, /^GET .*(disks|interfaces|groups)$/),
    shortenLists(
      (items) => items.filter(({ kind }) => kind !== "floating"),
      Number.POSITIVE_INFINITY,
      /^GET .*external-ips$/,
    ),
  ];
  expect(await server.refresh()).toEqual(state);
  await server.apply({ ...server.config, ...estate.find(({ label }) => label === "server").edit(id) });
  for (const stop of stops) stop();

  expect((await server.plan()).action).toBe("none");
  expect(await diskIdsBySlot(api, id.server)).toEqual([id.boot, id.wal, id.data, id.logs]);
  expect((await api.get(`floating-ips/${id.first}`)).instance_id).toBeNull();
});

test("destroying firewall rules keeps another's rule that a cut list hides", async () => {
  const path = `vpc-firewall-rules?vpc=${id.vpc}`;
  await target.api.put(path, { rules: ["a", "b", "theirs"].map((name) => firewallRule({ name })) });
  const stop = shortenLists(cut, 2);
  await made.vpc_firewall_rules.destroy();
  stop();
  expect((await target.api.get(path)).rules).toMatchObject([{ name: "theirs" }]);
});

test("empty lists do not pass for a link, a member or ranges being gone", async () => {
  for (const label of ["ip_pool_silo_link", "subnet_pool_member"]) {
    const stop = shortenLists(emptied, 2);
    await made[label].destroy();
    stop();
  }
  expect(await target.api.get(`system/ip-pools/${id.addresses}/silos`)).toEqual([]);
  expect(await target.api.get(`system/subnet-pools/${id.networks}/members`)).toEqual([]);
  shortenLists(emptied, 2);
  await made.addresses.destroy();
  expect(await target.api.exists(`system/ip-pools/${id.addresses}`)).toBe(false);
});

test("an empty list does not make a project's VPC look untouched", async () => {
  const project = await make("project", { name: "used", description: "" });
  await target.api.post("vpc-routers?project=used&vpc=default", { name: "theirs", description: "" });
  shortenLists(emptied, 2, /routers$/);
  await expect(project.destroy()).rejects.toThrow('still holds: VPC "default"');
});
