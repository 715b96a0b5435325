import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { UNKNOWN } from "../../../src/sdk/index.ts";
import { drive } from "../../support/driver.ts";
import { useCloud } from "../../support/fine-points.ts";
import { useOwnProject } from "../../support/own-project.ts";
import { reattach } from "../../support/reattach.ts";
import { onLab, uniqueName } from "../../support/target.ts";
import { Workspace } from "../../support/workspace.ts";

const { target, make, resource, intercept } = useCloud();
const limit = useOwnProject(target);

const SERVER = "compute_instance_v2";
const VOLUME = "blockstorage_volume_v3";
const NO_SUCH_ID = "11111111-1111-4111-8111-111111111111";

const server = (more = {}) => ({
  name: "a",
  flavor_name: "m1.tiny",
  image_name: "tiny",
  network_mode: "none",
  ...more,
});
const disk = (more = {}) => ({ source_type: "blank", destination_type: "volume", volume_size: 1, ...more });
const tinyId = async () => (await target.api.get("image/images?name=tiny"))[0].id;

/** One plan, as under an engine. The function gives the warnings of one more object. */
async function startPlan(env = {}, settings = {}) {
  const provider = await drive(openstack, { ...target.env, FREEHOLD_SHARING: "on", ...env }, settings);
  return async (type: string, config: object) => (await provider.resource(`openstack_${type}`).plan(config)).warnings;
}

const warningsOfEdit = async (made, change) => (await made.plan({ ...made.config, ...change })).warnings;

async function requestsOf(work: () => Promise<unknown>) {
  const start = target.simulator.requests.length;
  await work();
  return target.simulator.requests
    .slice(start)
    .filter(({ service }) => service !== "identity")
    .map(
      ({ service, path }) => `${service} ${path.replace(/\?.*|[\da-f-]{32,}\/?/g, "").replace(/^.*?\/v[\d.]+\/?/, "")}`,
    )
    .sort();
}

describe("a plan", () => {
  test.for([
    [SERVER, server({ flavor_name: "x" }), 'no flavor with the name "x". [at flavor_name]'],
    [SERVER, server({ flavor_id: "x" }), 'no flavor with the id "x". [at flavor_id]'],
    [SERVER, server({ image_name: "x:y" }), 'no image with the name "x:y". [at image_name]'],
    [SERVER, server({ image_id: NO_SUCH_ID }), `no image with the id "${NO_SUCH_ID}". [at image_id]`],
    [SERVER, server({ block_device: [disk({ source_type: "image", uuid: NO_SUCH_ID })] }), "[at block_device.0.uuid]"],
    [SERVER, server({ block_device: [disk({ volume_type: "x" })] }), "[at block_device.0.volume_type]"],
    [VOLUME, { size: 1, image_id: NO_SUCH_ID }, `no image with the id "${NO_SUCH_ID}". [at image_id]`],
    [VOLUME, { size: 1, volume_type: "x" }, 'no volume type with the name or id "x". [at volume_type]'],
  ] as const)("warns of a %s that the apply then fails to make: %j", async ([type, config, warning]) => {
    const doomed = await resource(type);
    expect((await doomed.plan(config)).warnings).toEqual([expect.stringContaining(warning)]);
    await expect(doomed.apply(config)).rejects.toThrow("Could not create");
  });

  test("is silent on what exists, is not used or is not known yet", async () => {
    const [plan, uuid] = [await startPlan(), await tinyId()];
    for (const more of [
      {},
      { flavor_id: "1", flavor_name: "x", image_id: uuid, image_name: "x" },
      { flavor_id: UNKNOWN, flavor_name: "x", image_name: UNKNOWN },
      { image_name: "x", block_device: [disk({ source_type: "image", uuid, volume_type: "__DEFAULT__" })] },
      { image_name: "x", block_device: [disk({ source_type: "image", uuid: UNKNOWN, volume_size: UNKNOWN })] },
      { flavor_name: "x", region: UNKNOWN },
    ]) {
      expect(await plan(SERVER, server(more))).toEqual([]);
    }
    expect(await plan(VOLUME, { size: UNKNOWN, image_id: "tiny", volume_type: UNKNOWN })).toEqual([]);
  });

  test("checks a flavor from the environment", async () => {
    const plan = await startPlan({ OS_FLAVOR_NAME: "x" });
    expect(await plan(SERVER, server())).toEqual([]);
    expect(await plan(SERVER, server({ flavor_name: null }))).toEqual([expect.stringContaining('the name "x"')]);
  });

  test("warns of a name that two images have", async () => {
    const name = uniqueName();
    for (const _ of [1, 2]) {
      const { id } = await target.api.post("image/images", { name });
      onTestFinished(() => target.api.remove(`image/images/${id}`));
    }
    const plan = await startPlan();
    expect(await plan(SERVER, server({ image_name: name }))).toEqual([expect.stringContaining("2 images have the")]);
  });

  test("knows the images that it makes and the quotas that it changes, for its own length", async () => {
    await limit("volume", { gigabytes: 5 });
    const dependants = async (plan) => [
      ...(await plan(SERVER, server({ image_name: "built" }))),
      ...(await plan(SERVER, server({ image_name: "baked" }))),
      ...(await plan(VOLUME, { size: 1, image_id: NO_SUCH_ID })),
      ...(await plan(VOLUME, { size: 6 })),
    ];
    const [plan, other] = [await startPlan(), await startPlan()];
    const image = { container_format: "bare", disk_format: "raw", local_file_path: "disk.raw" };
    await plan("images_image_v2", { ...image, name: "built", image_id: NO_SUCH_ID });
    await plan("compute_instance_snapshot_v2", { name: "baked", instance_id: UNKNOWN });
    await plan("blockstorage_quotaset_v3", { project_id: target.api.projectId, gigabytes: 6 });
    await other("blockstorage_quotaset_v3", { project_id: "another", gigabytes: 6 });
    expect(await dependants(plan)).toEqual([]);
    expect(await dependants(other)).toHaveLength(4);
  });

  test("warns of a server larger than a whole quota, and of a resize to one", async () => {
    const made = await make(SERVER, server({ flavor_name: "m1.small" }));
    await limit("compute", { cores: 1, ram: 256 });
    const medium = { flavor_name: "m1.medium" };
    const warning =
      'The apply is likely to fail for this server: Flavor "m1.medium" needs 2 vCPUs, but the project\'s whole cores ' +
      'quota is 1. Flavor "m1.medium" needs 4096 MiB, but the project\'s whole ram quota is 256. [at flavor_name]';
    expect(await (await startPlan())(SERVER, server(medium))).toEqual([warning]);
    expect(await warningsOfEdit(made, medium)).toEqual([warning]);
    expect(await warningsOfEdit(made, { flavor_name: "m1.tiny" })).toEqual([]);
    expect(await warningsOfEdit(made, { image_name: "x" })).toContainEqual(expect.stringContaining("no image"));
    await expect(made.apply({ ...made.config, ...medium })).rejects.toThrow(
      "already used 1, 2048 of 1, 256 cores, ram",
    );
  });

  test.for(["gigabytes", "per_volume_gigabytes", "gigabytes___DEFAULT__"])("holds a size against %s", async (quota) => {
    const volume_type = "__DEFAULT__";
    const made = await make(VOLUME, { size: 1, volume_type });
    await limit("volume", { [quota]: 5 });
    const warning = `The volume needs 6 GiB, but the project's whole ${quota} quota is 5.`;
    const plan = await startPlan();
    expect(await plan(VOLUME, { size: 5, volume_type })).toEqual([]);
    expect([
      ...(await plan(VOLUME, { size: 6, volume_type })),
      ...(await plan(SERVER, server({ block_device: [disk({ volume_size: 6, volume_type })] }))),
      ...(await warningsOfEdit(made, { size: 6 })),
    ]).toEqual(Array(3).fill(expect.stringContaining(warning)));
    await expect(made.apply({ size: 6, volume_type })).rejects.toThrow(/(quota is|limit) 5G|the limit is 5, 1 in use/);
  });

  test("says that a volume would be lost", async () => {
    const made = await make(VOLUME, { size: 1, image_id: await tinyId() });
    expect(await warningsOfEdit(made, { image_id: NO_SUCH_ID })).toEqual([
      expect.stringMatching(/^The volume would be destroyed.*no image/),
    ]);
  });

  test("under an engine, warns once that a server would be lost, and not of an image that it makes", async () => {
    const plugin = await reattach(openstack, target.source, target.env);
    const workspace = new Workspace(plugin.env);
    const configure = (body: string, more = "") =>
      workspace.write(
        "main.tf",
        `terraform {\n required_providers {\n openstack = { source = "${target.source}" }\n }\n}\n${more}
        resource "openstack_${SERVER}" "a" {\n name = "a"\n network_mode = "none"\n ${body}\n}\n`,
      );
    onTestFinished(async () => {
      const { id } = workspace.state()[`openstack_${SERVER}.a`] ?? {};
      if (id) await target.api.remove(`compute/servers/${id}`);
      plugin.close();
      workspace.remove();
    });
    configure('flavor_name = "m1.tiny"\n image_name = "tiny"');
    await workspace.run("apply", "-auto-approve");

    configure(
      'flavor_name = "x"\n image_name = openstack_images_image_v2.new.name\n user_data = "new"',
      'resource "openstack_images_image_v2" "new" {\n name = "new"\n container_format = "bare"\n' +
        ' disk_format = "raw"\n local_file_path = "disk.raw"\n}',
    );
    const { stdout } = await workspace.run("plan", "-json");
    const lines = stdout.trim().split("\n");
    expect(lines.flatMap((line) => JSON.parse(line).diagnostic ?? [])).toMatchObject([
      {
        summary: "The server would be destroyed, and its replacement is likely to fail",
        detail: expect.stringContaining('no flavor with the name "x"'),
      },
    ]);
  });
});

describe.skipIf(onLab)("the cost of the warnings", () => {
  const faulty = server({ flavor_name: "x", image_name: "x", block_device: [disk({ volume_type: "x" })] });

  test("is one request for each question, however many ask it", async () => {
    const plan = await startPlan();
    const planAll = () => Promise.all([server(), faulty, faulty].map((config) => plan(SERVER, config)));
    expect(await requestsOf(planAll)).toEqual([
      // Nova's list of versions.
      "compute ",
      "compute flavors/detail",
      "compute os-quota-sets/",
      "image images",
      "image images",
      "volume os-quota-sets/",
      "volume types",
    ]);
    expect(await requestsOf(planAll)).toEqual([]);
  });

  test("is nothing for an object that stays, or that changes otherwise", async () => {
    const block_device = [disk({ delete_on_termination: true })];
    for (const made of [await make(SERVER, server({ block_device })), await make(VOLUME, { size: 1 })]) {
      const refresh = await requestsOf(() => made.refresh());
      expect(await requestsOf(() => made.plan())).toEqual(refresh);
      expect(await requestsOf(() => warningsOfEdit(made, { name: "b" }))).toEqual(refresh);
    }
  });

  test.for([403, 404, 500])("a cloud that answers %i draws none, and is not asked again", async (status) => {
    intercept(/flavors|images|types|quota/, () => new Response("<html>No</html>", { status }));
    const plan = await startPlan({}, { max_retries: 0 });
    expect(await plan(SERVER, faulty)).toEqual([]);
    expect(await requestsOf(() => plan(SERVER, faulty))).toEqual([]);
  });

  test("an outage is waited for once", async () => {
    const plan = await startPlan();
    let end: (reply: undefined) => void;
    const stall = new Promise((resolve) => (end = resolve));
    const isAsked = new Promise((resolve) => intercept(/images/, () => resolve(true) ?? stall));
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => {
      vi.useRealTimers();
      end(undefined);
    });
    const first = plan(VOLUME, { size: UNKNOWN, image_id: "x" });
    await isAsked;
    vi.advanceTimersByTime(10_000);
    expect(await first).toEqual([]);
    expect(await plan(VOLUME, { size: UNKNOWN, image_id: "y" })).toEqual([]);
  });
});

describe("a quota error", () => {
  const figures = (quota: string, used = 1) =>
    `Quota ${quota} of project ${target.api.projectId}: the limit is ${used}, ${used} in use.`;

  test.for([
    ["network", "network", "networking_network_v2", {}],
    ["volume", "volumes", VOLUME, { size: 1 }],
    ["compute", "server_groups", "compute_servergroup_v2", { name: "a", policies: ["affinity"] }],
  ] as const)("of %s has the limit and the usage of %s", async ([service, quota, type, config]) => {
    await make(type, config);
    const path = `network/networks?project_id=${target.api.projectId}`;
    const used = service === "network" ? (await target.api.get(path)).length : 1;
    await limit(service, { [quota]: used });
    await expect(make(type, config)).rejects.toThrow(figures(quota, used));
  });

  test("of Octavia has them, and so has Nova's about ports", async () => {
    const network_id = (await make("networking_network_v2")).state.id;
    const vip_subnet_id = (await make("networking_subnet_v2", { network_id, cidr: "10.9.0.0/24" })).state.id;
    const loadbalancer_id = (await make("lb_loadbalancer_v2", { vip_subnet_id })).state.id;
    const pool = await make("lb_pool_v2", { loadbalancer_id, protocol: "TCP", lb_method: "ROUND_ROBIN" });
    const member = { pool_id: pool.state.id, address: "10.9.0.9", protocol_port: 1 };
    await make("lb_member_v2", member);
    await limit("lbaas", { load_balancer: 1, member: 1 });
    await expect(make("lb_loadbalancer_v2", { vip_subnet_id })).rejects.toThrow(figures("load_balancer"));
    await expect(make("lb_member_v2", { ...member, protocol_port: 2 })).rejects.toThrow(figures("member"));

    await make("networking_port_v2", { network_id });
    const ports = (await target.api.get(`network/ports?project_id=${target.api.projectId}`)).length;
    await limit("network", { port: ports });
    const attached = server({ network_mode: null, network: [{ uuid: network_id }] });
    await expect(make(SERVER, attached)).rejects.toThrow(figures("port", ports));
  });

  // Neither the lab nor the simulator enforces a quota of Swift's.
  test.skipIf(onLab)("of Swift has them", async () => {
    const name = uniqueName();
    await make("objectstorage_container_v1", { name, metadata: { "Quota-Bytes": "3" } });
    intercept(/^PUT .*\/big$/, () => new Response("Upload exceeds quota.", { status: 413 }));
    await expect(
      make("objectstorage_object_v1", { container_name: name, name: "big", content: "four" }),
    ).rejects.toThrow(/Quota container bytes of project \w+: the limit is 3, 0 in use\.$/);
  });

  test.skipIf(onLab)("stands as it is if the usage cannot be read", async () => {
    await limit("network", { router: 0 });
    intercept(/details/, () => new Response("", { status: 403 }));
    await expect(make("networking_router_v2")).rejects.toThrow(/OverQuota.*\n.*operator to raise it\.$/);
  });
});
