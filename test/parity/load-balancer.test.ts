import { expect, test } from "vitest";
import { whenMutable } from "../support/objects/load-balancer.ts";
import { useTarget } from "../support/target.ts";
import { NO_SUCH_ID } from "./target.ts";

const target = useTarget();

async function refused(method: string, path: string, body: unknown, status: number, words: string) {
  const reply = await target.api.send(method, `lbaas/${path}`, body);
  expect({ status: reply.status, words: JSON.parse(reply.text).faultstring }).toEqual({
    status,
    words: expect.stringContaining(words),
  });
  expect(reply.headers.get("x-openstack-request-id")).toMatch(/^req-/);
}

test("a load balancer takes one change at a time, and refuses what does not fit", async ({ onTestFinished }) => {
  const { api } = target;
  const network = await api.post("network/networks", { network: {} });
  onTestFinished(() => api.remove(`network/networks/${network.id}`));
  const subnet = await api.post("network/subnets", {
    subnet: { network_id: network.id, ip_version: 4, cidr: "10.1.0.0/24" },
  });
  await refused("POST", "loadbalancers", { loadbalancer: {} }, 400, "VIP must contain one of");
  await refused("POST", "loadbalancers", { loadbalancer: { vip_subnet_id: NO_SUCH_ID } }, 400, "not found");
  await refused("GET", `loadbalancers/${NO_SUCH_ID}`, undefined, 404, `Load Balancer ${NO_SUCH_ID} not found.`);

  const made = await api.post("lbaas/loadbalancers", { loadbalancer: { vip_network_id: network.id } });
  const { id: loadbalancer_id, vip_port_id } = made;
  const path = `lbaas/loadbalancers/${loadbalancer_id}`;
  onTestFinished(async () => {
    await whenMutable(api, "DELETE", `${path}?cascade=true`);
    await api.until("the load balancer to go", async () => !(await api.exists(path)));
    expect(await api.exists(`network/ports/${vip_port_id}`)).toBe(false);
  });
  expect(made).toMatchObject({ provisioning_status: "PENDING_CREATE", vip_subnet_id: subnet.id, name: "", tags: [] });
  expect(await api.get(`network/ports/${vip_port_id}`)).toMatchObject({
    device_owner: "Octavia",
    device_id: `lb-${loadbalancer_id}`,
    fixed_ips: [{ ip_address: made.vip_address }],
  });

  const settled = () => api.until("ACTIVE", async () => (await api.get(path)).provisioning_status === "ACTIVE");
  async function write(method: string, collection: string, body: object) {
    const reply = await whenMutable(api, method, `lbaas/${collection}`, body);
    await settled();
    return reply;
  }
  await settled();
  const http = { loadbalancer_id, protocol: "HTTP", protocol_port: 80 };
  const race = await Promise.all(
    [80, 81].map((protocol_port) => api.send("POST", "lbaas/listeners", { listener: { ...http, protocol_port } })),
  );
  const [won, lost] = race.toSorted((a, b) => a.status - b.status);
  // A slow machine may finish the first before it reads the second.
  if (lost.status !== 201) expect([lost.status, lost.text]).toEqual([409, expect.stringContaining("is immutable")]);
  const { listener } = JSON.parse(won.text);
  expect(listener).toMatchObject({
    connection_limit: -1,
    client_authentication: "NONE",
    allowed_cidrs: null,
    tls_versions: null,
  });
  await settled();

  const listeners = (fields: object, status: number, words: string) =>
    refused("POST", "listeners", { listener: { ...http, protocol_port: 90, ...fields } }, status, words);
  await listeners({ protocol: "TCP", protocol_port: listener.protocol_port }, 409, "is already using protocol HTTP");
  await listeners({ protocol: "TERMINATED_HTTPS" }, 400, "An SNI or default certificate");
  await listeners({ hsts_max_age: 5 }, 400, "The HSTS feature");
  await listeners({ protocol: "TCP", insert_headers: { "X-Forwarded-For": "true" } }, 400, "insert-headers");
  await listeners({ allowed_cidrs: ["fd00::/64"] }, 400, "IP version incompatible");
  await listeners({ protocol_port: 0 }, 400, "Invalid input for field/attribute protocol_port");
  await listeners({ colour: "red" }, 400, "Unknown attribute");
  await refused("DELETE", `loadbalancers/${loadbalancer_id}`, undefined, 400, "it has children");

  const wanted = { listener_id: listener.id, protocol: "HTTP", lb_algorithm: "ROUND_ROBIN" };
  await refused("POST", "pools", { pool: { ...wanted, protocol: "UDP" } }, 400, "The pool protocol 'UDP' is invalid");
  const { id: pool_id } = await write("POST", "pools", { pool: wanted });
  await refused("POST", "pools", { pool: wanted }, 409, "already has a default pool");

  const members = `pools/${pool_id}/members`;
  const endpoint = { address: "10.1.0.5", protocol_port: 80 };
  const member = await write("POST", members, { member: { ...endpoint, name: "kept", weight: 9, monitor_port: 81 } });
  await refused("POST", members, { member: endpoint }, 409, "already using ip 10.1.0.5");
  await write("PUT", members, { members: [endpoint] });
  expect(await api.get(`lbaas/${members}`)).toMatchObject([
    { id: member.id, name: "kept", weight: 1, monitor_port: null },
  ]);

  const check = { pool_id, type: "HTTP", delay: 5, timeout: 3, max_retries: 2 };
  await refused("POST", "healthmonitors", { healthmonitor: { ...check, type: "TCP", url_path: "/" } }, 400, "url_path");
  expect(await write("POST", "healthmonitors", { healthmonitor: check })).toMatchObject({
    url_path: "/",
    expected_codes: "200",
    http_version: null,
    pools: [{ id: pool_id }],
  });
  await refused("POST", "healthmonitors", { healthmonitor: check }, 409, "already has a health monitor");

  const l7policy = { listener_id: listener.id, action: "REDIRECT_TO_POOL", redirect_pool_id: pool_id, position: 7 };
  const policy = await write("POST", "l7policies", { l7policy });
  expect(policy).toMatchObject({ position: 1, redirect_http_code: null });
  await refused("DELETE", `pools/${pool_id}`, undefined, 409, `in use by L7 policy ${policy.id}`);
  const rule = { type: "HEADER", compare_type: "EQUAL_TO", value: "a" };
  await refused("POST", `l7policies/${policy.id}/rules`, { rule }, 400, "requires a key");
});
