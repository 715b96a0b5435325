// A refresh that meets a fault either fails or leaves state exactly as it was.
import { describe, expect, test } from "vitest";
import { onLab } from "../../support/target.ts";
import { ownCloud } from "./lost-replies-bench.ts";
import { server, serverOn, subnet } from "./lost-replies-scenes.ts";
import { stage, TYPES } from "./lost-replies-types.ts";

/** The reply without the entries of its list. A single object, and a list that the client has no use for, are kept. */
async function emptied({ line, forward }) {
  const reply = await forward();
  if (!reply.ok || reply.status === 204 || line.startsWith("HEAD") || line.endsWith("/extensions")) return reply;
  const body = await reply.json();
  // Magnum and Barbican have other names for an object's id.
  const isObject = body.id || body.uuid || body.container_ref;
  for (const key of Object.keys(body)) if (!isObject && key !== "versions" && Array.isArray(body[key])) body[key] = [];
  return Response.json(body, { headers: reply.headers });
}

const REFUSALS = [
  () => new Response("<html><h1>404 Not Found</h1></html>", { status: 404 }),
  () => Response.json({ error: { code: 401, title: "Unauthorized", message: "No." } }, { status: 401 }),
];

describe.runIf(!onLab).concurrent("a refresh", () => {
  test.for(TYPES.map((entry) => [entry.title, entry]))("of %s loses nothing", async ([, entry], context) => {
    const cloud = await ownCloud(context);
    const { resource, config, connect } = await stage(cloud, entry);
    await resource.apply(config);

    const reads = new Set<string>();
    const stopNoting = cloud.intercept(/^(GET|HEAD)/, ({ line }) => void reads.add(line));
    const state = await resource.refresh().finally(stopNoting);
    expect(reads.size).toBeGreaterThan(0);

    for (const read of reads) {
      for (const refusal of REFUSALS) {
        const stop = cloud.intercept(/./, ({ line }) => (line === read ? refusal() : undefined));
        await expect(resource.refresh().finally(stop), read).rejects.toThrow(/40[14]/);
      }
    }

    // An entry in its parent's list, such as a grant, can be read in no other way.
    if (entry.isOnlyListed) return;
    const sharing = (await connect({ FREEHOLD_SHARING: "on" })).resource(resource.typeName);
    Object.assign(sharing, { state, private: resource.private });
    cloud.intercept(/^GET/, emptied);
    expect(await resource.refresh()).toEqual(state);
    expect(await sharing.refresh()).toEqual(state);
  });

  test("of an inherited server keeps the blocks that name no port, though Neutron lists none", async (context) => {
    const cloud = await ownCloud(context);
    const { state } = await cloud.make("compute_instance_v2", serverOn((await subnet(cloud)).network_id));
    const inherited = cloud.blank("compute_instance_v2");
    await inherited.inherit({ ...state, network: state.network.map((block) => ({ ...block, port: "" })) });
    cloud.intercept(/^GET .*\/ports$/, emptied);
    expect((await inherited.refresh()).network).toEqual(state.network);
  });

  test("of an inherited association fails if Neutron omits an address that Nova shows", async (context) => {
    const cloud = await ownCloud(context);
    const { address } = (await cloud.make("compute_floatingip_v2", { pool: "public" })).state;
    const { instance_id } = await server(cloud);
    const association = await cloud.make("compute_floatingip_associate_v2", { floating_ip: address, instance_id });
    await association.inherit(association.state);
    cloud.intercept(/^GET .*\/floatingips$/, emptied);
    await expect(association.refresh()).rejects.toThrow("Nova still shows it");
  });
});
