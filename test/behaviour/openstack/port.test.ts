import { expect, test } from "vitest";
import { useCloud } from "../../support/fine-points.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const { target, admin, blank, make, rewrite } = useCloud();
const PORT = "networking_port_v2";

async function makeSubnet() {
  const network_id = (await make("networking_network_v2")).state.id;
  return { network_id, subnet_id: (await make("networking_subnet_v2", { network_id, cidr: "10.0.0.0/24" })).state.id };
}

const edit = ({ state }, port: object) => target.api.put(`network/ports/${state.id}`, { port });

test("an import includes fixed_ip, and is followed by an empty plan however the address was asked for", async () => {
  const { network_id, subnet_id } = await makeSubnet();
  const fixed_ip = [{ subnet_id, ip_address: "10.0.0.9" }];
  const port = await make(PORT, { network_id, fixed_ip });
  const copy = await blank(PORT);
  expect((await copy.import(port.state.id)).fixed_ip).toEqual(fixed_ip);
  for (const blocks of [fixed_ip, [{ subnet_id }], []]) {
    expect((await copy.plan({ network_id, fixed_ip: blocks })).action).toBe("none");
  }

  await edit(port, { fixed_ips: [{ ip_address: "10.0.0.10" }] });
  expect((await port.apply()).all_fixed_ips).toEqual(["10.0.0.9"]);
});

test("a taken IP or MAC address names the port that has it, and says how to import it", async () => {
  const { network_id, subnet_id } = await makeSubnet();
  const fixed_ip = [{ subnet_id, ip_address: "10.0.0.9" }];
  const { id, mac_address } = (await make(PORT, { network_id, fixed_ip })).state;
  const advice = `.*tofu import ADDRESS ${id}`;
  await expect(make(PORT, { network_id, fixed_ip })).rejects.toThrow(new RegExp(`10.0.0.9${advice}`, "s"));
  await expect(make(PORT, { network_id, mac_address })).rejects.toThrow(new RegExp(mac_address + advice, "s"));
});

test("the first groups to be named replace default, and the groups of others stay", async () => {
  const group = async () => (await make("networking_secgroup_v2", { name: uniqueName() })).state.id;
  const [ours, theirs] = [await group(), await group()];
  const network_id = (await make("networking_network_v2")).state.id;
  const port = await make(PORT, { network_id });
  const groupsAfter = async (config) => (await port.apply({ network_id, ...config })).all_security_group_ids.sort();

  await edit(port, { security_groups: [...port.state.all_security_group_ids, theirs] });
  expect(await groupsAfter({ security_group_ids: [ours] })).toEqual([ours, theirs].sort());
  await edit(port, { security_groups: [theirs] });
  expect(await groupsAfter({ security_group_ids: [ours] })).toEqual([ours, theirs].sort());
  expect(await groupsAfter({})).toEqual([theirs]);
  expect(await groupsAfter({ no_security_groups: true })).toEqual([]);
});

test("a delete does not pull the port from a device that the plan did not see", async () => {
  const port = await make(PORT, { network_id: (await make("networking_network_v2")).state.id });
  const { id } = await edit(port, { device_owner: "test:late", device_id: "newcomer" });
  await expect(port.destroy()).rejects.toThrow("in use by test:late newcomer, which the plan did not show");
  await port.refresh();
  await port.destroy();
  expect(await target.api.exists(`network/ports/${id}`)).toBe(false);
});

test("by default not even an administrator may set a binding profile", async () => {
  const network_id = (await admin.make("networking_network_v2")).state.id;
  await expect(admin.make(PORT, { network_id, binding: [{ profile: '{"a":1}' }] })).rejects.toThrow(/403.*profile/);
});

test.runIf(!onLab)("where policy allows a binding profile, it is sent, compared by meaning and cleared", async () => {
  let stored = {};
  rewrite(/\/ports/, {
    request({ port }) {
      stored = port["binding:profile"] ?? stored;
      delete port["binding:profile"];
    },
    reply: ({ port }) => Object.assign(port, { "binding:profile": stored }),
  });
  const network_id = (await make("networking_network_v2")).state.id;
  const withProfile = (profile: string) => ({ network_id, binding: [{ profile }] });
  const port = await make(PORT, withProfile('{"rack":"a","slot":1}'));
  expect(stored).toEqual({ rack: "a", slot: 1 });
  expect((await port.plan(withProfile('{ "slot": 1, "rack": "a" }'))).action).toBe("none");
  await port.apply(withProfile("{}"));
  expect(stored).toEqual({});
});

test.each([
  [{ mac_address: "fa:16:3e" }, /must be a MAC address/],
  [{ fixed_ip: [{ ip_address: "10.0.0" }] }, /must be an IP address.*\[at fixed_ip.0.ip_address\]/],
  [{ fixed_ip: [{ subnet_id: "s" }], no_fixed_ip: true }, /only one of fixed_ip and no_fixed_ip/],
  [{ allowed_address_pairs: [{ ip_address: "10.0.0.0/99" }] }, /must be an IP address, or a network/],
  [{ binding: [{ profile: "[]" }] }, /must be a JSON object/],
])("bad input is refused in the plan: %j", async (config, message) => {
  await expect((await blank(PORT)).plan({ network_id: "n", ...config })).rejects.toThrow(message);
});
