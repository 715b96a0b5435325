import { setTimeout as sleep } from "node:timers/promises";
import { test } from "vitest";
import { startSimulator } from "../../src/simulator/index.ts";
import { drive } from "../support/driver.ts";
import { keyOf, violations } from "./compare.ts";
import { EXAMPLES } from "./examples.ts";
import { inParallel, isThorough } from "./seeds.ts";

const STRIDE = isThorough ? 1 : 7;
const GIB = 2 ** 30;
/** For the cloud to finish what was begun. */
const SETTLING_MS = 200;

/** One resource of each type in the example. Both functions take a type without its provider's name. */
const APPLIES = {
  async openstack(make, read) {
    const external = await read("networking_network_v2", { name: "public" });
    const { id: network_id } = await make("networking_network_v2", { name: "main" });
    const { id: subnet_id } = await make("networking_subnet_v2", { network_id, cidr: "10.42.0.0/24" });
    const { id: router_id } = await make("networking_router_v2", { external_network_id: external.id });
    await make("networking_router_interface_v2", { router_id, subnet_id });
    const { id: security_group_id } = await make("networking_secgroup_v2", { name: "main" });
    await make("networking_secgroup_rule_v2", { security_group_id, direction: "ingress", ethertype: "IPv4" });
    const { id: port } = await make("networking_port_v2", { name: "main", network_id, fixed_ip: [{ subnet_id }] });
    await make("networking_floatingip_v2", { pool: "public", port_id: port });
    const { name: key_pair } = await make("compute_keypair_v2", { name: "main" });
    const server = { name: "main", image_name: "tiny", flavor_name: "m1.tiny", key_pair, network: [{ port }] };
    const { id: instance_id } = await make("compute_instance_v2", server);
    const { id: volume_id } = await make("blockstorage_volume_v3", { size: 1 });
    await make("compute_volume_attach_v2", { instance_id, volume_id });
  },

  async oxide(make, read) {
    const common = { project_id: (await read("project", { name: "demo" })).id, description: "Stopped" };
    const image = await read("image", { name: "tiny" });
    const { id: subnet_id, vpc_id } = await read("vpc_subnet", {
      project_name: "demo",
      vpc_name: "default",
      name: "default",
    });
    const boot = await make("disk", { ...common, name: "boot", size: 10 * GIB, source_image_id: image.id });
    const data = await make("disk", { ...common, name: "data", size: GIB, block_size: 4096 });
    await make("instance", {
      ...common,
      name: "main",
      ncpus: 1,
      memory: GIB,
      boot_disk_id: boot.id,
      disk_attachments: [data.id],
      network_interfaces: [{ name: "net0", description: "Main", vpc_id, subnet_id, ip_config: { v4: { ip: "auto" } } }],
    });
  },

  async nutanix(make, read) {
    const [host] = (await read("hosts_v2")).host_entities;
    await make("virtual_machine_v2", {
      name: "main",
      num_sockets: 1,
      memory_size_bytes: GIB,
      power_state: "ON",
      cluster: [{ ext_id: host.cluster[0].uuid }],
      host_affinity: [{ host_ext_ids: [host.ext_id] }],
    });
  },
};

/** Stops the provider when request number `last` has taken effect and is not answered yet. */
async function applyUntil(example, last: number) {
  const simulator = await startSimulator();
  const provider = await drive(example.provider, { ...simulator.env, FREEHOLD_SHARING: "on" });
  try {
    const before = await example.list(simulator.env);
    let requests = 0;
    const stopCounting = simulator.observe(() => void (++requests === last && provider.session.stop()));
    const resources = [];
    const make = (type: string, config: object) => {
      resources.push(provider.resource(`${example.cloud}_${type}`));
      return resources.at(-1).apply(config);
    };
    const read = (type: string, config: object) => provider.data(`${example.cloud}_${type}`, config);
    await APPLIES[example.cloud](make, read).catch((error) => {
      if (requests < last) throw error;
    });
    stopCounting();

    await sleep(SETTLING_MS);
    const kept = resources
      .filter(({ state }) => state)
      .map(({ typeName, state }) => keyOf(example, typeName, state.id));
    const now = await example.list(simulator.env);
    const found = violations({ before, now, held: kept.map((key) => ({ key })), kept });
    return { requests, violations: found.map((text) => `stopped at ${last}: ${text}`) };
  } finally {
    provider.session.close();
    await simulator.close();
  }
}

test.concurrent.for(EXAMPLES)(
  "$cloud: a stop at any request leaves every object in state",
  async (example, { expect }) => {
    const whole = await applyUntil(example, Number.POSITIVE_INFINITY);
    const points = Array.from({ length: whole.requests }, (_, index) => index + 1).filter((n) => n % STRIDE === 0);
    const stopped = await inParallel(points, 4, (last) => applyUntil(example, last));
    expect([whole, ...stopped].flatMap(({ violations }) => violations)).toEqual([]);
    expect(stopped.some(({ requests }) => requests < whole.requests)).toBe(true);
  },
);
