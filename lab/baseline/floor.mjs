#!/usr/bin/env node
// Walks through every asynchronous operation, one at a time, and prints how
// long the cloud takes when polled every 100 ms. It doubles as a smoke test.
// Usage: eval "$(openstack-lab env)"; node floor.mjs [GROUP...]
import { setTimeout as sleep } from "node:timers/promises";

const { OS_AUTH_URL, OS_USERNAME, OS_PASSWORD, OS_PROJECT_NAME } = process.env;
const domain = { id: "default" };
const login = await fetch(`${OS_AUTH_URL}/auth/tokens`, {
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify({
    auth: {
      identity: { methods: ["password"], password: { user: { name: OS_USERNAME, password: OS_PASSWORD, domain } } },
      scope: { project: { name: OS_PROJECT_NAME, domain } },
    },
  }),
});
const { catalog } = (await login.json()).token;

/** Returns a client for one service. A GET that finds nothing gives null. */
function client(type, prefix = "", headers = {}) {
  const base = catalog.find((service) => service.type === type).endpoints[0].url + prefix;
  return async (method, path, body) => {
    const response = await fetch(base + path, {
      method,
      headers: { "x-auth-token": login.headers.get("x-subject-token"), "content-type": "application/json", ...headers },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (method === "GET" && response.status === 404) return null;
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : {};
  };
}
const nova = client("compute", "", { "openstack-api-version": "compute 2.79" });
const cinder = client("volumev3", "", { "openstack-api-version": "volume 3.60" });
const neutron = client("network", "/v2.0");
const octavia = client("load-balancer", "/v2/lbaas");
const glance = client("image", "/v2");
const designate = client("dns", "/v2");

/** Runs `start`, polls `state` until it gives `wanted`, and prints both times. */
async function timed(name, start, state, wanted) {
  const began = performance.now();
  const result = await start();
  const accepted = performance.now();
  while (state) {
    const now = await state(result);
    if (now === wanted) break;
    if (/^error/i.test(now) || performance.now() - began > 30_000) throw new Error(`${name}: ${now}`);
    await sleep(100);
  }
  const ms = (time) => `${Math.round(time - began)}`.padStart(6);
  console.log(`${name.padEnd(26)} request${ms(accepted)} ms   done${ms(performance.now())} ms`);
  return result;
}
const create = (api, path, key, body) => async () => (await api("POST", path, { [key]: body }))[key];
const remove = (api, path) => () => api("DELETE", path);
const statusOf =
  (api, path, key, field = "status") =>
  async (created) => {
    const found = await api("GET", path.endsWith("/") ? path + created.id : path);
    return found ? (key ? found[key] : found)[field] : "gone";
  };

const name = `floor-${Date.now()}`;
const image = (await glance("GET", "/images?name=tiny")).images[0].id;
const external = (await neutron("GET", "/networks?name=public")).networks[0].id;
const network = await timed("network create", create(neutron, "/networks", "network", { name }));
const subnet = await timed(
  "subnet create",
  create(neutron, "/subnets", "subnet", { network_id: network.id, ip_version: 4, cidr: "10.30.0.0/24" }),
);
const newPort = create(neutron, "/ports", "port", { network_id: network.id });
const serverStatus = (id = "") => statusOf(nova, `/servers/${id}`, "server");
const volumeStatus = (id = "") => statusOf(cinder, `/volumes/${id}`, "volume");
const newServer = (rest) =>
  create(nova, "/servers", "server", { name, flavorRef: "1", networks: [{ uuid: network.id }], ...rest });

const groups = {
  async network() {
    const gateway = { external_gateway_info: { network_id: external } };
    const router = await timed("router create", create(neutron, "/routers", "router", gateway));
    const link = (action) => () =>
      neutron("PUT", `/routers/${router.id}/${action}_router_interface`, { subnet_id: subnet.id });
    await timed("router interface add", link("add"));
    const port = await timed("port create", newPort);
    const address = { floating_network_id: external, port_id: port.id };
    const ip = await timed("floating IP create", create(neutron, "/floatingips", "floatingip", address));
    await timed("floating IP delete", remove(neutron, `/floatingips/${ip.id}`));
    await timed("port delete", remove(neutron, `/ports/${port.id}`));
    await timed("router interface remove", link("remove"));
    await timed("router delete", remove(neutron, `/routers/${router.id}`));
  },

  async compute() {
    const { id } = await timed("server create", newServer({ imageRef: image }), serverStatus(), "ACTIVE");
    const act = (label, body, wanted) =>
      timed(label, () => nova("POST", `/servers/${id}/action`, body), serverStatus(id), wanted);
    await act("server stop", { "os-stop": null }, "SHUTOFF");
    await act("server start", { "os-start": null }, "ACTIVE");
    await act("server resize", { resize: { flavorRef: "2" } }, "VERIFY_RESIZE");
    await act("server confirm resize", { confirmResize: null }, "ACTIVE");
    await act("server rebuild", { rebuild: { imageRef: image } }, "ACTIVE");

    const port = await newPort();
    const interfaces = `/servers/${id}/os-interface`;
    const portField = (field) => statusOf(neutron, `/ports/${port.id}`, "port", field);
    await timed(
      "interface attach",
      create(nova, interfaces, "interfaceAttachment", { port_id: port.id }),
      portField("status"),
      "ACTIVE",
    );
    await timed("interface detach", remove(nova, `${interfaces}/${port.id}`), portField("device_id"), "");
    await neutron("DELETE", `/ports/${port.id}`);

    const volume = await create(cinder, "/volumes", "volume", { size: 1 })();
    while ((await volumeStatus()(volume)) !== "available") await sleep(100);
    const attachments = `/servers/${id}/os-volume_attachments`;
    await timed(
      "volume attach",
      create(nova, attachments, "volumeAttachment", { volumeId: volume.id }),
      volumeStatus(volume.id),
      "in-use",
    );
    const extend = () => cinder("POST", `/volumes/${volume.id}/action`, { "os-extend": { new_size: 2 } });
    await timed("volume extend, attached", extend, volumeStatus(volume.id), "in-use");
    await timed("volume detach", remove(nova, `${attachments}/${volume.id}`), volumeStatus(volume.id), "available");
    await cinder("DELETE", `/volumes/${volume.id}`);

    const snapshot = async () => ({
      id: (await nova("POST", `/servers/${id}/action`, { createImage: { name } })).image_id,
    });
    const copy = await timed("server snapshot", snapshot, statusOf(glance, "/images/"), "active");
    await glance("DELETE", `/images/${copy.id}`);
    await timed("server delete", remove(nova, `/servers/${id}`), serverStatus(id), "gone");

    const disk = {
      boot_index: 0,
      uuid: image,
      source_type: "image",
      destination_type: "volume",
      volume_size: 1,
      delete_on_termination: true,
    };
    const booted = await timed(
      "server create, from volume",
      newServer({ block_device_mapping_v2: [disk] }),
      serverStatus(),
      "ACTIVE",
    );
    await timed("server delete, from volume", remove(nova, `/servers/${booted.id}`), serverStatus(booted.id), "gone");
  },

  async volume() {
    const { id } = await timed(
      "volume create",
      create(cinder, "/volumes", "volume", { size: 1 }),
      volumeStatus(),
      "available",
    );
    await timed(
      "volume extend",
      () => cinder("POST", `/volumes/${id}/action`, { "os-extend": { new_size: 2 } }),
      volumeStatus(id),
      "available",
    );
    const snapshotStatus = (snapshotId = "") => statusOf(cinder, `/snapshots/${snapshotId}`, "snapshot");
    const snapshot = await timed(
      "snapshot create",
      create(cinder, "/snapshots", "snapshot", { volume_id: id }),
      snapshotStatus(),
      "available",
    );
    await timed("snapshot delete", remove(cinder, `/snapshots/${snapshot.id}`), snapshotStatus(snapshot.id), "gone");
    await timed("volume delete", remove(cinder, `/volumes/${id}`), volumeStatus(id), "gone");
  },

  async loadbalancer() {
    const status = (id = "") => statusOf(octavia, `/loadbalancers/${id}`, "loadbalancer", "provisioning_status");
    const lb = await timed(
      "load balancer create",
      create(octavia, "/loadbalancers", "loadbalancer", { vip_subnet_id: subnet.id }),
      status(),
      "ACTIVE",
    );
    const children = [];
    const add = async (key, path, body) => {
      const child = await timed(`${key} create`, create(octavia, path, key, body), status(lb.id), "ACTIVE");
      children.unshift([key, `${path}/${child.id}`]);
      return child.id;
    };
    const listener_id = await add("listener", "/listeners", {
      loadbalancer_id: lb.id,
      protocol: "HTTP",
      protocol_port: 80,
    });
    const pool_id = await add("pool", "/pools", { listener_id, protocol: "HTTP", lb_algorithm: "ROUND_ROBIN" });
    await add("member", `/pools/${pool_id}/members`, { address: "10.30.0.9", protocol_port: 80, subnet_id: subnet.id });
    await add("healthmonitor", "/healthmonitors", { pool_id, type: "HTTP", delay: 10, timeout: 5, max_retries: 3 });
    for (const [key, path] of children) await timed(`${key} delete`, remove(octavia, path), status(lb.id), "ACTIVE");
    await timed("load balancer delete", remove(octavia, `/loadbalancers/${lb.id}`), status(lb.id), "gone");
  },

  async dns() {
    const newZone = () => designate("POST", "/zones", { name: `${name}.test.`, email: "lab@lab.test" });
    const zone = `/zones/${(await timed("zone create", newZone, statusOf(designate, "/zones/"), "ACTIVE")).id}`;
    const newRecord = () =>
      designate("POST", `${zone}/recordsets`, { name: `www.${name}.test.`, type: "A", records: ["10.30.0.9"] });
    const record = `${zone}/recordsets/${(await timed("recordset create", newRecord, statusOf(designate, `${zone}/recordsets/`), "ACTIVE")).id}`;
    await timed("recordset delete", remove(designate, record), statusOf(designate, record), "gone");
    await timed("zone delete", remove(designate, zone), statusOf(designate, zone), "gone");
  },
};

for (const group of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(groups)) {
  try {
    await groups[group]();
  } catch (error) {
    console.error(`FAILED ${group}: ${error.message}`);
    process.exitCode = 1;
  }
}
await timed("network delete", remove(neutron, `/networks/${network.id}`));
