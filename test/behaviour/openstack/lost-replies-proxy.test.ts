// Replies lost in a proxy, so that the lab too can show that its filters find what the looks ask for.
import { once } from "node:events";
import { createServer, request as send } from "node:http";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { drive } from "../../support/driver.ts";
import { pathOf } from "../../support/objects.ts";
import { uniqueName, useTarget } from "../../support/target.ts";
import { PUBLIC_KEY } from "./compute-bench.ts";
import { MARKER } from "./lost-replies-bench.ts";

const target = useTarget();
const VERSIONS = { network: "/v2.0", compute: "", volumev3: "", image: "/v2" };
const LONGEST = "é&%+,= ".repeat(37).slice(0, 254).concat("!");
// Nova would put an accented letter in the host name, which Neutron refuses.
const oddName = () => `${uniqueName()} (a+[名]\\$ *`;

const proxies = [];
const lost: string[] = [];
let provider: Awaited<ReturnType<typeof drive>>;

/** Passes everything on, and answers 500 in place of each reply to a create. */
async function proxyTo(upstream: URL) {
  const proxy = createServer((request, response) => {
    const { method, url, headers } = request;
    const onward = send(upstream.origin + url, { method, headers: { ...headers, host: upstream.host } }, (reply) => {
      const isLost = reply.statusCode < 300 && (method === "POST" || url.endsWith("add_router_interface"));
      if (!isLost) return void reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      lost.push(url);
      reply.resume().on("end", () => response.writeHead(500).end());
    });
    request.pipe(onward.on("error", () => response.destroy()));
  });
  proxies.push(proxy);
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${proxy.address().port}${upstream.pathname.replace(/\/$/, "")}`;
}

beforeAll(async () => {
  const endpoint_overrides = {};
  for (const [type, version] of Object.entries(VERSIONS)) {
    const { endpoints } = target.api.catalog.find((entry) => entry.type === type);
    const { url } = endpoints.find((endpoint) => endpoint.interface === "public");
    endpoint_overrides[type] = `${await proxyTo(new URL(url))}${version}/`;
  }
  provider = await drive(openstack, target.env, { endpoint_overrides });
});
afterAll(() => {
  for (const proxy of proxies) proxy.close().closeAllConnections();
});

/** Resolves to the object as the cloud shows it, having checked that it was found after one lost create. */
async function make(type: string, config: object) {
  const resource = provider.resource(`openstack_${type}`);
  onTestFinished(async () => {
    if (await resource.refresh()) await resource.destroy();
  });
  lost.length = 0;
  await resource.apply(config);
  expect(lost, type).toHaveLength(1);
  expect(resource.warnings, type).toEqual([]);
  expect((await resource.plan()).action, type).toBe("none");
  const object = await target.api.get(pathOf(resource.typeName, { user_id: target.api.userId, ...resource.state }));
  expect(JSON.stringify(object)).not.toMatch(MARKER);
  if (config.description) expect(object.description, type).toBe(config.description);
  return object;
}

test("Neutron's objects are found, and keep their settings when the marker comes off", async () => {
  const described = { name: uniqueName(), description: LONGEST };
  const [outside] = await target.api.get("network/networks?name=public");
  const { id: network_id } = await make("networking_network_v2", described);
  const { id: subnet_id } = await make("networking_subnet_v2", { ...described, network_id, cidr: "10.0.0.0/24" });
  const router = await make("networking_router_v2", { ...described, external_network_id: outside.id });
  expect(router.external_gateway_info.network_id).toBe(outside.id);
  const routerPort = await make("networking_router_interface_v2", { router_id: router.id, subnet_id });

  const { id: security_group_id } = await make("networking_secgroup_v2", described);
  await make("networking_secgroup_rule_v2", { security_group_id, direction: "ingress", ethertype: "IPv4" });
  const port = await make("networking_port_v2", { ...described, network_id, security_group_ids: [security_group_id] });
  expect(port.security_groups).toEqual([security_group_id]);
  const ip = await make("networking_floatingip_v2", { pool: "public", port_id: port.id });
  expect(ip).toMatchObject({ port_id: port.id, description: "" });

  const rule = await make("fw_rule_v2", described);
  const policy = await make("fw_policy_v2", { ...described, rules: [rule.id], audited: true });
  expect(policy).toMatchObject({ audited: true, firewall_rules: [rule.id] });
  const applied = { ports: [routerPort.id], ingress_firewall_policy_id: policy.id };
  expect(await make("fw_group_v2", { ...described, ...applied })).toMatchObject({ ...applied, status: "ACTIVE" });
});

test("a server, a volume and what hangs on them are found, whatever their names", async () => {
  const { id: network_id } = await make("networking_network_v2", { name: uniqueName() });
  await make("networking_subnet_v2", { network_id, cidr: "10.0.0.0/24" });
  await make("compute_keypair_v2", { name: uniqueName(), public_key: PUBLIC_KEY });
  const boot = { name: oddName(), flavor_name: "m1.tiny", image_name: "tiny", network: [{ uuid: network_id }] };
  const { id: instance_id, description } = await make("compute_instance_v2", boot);
  expect(description).toBeNull();

  await make("blockstorage_volume_v3", { size: 1 });
  const { id: volume_id } = await make("blockstorage_volume_v3", { size: 1, name: oddName(), description: LONGEST });
  await make("compute_volume_attach_v2", { instance_id, volume_id });
  await make("compute_interface_attach_v2", { instance_id, network_id, fixed_ip: "10.0.0.77" });
  await make("compute_instance_snapshot_v2", { instance_id, name: oddName() });
});
