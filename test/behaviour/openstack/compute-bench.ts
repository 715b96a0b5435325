import { afterAll, beforeAll, onTestFinished } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { drive } from "../../support/driver.ts";
import { uniqueName, useTarget } from "../../support/target.ts";

export const INSTANCE = "openstack_compute_instance_v2";
export const PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g case";

/** A cloud with one network, and ways to make what servers need. What a test makes is removed when it ends. */
export function useBench(options = {}) {
  const target = useTarget(options);

  /** Makes an object through the cloud's own API. */
  async function make(path: string, body: object, api = target.api) {
    const object = await api.post(path, body);
    onTestFinished(() => api.remove(`${path}/${object.id}`));
    return object;
  }

  async function addSubnets({ id }, cidrs: string[]) {
    for (const cidr of cidrs) {
      await target.api.post("network/subnets", {
        subnet: { network_id: id, cidr, ip_version: cidr.includes(":") ? 6 : 4 },
      });
    }
  }

  const bench = {
    target,
    provider: undefined,
    /** 10.1.0.0/24, shared by the file's tests. */
    home: undefined,
    tiny: undefined,

    connect: (env = {}) => drive(openstack, { ...target.env, ...env }),

    resource(type: string, provider = bench.provider) {
      const resource = provider.resource(type);
      onTestFinished(() => resource.destroy());
      return resource;
    },
    config: (more = {}) => ({
      name: uniqueName(),
      flavor_name: "m1.tiny",
      image_name: "tiny",
      network: [{ uuid: bench.home.id }],
      ...more,
    }),
    async boot(more = {}, provider = bench.provider) {
      const server = bench.resource(INSTANCE, provider);
      await server.apply(bench.config(more));
      return server;
    },
    /** A `block_device` for which Nova makes a boot volume. */
    bootDisk: (more = {}) => ({
      source_type: "image",
      uuid: bench.tiny.id,
      destination_type: "volume",
      volume_size: 1,
      boot_index: 0,
      delete_on_termination: true,
      ...more,
    }),

    show: (server) => target.admin.get(`compute/servers/${server.state.id}`),
    portsOf: (server) => target.api.get(`network/ports?device_id=${server.state.id}`),
    groupsOn: async (portId: string) => (await target.api.get(`network/ports/${portId}`)).security_groups.sort(),

    async network(...cidrs: string[]) {
      const network = await make("network/networks", { network: { name: uniqueName() } });
      await addSubnets(network, cidrs);
      return network;
    },
    port: (more = {}) => make("network/ports", { port: { network_id: bench.home.id, ...more } }),
    group: () => make("network/security-groups", { security_group: { name: uniqueName() } }),
    flavor: (more = {}) =>
      make("compute/flavors", { flavor: { name: uniqueName(), ram: 128, vcpus: 1, disk: 1, ...more } }, target.admin),
    async image() {
      const image = await make("image/images", { name: uniqueName(), disk_format: "raw", container_format: "bare" });
      await target.api.call("PUT", `image/images/${image.id}/file`, "data", {
        "content-type": "application/octet-stream",
      });
      return image;
    },
    volumeType: (extra_specs = {}) =>
      make("volume/types", { volume_type: { name: uniqueName(), extra_specs } }, target.admin),
    async volume(more = {}) {
      const volume = await make("volume/volumes", { volume: { size: 1, ...more } });
      const isReady = async () => (await target.api.get(`volume/volumes/${volume.id}`)).status === "available";
      await target.api.until("the volume", isReady);
      return volume;
    },

    // The rest needs the simulator.

    /** Until the test ends, or the returned function is called. */
    intercept(handler) {
      const remove = target.simulator.intercept(handler);
      onTestFinished(remove);
      return remove;
    },
    /** Answers the matching requests with one of Nova's errors. */
    refuse: (pattern: RegExp, status: number, message: string) =>
      bench.intercept((request) => (pattern.test(lineOf(request)) ? fault(status, message) : undefined)),
    /** Lets `change` edit the body of the matching replies. */
    rewrite: (pattern: RegExp, change) =>
      bench.intercept(async (request) => {
        if (!pattern.test(lineOf(request)) || request.headers.has("x-rewritten")) return undefined;
        const reply = await fetch(request.url, { headers: [...request.headers, ["x-rewritten", "1"]] });
        const body = await reply.json();
        if (reply.ok) change(body);
        return Response.json(body, { status: reply.status, headers: REQUEST_ID });
      }),
    /** The writes that `work` sends. A `line` is such as "PUT servers/ID/tags". */
    async writesOf(work: () => Promise<unknown>) {
      const writes = [];
      const stop = bench.intercept(async (request) => {
        if (request.method === "GET" || request.url.includes("/auth/")) return;
        const text = await request.clone().text();
        writes.push({ line: lineOf(request), body: text ? JSON.parse(text) : undefined });
      });
      await work();
      stop();
      return writes;
    },
  };

  beforeAll(async () => {
    bench.provider = await bench.connect();
    bench.home = await target.api.post("network/networks", { network: { name: uniqueName() } });
    await addSubnets(bench.home, ["10.1.0.0/24"]);
    [bench.tiny] = await target.api.get("image/images?name=tiny");
  });
  afterAll(() => target.api.remove(`network/networks/${bench.home.id}`));
  return bench;
}

/** Plans, or applies, the resource's configuration with some arguments changed. */
export const planEdit = (resource, change: object) => resource.plan({ ...resource.config, ...change });
export const edit = (resource, change: object) => resource.apply({ ...resource.config, ...change });

export const NOTHING = { action: "none", warnings: [] };

const REQUEST_ID = { "x-openstack-request-id": "req-test" };

export function fault(status: number, message: string) {
  return Response.json({ computeFault: { code: status, message } }, { status, headers: REQUEST_ID });
}

function lineOf({ method, url }: Request) {
  const path = new URL(url).pathname.replace(/^.*?\/v\d[\d.]*\//, "");
  return `${method} ${path.replace(/[\da-f]{8}-[\da-f-]{27}/g, "ID")}`;
}
