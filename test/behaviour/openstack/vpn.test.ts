import { describe, expect, test } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { drive } from "../../support/driver.ts";
import { neutronRefusal, useCloud } from "../../support/fine-points.ts";
import { onLab } from "../../support/target.ts";

const { target, blank, resource, make, intercept, writesOf } = useCloud();
const [IKE, GROUP, SERVICE, CONNECTION] = ["ike_policy", "endpoint_group", "service", "site_connection"].map(
  (name) => `vpnaas_${name}_v2`,
);
const PEER = { peer_address: "192.0.2.1", peer_id: "office" };

const idOf = async (type: string, config = {}) => (await make(type, config)).state.id;
const pathOf = ({ state }) => `network/vpn/ipsec-site-connections/${state.id}`;
const inCloud = (connection) => target.api.get(pathOf(connection));

/** A service with endpoint groups, and the arguments of a connection to it, but for the key. */
async function site() {
  const [outside] = await target.api.get("network/networks?name=public");
  const network_id = await idOf("networking_network_v2");
  const subnet_id = await idOf("networking_subnet_v2", { network_id, cidr: "10.0.0.0/24" });
  const router_id = await idOf("networking_router_v2", { external_network_id: outside.id });
  await make("networking_router_interface_v2", { router_id, subnet_id });
  const service = await make(SERVICE, { router_id });
  const policy = await make(IKE);
  const group = await make(GROUP, { type: "cidr", endpoints: ["10.1.0.0/24"] });
  const config = {
    ...PEER,
    vpnservice_id: service.state.id,
    ikepolicy_id: policy.state.id,
    ipsecpolicy_id: await idOf("vpnaas_ipsec_policy_v2"),
    local_ep_group_id: await idOf(GROUP, { type: "subnet", endpoints: [subnet_id] }),
    peer_ep_group_id: group.state.id,
  };
  return { service, policy, group, config };
}

test.each([
  [{}, "Set psk or psk_wo"],
  [{ psk: "a", psk_wo: "b" }, /psk.*psk_wo/],
  [{ psk: "a", peer_cidrs: ["10.0.0.0/24"], peer_ep_group_id: "a" }, /peer_cidrs.*peer_ep_group_id/],
  [{ psk: "a", peer_cidrs: ["10.0.0.1"] }, "must be a network in CIDR form"],
  [{ psk: "a", dpd: [{ action: "hold" }, { action: "clear" }] }, "dpd can hold at most 1"],
])("a connection with %j is refused in the plan", async (fields, message) => {
  const config = { ...PEER, vpnservice_id: "a", ikepolicy_id: "a", ipsecpolicy_id: "a", ...fields };
  await expect((await blank(CONNECTION)).plan(config)).rejects.toThrow(message);
});

test("a key is compared if state has it, and a write-only one is sent by its version and never stored", async () => {
  const { config } = await site();
  const connection = await make(CONNECTION, { ...config, psk: "stored" });
  await target.api.until("the agent", async () => (await inCloud(connection)).status === "ACTIVE");
  await target.api.put(pathOf(connection), { ipsec_site_connection: { psk: "edited" } });
  await connection.apply();
  expect((await inCloud(connection)).psk).toBe("stored");

  await connection.apply({ ...config, psk_wo: "hidden 1" });
  await connection.apply({ ...config, psk_wo: "hidden 2", name: "renamed" });
  expect(await inCloud(connection)).toMatchObject({ psk: "hidden 1", name: "renamed" });
  await connection.apply({ ...config, psk_wo: "hidden 2", psk_wo_version: 2 });
  expect((await inCloud(connection)).psk).toBe("hidden 2");
  expect(JSON.stringify(await connection.refresh())).not.toContain("hidden");

  const imported = await blank(CONNECTION);
  expect(JSON.stringify(await imported.import(connection.state.id))).not.toContain("hidden");
  // An import takes the configured key on trust, and the next refresh compares it.
  await imported.apply({ ...config, psk: "another" });
  await imported.apply();
  expect((await inCloud(connection)).psk).toBe("another");
});

test("a policy or a group that is in use names the connection, and says what to do", async () => {
  const { policy, group, config } = await site();
  const id = await idOf(CONNECTION, { ...config, psk: "secret" });
  await expect(policy.apply({ pfs: "group14" })).rejects.toThrow(new RegExp(`site connection ${id}.*-replace`));
  expect(policy.state.pfs).toBe("group5");
  await expect(group.destroy()).rejects.toThrow(new RegExp(`site connection ${id}.*create_before_destroy`));
});

describe.runIf(!onLab)("with an agent", () => {
  test("a service is created though it stays pending, and can be changed once it has a connection", async () => {
    const { service, config } = await site();
    expect(service.state.status).toBe("PENDING_CREATE");
    const renamed = { ...service.config, name: "renamed" };
    await expect(service.apply(renamed)).rejects.toThrow(/pending until it has a connection.*-replace/);
    await make(CONNECTION, { ...config, psk: "secret" });
    expect(await service.apply(renamed)).toMatchObject({ name: "renamed", status: "ACTIVE" });
  });

  test("a connection is created switched off, and a change that Neutron will always refuse fails at once", async () => {
    const config = { ...(await site()).config, psk: "secret" };
    const connection = await make(CONNECTION, { ...config, admin_state_up: false });
    const writes = await writesOf(() => expect(connection.apply(config)).rejects.toThrow(/switched off.*-replace/));
    expect(writes).toHaveLength(1);
    expect(connection.state.admin_state_up).toBe(false);
  });

  test("an update waits for the agent's first report", async () => {
    const connection = await make(CONNECTION, { ...(await site()).config, psk: "secret" });
    let refusals = 2;
    intercept(/^PUT/, () => (refusals-- > 0 ? neutronRefusal(400, "VPNStateInvalidToUpdate", "Pending") : undefined));
    await connection.apply({ ...connection.config, mtu: 1400 });
    expect((await inCloud(connection)).mtu).toBe(1400);
  });

  test("a peer's host name stays in state until the connection points elsewhere", async () => {
    const peer_address = "vpn.example.org";
    const connection = await make(CONNECTION, { ...(await site()).config, psk: "secret", peer_address });
    expect((await inCloud(connection)).peer_address).toBe("192.0.2.1");
    expect((await connection.plan()).action).toBe("none");
    await target.api.until("the agent", async () => (await inCloud(connection)).status === "ACTIVE");
    await target.api.put(pathOf(connection), { ipsec_site_connection: { peer_address: "192.0.2.99" } });
    expect((await connection.plan()).action).toBe("update");
    expect(await connection.apply()).toMatchObject({ peer_address });
    expect((await inCloud(connection)).peer_address).toBe("192.0.2.1");
  });
});

describe.runIf(!onLab).each(["psk", "psk_wo"])("%s", (argument) => {
  const KEY = "correct horse";

  test("is in no error, though the cloud quotes it", async () => {
    const { config } = await site();
    intercept(/^POST/, () => neutronRefusal(400, "HTTPBadRequest", `'${KEY}' is too weak`));
    const { message } = await (await resource(CONNECTION))
      .apply({ ...config, [argument]: KEY })
      .catch((error) => error);
    expect(message).toContain("is too weak");
    expect(message).not.toContain(KEY);
  });

  test("is in no line of the log", async () => {
    const { config } = await site();
    const lines: string[] = [];
    const { definition } = openstack;
    const configure = (settings, host) =>
      definition.configure(settings, { ...host, log: (...line) => lines.push(...line) });
    const logging = { ...openstack, definition: { ...definition, configure } };
    const provider = await drive(logging, target.env, { enable_logging: true });
    const connection = provider.resource(`openstack_${CONNECTION}`);
    await connection.apply({ ...config, [argument]: KEY });
    await connection.destroy();
    expect(lines.join()).toContain('"psk":"***"');
    expect(lines.join()).not.toContain(KEY);
  });
});
