import { describe, expect, test } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { drive } from "../../support/driver.ts";
import { useCloud } from "../../support/fine-points.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const cloud = useCloud();
const { target, admin, intercept, rewrite, writesOf } = cloud;

const [FLAVOR, AGGREGATE, COMPUTE_QUOTA] = ["compute_flavor_v2", "compute_aggregate_v2", "compute_quotaset_v2"];
const [TYPE, QOS] = ["blockstorage_volume_type_v3", "blockstorage_qos_v3"];
const [ACCESS, ACCEPT] = ["images_image_access_v2", "images_image_access_accept_v2"];
const NO_SUCH_ID = "11111111-1111-4111-8111-111111111111";

const named = (more = {}) => ({ name: uniqueName(), ...more });
const flavor = (more = {}) => named({ vcpus: 1, ram: 64, disk: 1, ...more });
const profile = (more = {}) => named({ provider_name: "amphora", flavor_data: "{}", ...more });
const idOf = async (type: string, config: object) => (await admin.make(type, config)).state.id;
const image = (more = {}) =>
  named({
    container_format: "bare",
    disk_format: "raw",
    local_file_path: import.meta.filename,
    visibility: "shared",
    ...more,
  });
const imageId = () => idOf("images_image_v2", image());

/** The administrator's provider for one plan or apply, as under an engine. */
async function startRun(env = {}) {
  const provider = await drive(openstack, { ...target.adminEnv, FREEHOLD_SHARING: "on", ...env });
  return (type: string) => provider.resource(`openstack_${type}`);
}

describe("what exists already", () => {
  const project = () => target.api.projectId;

  test.for([
    [FLAVOR, () => flavor()],
    [AGGREGATE, () => named()],
    [TYPE, () => named()],
    [QOS, () => named()],
    ["lb_flavor_v2", async () => named({ flavor_profile_id: await idOf("lb_flavorprofile_v2", profile()) })],
    ["compute_flavor_access_v2", async () => ({ flavor_id: await idOf(FLAVOR, flavor()), tenant_id: project() })],
    [
      "blockstorage_volume_type_access_v3",
      async () => ({ volume_type_id: await idOf(TYPE, named()), project_id: project() }),
    ],
    [
      "blockstorage_qos_association_v3",
      async () => ({ qos_id: await idOf(QOS, named()), volume_type_id: await idOf(TYPE, named()) }),
    ],
    [ACCESS, async () => ({ image_id: await imageId(), member_id: project() })],
    [
      ACCEPT,
      async () => {
        const { image_id } = (await admin.make(ACCESS, { image_id: await imageId(), member_id: project() })).state;
        return { image_id, status: "accepted" };
      },
    ],
  ] as const)("is not taken over by a second %s, but named for import", async ([type, configure]) => {
    const config = await configure();
    const [first, second] = [await admin.make(type, config), await admin.blank(type)];
    await expect(second.apply(config)).rejects.toThrow(`tofu import ADDRESS ${first.state.id}\n`);
    expect(second.state).toBeNull();
    await second.import(first.state.id);
    expect((await second.plan(config)).action).toBe("none");
  });

  test("is named when a flavor asks for its id", async () => {
    const flavor_id = await idOf(FLAVOR, flavor());
    await expect(admin.make(FLAVOR, flavor({ flavor_id }))).rejects.toThrow(`tofu import ADDRESS ${flavor_id}`);
  });
});

describe("what the same run makes", () => {
  const server = (more) => ({ name: "a", flavor_name: "m1.tiny", image_name: "tiny", network_mode: "none", ...more });

  test.for([
    [FLAVOR, flavor({ name: "new" }), "compute_instance_v2", server({ flavor_name: "new" })],
    [FLAVOR, flavor({ flavor_id: "new" }), "compute_instance_v2", server({ flavor_id: "new" })],
    [TYPE, { name: "new" }, "blockstorage_volume_v3", { size: 1, volume_type: "new" }],
    [ACCEPT, { image_id: NO_SUCH_ID, status: "accepted" }, "compute_instance_v2", server({ image_name: "new" })],
  ] as const)("draws no warning: a %s, %j", async ([type, config, userType, user]) => {
    const blank = await startRun();
    expect((await blank(userType).plan(user)).warnings).toEqual([expect.stringContaining("sees no")]);
    await blank(type).plan(config);
    expect((await blank(userType).plan(user)).warnings).toEqual([]);
  });

  test.runIf(!onLab)("draws no warning: a larger quota", async () => {
    const project_id = target.admin.projectId;
    const quota = await admin.make(COMPUTE_QUOTA, { project_id, ram: 1 });
    const blank = await startRun();
    expect((await blank("compute_instance_v2").plan(server({}))).warnings).toEqual([expect.stringContaining("quota")]);
    const inRun = blank(COMPUTE_QUOTA);
    await inRun.inherit(quota.state);
    await inRun.apply({ project_id, ram: -1 });
    expect((await blank("compute_instance_v2").plan(server({}))).warnings).toEqual([]);
  });

  test.runIf(!onLab)("is found by its name, though the run has looked up an earlier holder", async () => {
    const blank = await startRun();
    const [size, first, second] = [blank(FLAVOR), blank("compute_instance_v2"), blank("compute_instance_v2")];
    const config = server({ flavor_name: (await size.apply(flavor())).name });
    await first.apply(config);
    const { id } = await size.apply({ ...size.config, ram: 128 });
    expect((await second.apply(config)).flavor_id).toBe(id);
    expect((await first.plan()).action).toBe("none");
    for (const made of [first, second, size]) await made.destroy();
  });
});

describe("a flavor", () => {
  test("is not replaced for the digits that Nova drops from its factor", async () => {
    const made = await admin.make(FLAVOR, flavor({ rx_tx_factor: 1.23456789 }));
    if (!onLab)
      rewrite(/^GET .*\/flavors\//, { reply: (body) => Object.assign(body.flavor, { rxtx_factor: 1.23457 }) });
    expect((await made.plan()).action).toBe("none");
  });

  test("keeps its specs if they are left out, and loses them to an empty map", async () => {
    const config = flavor();
    const made = await admin.make(FLAVOR, { ...config, extra_specs: { a: "1" } });
    expect((await made.plan(config)).action).toBe("none");
    await made.apply({ ...config, extra_specs: {} });
    expect(await target.admin.get(`compute/flavors/${made.state.id}/os-extra_specs`)).toEqual({});
  });

  test("works on a Nova that has no descriptions, unless it has one", async () => {
    const made = (await startRun({ OS_COMPUTE_API_VERSION: "2.1" }))(FLAVOR);
    await expect(made.apply(flavor({ description: "a" }))).rejects.toThrow("description needs compute microversion");
    expect((await made.apply(flavor({ extra_specs: { a: "1" } }))).extra_specs).toEqual({ a: "1" });
    await made.destroy();
  });

  test("cannot be granted if it is public", async () => {
    const config = { flavor_id: "1", tenant_id: target.api.projectId };
    await expect(admin.make("compute_flavor_access_v2", config)).rejects.toThrow("public flavor");
  });
});

describe("an aggregate", () => {
  const act = ({ state }, action: object) => target.admin.post(`compute/os-aggregates/${state.id}/action`, action);

  test("is replaced only to lose its zone", async () => {
    const made = await admin.make(AGGREGATE, named());
    await made.apply({ ...made.config, zone: uniqueName() });
    expect(made.state.metadata).toBeNull();
    expect((await made.plan({ ...made.config, zone: "b" })).action).toBe("update");
    expect((await made.plan({ ...made.config, zone: null })).replacedBy).toEqual(["zone"]);
  });

  test("is not emptied of a host that the plan did not see", async () => {
    const made = await admin.make(AGGREGATE, named({ hosts: ["compute1"] }));
    await act(made, { add_host: { host: "compute2" } });
    await expect(made.destroy()).rejects.toThrow("hosts that the plan did not see: compute2");
    expect((await made.refresh()).hosts).toHaveLength(2);
  });

  test("stays in state with the hosts that it did get", async () => {
    const made = await admin.resource(AGGREGATE);
    await made.apply(named());
    await expect(made.apply({ ...made.config, hosts: ["compute1", "nowhere"] })).rejects.toThrow("nowhere");
    expect(made.state.hosts).toEqual(["compute1"]);
  });

  test.runIf(!onLab)("waits for a host to leave another zone", async () => {
    const [from, to] = [
      await admin.make(AGGREGATE, named({ zone: "a", hosts: ["compute1"] })),
      await admin.resource(AGGREGATE),
    ];
    let tries = 0;
    intercept(/^POST .*\/action$/, async () => {
      if (++tries === 2) await from.apply({ ...from.config, hosts: [] });
    });
    expect((await to.apply(named({ zone: "b", hosts: ["compute1"] }))).hosts).toEqual(["compute1"]);
    expect(from.state.hosts).toEqual([]);
  });

  test.runIf(!onLab)("is not mistaken for another that has got its number", async () => {
    const made = await admin.make(AGGREGATE, named());
    rewrite(/^GET .*\/os-aggregates\//, { reply: (body) => Object.assign(body.aggregate, { uuid: NO_SUCH_ID }) });
    const { state, private: notes } = made;
    expect(await made.refresh()).toBeNull();
    expect(await writesOf(() => Object.assign(made, { state, private: notes }).destroy())).toEqual([]);
  });
});

describe("quotas", () => {
  async function makeProject() {
    return (await target.admin.post("identity/projects", { project: named({ domain_id: "default" }) })).id;
  }

  test("set only what is configured, outlive their resource, and go with their project", async () => {
    const project_id = await makeProject();
    const path = `compute/os-quota-sets/${project_id}`;
    const [made, other] = [await admin.make(COMPUTE_QUOTA, { project_id, cores: 0 }), await admin.blank(COMPUTE_QUOTA)];
    await other.apply({ project_id, ram: 5 });
    await other.destroy();
    await made.apply({ project_id, instances: 3 });
    expect(await target.admin.get(path)).toMatchObject({ cores: 0, ram: 5, instances: 3 });
    await target.admin.call("DELETE", path);
    await target.admin.remove(`identity/projects/${project_id}`);
    expect(await made.refresh()).toBeNull();
  });

  test.runIf(!onLab)("fail if Nova ignores them, as it does under unified limits", async () => {
    rewrite(/^PUT .*\/os-quota-sets\//, { request: (body) => delete body.quota_set.cores });
    const config = { project_id: await makeProject(), cores: 3 };
    await expect(admin.make(COMPUTE_QUOTA, config)).rejects.toThrow("did not change cores");
  });

  test("and their use can be read by the project's members", async () => {
    const limits = await cloud.data("compute_limits_v2", { project_id: target.api.projectId });
    expect(limits.max_total_cores).toBe((await target.api.get("compute/limits")).absolute.maxTotalCores);
  });
});

describe("Cinder's", () => {
  test("type can be renamed under a volume that names it", async () => {
    const type = await admin.make(TYPE, named());
    const volume = await admin.make("blockstorage_volume_v3", { size: 1, volume_type: type.state.name });
    const { name } = await type.apply(named());
    expect((await volume.plan({ size: 1, volume_type: name })).action).toBe("none");
  });

  test("grant stays in state while its type is public, and is then forgotten with a warning", async () => {
    const type = await admin.make(TYPE, named());
    const config = { volume_type_id: type.state.id, project_id: target.api.projectId };
    const grant = await admin.make("blockstorage_volume_type_access_v3", config);
    await type.apply({ ...type.config, is_public: true });
    expect((await grant.plan()).action).toBe("none");
    expect(await (await admin.blank("blockstorage_volume_type_access_v3")).import(grant.state.id)).toBeNull();
    await grant.destroy();
    expect(grant.warnings).toEqual([expect.stringContaining("holds again if the type is made private")]);
  });

  test("QoS specs are not taken from a type, nor given to one by a read-only run", async () => {
    const [qos, type] = [await admin.make(QOS, named()), await admin.make(TYPE, named())];
    const config = { qos_id: qos.state.id, volume_type_id: type.state.id };
    const readOnly = (await startRun({ FREEHOLD_READ_ONLY: "1" }))("blockstorage_qos_association_v3");
    await expect(readOnly.apply(config)).rejects.toThrow("FREEHOLD_READ_ONLY");
    await admin.make("blockstorage_qos_association_v3", config);
    await expect(qos.destroy()).rejects.toThrow(`"${type.state.name}" (${type.state.id})`);
  });

  test.runIf(!onLab)("newest snapshot is found only if asked for", async () => {
    const volume_id = (await target.api.post("volume/volumes", { volume: { size: 1 } })).id;
    await target.api.until(
      "the volume",
      async () => (await target.api.get(`volume/volumes/${volume_id}`)).status === "available",
    );
    for (const name of ["2", "3", "1"]) await target.api.post("volume/snapshots", { snapshot: { volume_id, name } });
    const date = (snapshot) => Object.assign(snapshot, { created_at: `2026-01-0${snapshot.name}T00:00:00.000000` });
    rewrite(/^GET .*\/snapshots$/, { reply: ({ snapshots }) => snapshots.map(date) });
    await expect(cloud.data("blockstorage_snapshot_v3", { volume_id })).rejects.toThrow("3 snapshots match");
    expect((await cloud.data("blockstorage_snapshot_v3", { volume_id, most_recent: true })).name).toBe("3");
  });
});

describe("a shared image", () => {
  test("is accepted by the member, imported by its id alone, and rejected in the end", async () => {
    const config = { image_id: await imageId(), status: "accepted" };
    const answer = await cloud.resource(ACCEPT);
    await expect(answer.apply(config)).rejects.toThrow("not found");
    await admin.make(ACCESS, { image_id: config.image_id, member_id: "another" });
    const offer = await admin.make(ACCESS, { image_id: config.image_id, member_id: target.api.projectId });
    await expect(admin.make(ACCEPT, config)).rejects.toThrow("has several members");

    await answer.apply(config);
    expect(await (await cloud.blank(ACCEPT)).import(config.image_id)).toMatchObject({ ...config, id: offer.state.id });
    expect((await offer.plan()).action).toBe("none");
    await answer.destroy();
    expect((await offer.refresh()).status).toBe("rejected");
    expect((await answer.apply(config)).status).toBe("accepted");
  });

  test("keeps its members in state while it is private, and then forgets them with a warning", async () => {
    const made = await cloud.make("images_image_v2", image());
    const offer = await cloud.make(ACCESS, { image_id: made.state.id, member_id: "another", status: "pending" });
    await made.apply({ ...made.config, visibility: "private" });
    expect((await offer.plan()).action).toBe("none");
    await offer.destroy();
    expect(offer.warnings).toEqual([expect.stringContaining("holds again if the image is shared again")]);
  });
});

describe("Octavia's", () => {
  test("profile compares its settings as JSON", async () => {
    const flavor_data = '{ "loadbalancer_topology": "SINGLE", "compute_flavor": "1" }';
    const made = await admin.make("lb_flavorprofile_v2", profile({ flavor_data }));
    const respelt = '{"compute_flavor":"1","loadbalancer_topology":"SINGLE"}';
    expect((await made.plan({ ...made.config, flavor_data: respelt })).action).toBe("none");
  });

  test("flavor starts disabled if asked to, and says why Octavia would answer 500", async () => {
    const flavor_profile_id = await idOf("lb_flavorprofile_v2", profile());
    const first = await admin.make("lb_flavor_v2", named({ flavor_profile_id, enabled: false }));
    const second = await admin.make("lb_flavor_v2", named({ flavor_profile_id }));
    expect([first.state.enabled, second.state.enabled]).toEqual([false, true]);
    await expect(second.apply(first.config)).rejects.toThrow(`Flavor ${first.state.id} has this name`);
    await expect(admin.make("lb_flavor_v2", named({ flavor_profile_id: NO_SUCH_ID }))).rejects.toThrow("not found");
  });
});

test.for([
  [AGGREGATE, named({ metadata: { availability_zone: "a" } }), "set zone instead"],
  [QOS, named({ specs: { consumer: "both" } }), "cannot have the key name or consumer"],
  ["lb_flavorprofile_v2", profile({ flavor_data: "[]" }), "must be a JSON object"],
  ["compute_flavor_access_v2", { flavor_id: "a/b", tenant_id: "c" }, "has no slash"],
  ["lb_quota_v2", { project_id: "a", pool: -2 }, "must be from -1"],
] as const)("the plan refuses a %s that cannot work", async ([type, config, words]) => {
  await expect((await admin.blank(type)).plan(config)).rejects.toThrow(words);
});
