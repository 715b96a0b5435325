import { describe, expect, onTestFinished, test } from "vitest";
import { type Answer, Api } from "./session.ts";
import { cleanUp, make, NO_SUCH_ID, refused, settles, succeeds, uniqueName, useTarget } from "./target.ts";

const { demo, admin } = useTarget();

describe("Nova", () => {
  const SIZE = { vcpus: 1, ram: 64, disk: 1 };
  const makeFlavor = (fields = {}) =>
    make(admin.compute, "/flavors", "flavor", { name: uniqueName(), ...SIZE, ...fields }, 200);
  const makeAggregate = (fields = {}) =>
    make(admin.compute, "/os-aggregates", "aggregate", { name: uniqueName(), ...fields }, 200);

  test("a flavor's name and id are unique, and only its description and specs change", async () => {
    const { compute } = admin;
    const flavor = await makeFlavor({ "os-flavor-access:is_public": false });
    const { id, name } = flavor;
    const post = (fields) => compute.post("/flavors", { flavor: { name: uniqueName(), ...SIZE, ...fields } });
    expect(flavor).toMatchObject({ swap: "", rxtx_factor: 1 });
    await refused(post({ name }), 409, "conflictingRequest", `Flavor with name ${name} already exists.`);
    await refused(post({ id }), 409, "conflictingRequest", `Flavor with ID ${id} already exists.`);
    await refused(post({ description: "" }), 400, "badRequest", "'description' was unexpected");
    await refused(
      compute.at("2.55").put(`/flavors/${id}`, { flavor: {} }),
      400,
      "badRequest",
      "is a required property",
    );
    await refused(compute.delete(`/flavors/${id}/os-extra_specs/a`), 404, "itemNotFound", "no extra specs with key a");
    await refused(demo.compute.post("/flavors", { flavor: { name, ...SIZE } }), 403, "forbidden");
  });

  test("a private flavor is seen by the projects that it is granted to", async () => {
    const path = `/flavors/${(await makeFlavor({ "os-flavor-access:is_public": false })).id}`;
    const act = (action: string, tenant = demo.projectId) =>
      admin.compute.post(`${path}/action`, { [action]: { tenant } });
    await refused(demo.compute.get(path), 404, "itemNotFound");
    await refused(act("addTenantAccess", "nobody"), 400, "badRequest", "Project ID nobody is not a valid project.");
    expect(await succeeds(act("addTenantAccess"))).toMatchObject([{ tenant_id: demo.projectId }]);
    await succeeds(demo.compute.get(path));
    await refused(demo.compute.get(`${path}/os-flavor-access`), 403, "forbidden");
    await refused(act("addTenantAccess"), 409, "conflictingRequest", "Flavor access already exists");
    expect(await succeeds(act("removeTenantAccess"))).toEqual([]);
    await refused(act("removeTenantAccess"), 404, "itemNotFound", "Flavor access not found");

    const grant = { addTenantAccess: { tenant: demo.projectId } };
    await refused(admin.compute.get("/flavors/1/os-flavor-access"), 404, "itemNotFound", "for public flavors");
    await refused(admin.compute.at("2.7").post("/flavors/1/action", grant), 409, "conflictingRequest", "public flavor");
  });

  test("an aggregate keeps its zone in its metadata, and never loses it", async () => {
    const { compute } = admin;
    const zone = uniqueName();
    const { id, name } = await makeAggregate({ availability_zone: zone });
    const path = `/os-aggregates/${id}`;
    const setMetadata = (metadata) => compute.post(`${path}/action`, { set_metadata: { metadata } });
    expect(id).toBeTypeOf("number");
    expect((await succeeds(setMetadata({ a: "1", b: null }))).metadata).toEqual({ availability_zone: zone, a: "1" });
    await refused(setMetadata({ availability_zone: null }), 400, "badRequest", "empty named availability zone");
    await refused(compute.put(path, { aggregate: { availability_zone: null } }), 400, "badRequest", "empty named");
    const twin = { aggregate: { name: name.toUpperCase() } };
    await refused(compute.post("/os-aggregates", twin), 409, "conflictingRequest", "already exists");
    await refused(compute.get("/os-aggregates/x"), 400, "badRequest", "id must be an integer");
    await refused(demo.compute.get(path), 403, "forbidden");
  });

  test("an aggregate is held by its hosts", async () => {
    const path = `/os-aggregates/${(await makeAggregate()).id}`;
    const act = (action: string, host = "compute1") => admin.compute.post(`${path}/action`, { [action]: { host } });
    onTestFinished(async () => void (await act("remove_host")));
    await refused(act("add_host", "nowhere"), 404, "itemNotFound", "nowhere could not be found");
    await refused(act("remove_host"), 404, "itemNotFound", "Cannot remove host compute1");
    expect((await succeeds(act("add_host"))).hosts).toEqual(["compute1"]);
    await refused(act("add_host"), 409, "conflictingRequest", "already has host compute1");
    await refused(admin.compute.delete(path), 400, "badRequest", "Host aggregate is not empty");
  });

  test("quotas need a project that exists, and only an administrator names one for limits", async () => {
    const path = `/os-quota-sets/${NO_SUCH_ID}`;
    await refused(admin.compute.get(path), 400, "badRequest", `Project ID ${NO_SUCH_ID} is not a valid project.`);
    await refused(admin.compute.put(path, { quota_set: { cores: 1 } }), 400, "badRequest", "not a valid project");
    await refused(demo.compute.get(`/limits?tenant_id=${demo.projectId}`), 403, "forbidden", "other_project");
  });

  test("later microversions hide a hypervisor's size", async () => {
    const [first] = await succeeds(admin.compute.get("/os-hypervisors/detail"));
    expect(first).toMatchObject({ id: expect.any(Number), vcpus: expect.any(Number), state: "up" });
    expect((await succeeds(admin.compute.at("2.88").get("/os-hypervisors/detail")))[0]).not.toHaveProperty("vcpus");
    await refused(demo.compute.get("/os-hypervisors/detail"), 403, "forbidden");
  });
});

describe("Cinder", () => {
  const makeType = (fields = {}) =>
    make(
      admin.volume,
      "/types",
      "volume_type",
      { name: uniqueName(), "os-volume-type-access:is_public": false, ...fields },
      200,
    );

  async function makeQos(fields = {}) {
    const { qos_specs } = await succeeds(
      admin.volume.post("/qos-specs", { qos_specs: { name: uniqueName(), ...fields } }),
    );
    cleanUp(admin.volume, `/qos-specs/${qos_specs.id}`);
    return qos_specs;
  }

  test("a volume type's name is unique, and a volume holds it and its specs", async () => {
    const { volume } = admin;
    const { id, name } = await makeType({ extra_specs: { "a b": "1" } });
    const path = `/types/${id}`;
    const addSpecs = (extra_specs) => volume.post(`${path}/extra_specs`, { extra_specs });
    await refused(volume.post("/types", { volume_type: { name } }), 409, "conflictingRequest", "already exists");
    await refused(addSpecs({ "a b": "2" }), 400, "badRequest", "does not match");
    await refused(volume.delete(`${path}/extra_specs/c`), 404, "itemNotFound", "no extra specs with key c");
    await succeeds(volume.delete(`${path}/extra_specs/a%20b`), 202);

    const made = await make(volume, "/volumes", "volume", { size: 1, volume_type: id }, 202);
    await settles(volume, `/volumes/${made.id}`, { status: "available" });
    await refused(addSpecs({ c: "1" }), 400, "badRequest", "Volume Type is currently in use.");
    await refused(volume.delete(path), 400, "badRequest", "Target volume type is still in use.");
  });

  test("a public type hides its grants, and keeps them", async () => {
    const { volume } = admin;
    const path = `/types/${(await makeType()).id}`;
    const act = (action: string) => volume.post(`${path}/action`, { [action]: { project: demo.projectId } });
    await refused(demo.volume.get(path), 404, "itemNotFound");
    await refused(act("removeProjectAccess"), 404, "itemNotFound", "Volume type access not found");
    await succeeds(act("addProjectAccess"), 202);
    await refused(act("addProjectAccess"), 409, "conflictingRequest", "already exists");

    await succeeds(volume.put(path, { volume_type: { is_public: true } }));
    await refused(volume.get(`${path}/os-volume-type-access`), 404, "itemNotFound", "for public volume types");
    await refused(act("removeProjectAccess"), 400, "badRequest", "not applicable to public volume type");
    await succeeds(volume.put(path, { volume_type: { is_public: false } }));
    await succeeds(demo.volume.get(path));
  });

  test("QoS specs are flat in a request, and held by their types", async () => {
    const { volume } = admin;
    const [qos, other, type] = [await makeQos({ a: "1", b: "2" }), await makeQos(), await makeType()];
    const path = `/qos-specs/${qos.id}`;
    const act = (action: string, { id } = qos) => volume.get(`/qos-specs/${id}/${action}?vol_type_id=${type.id}`);
    expect(qos).toMatchObject({ consumer: "back-end", specs: { a: "1", b: "2" } });
    await refused(volume.post("/qos-specs", { qos_specs: { name: qos.name } }), 409, "conflictingRequest", "exists");
    await refused(volume.put(`${path}/delete_keys`, { keys: ["a", "c", "b"] }), 404, "itemNotFound", "with key c");
    await succeeds(volume.put(path, { qos_specs: { name: "x", consumer: "both" } }));
    const { name, consumer, specs } = (await succeeds(volume.get(path))).qos_specs;
    expect([name, consumer, specs]).toEqual([qos.name, "both", { b: "2", name: "x" }]);

    await succeeds(act("associate"), 202);
    await succeeds(act("associate"), 202);
    await refused(act("associate", other), 400, "badRequest", "already associated with another qos specs");
    await succeeds(act("disassociate", other), 202);
    expect(await succeeds(volume.get(`${path}/associations`))).toMatchObject([{ id: type.id, name: type.name }]);
    await refused(volume.delete(path), 400, "badRequest", "Qos specs still in use.");
    await refused(volume.get(`/qos-specs/${NO_SUCH_ID}/associations`), 404, "itemNotFound", "No such QoS spec");
    await refused(demo.volume.get(path), 403, "forbidden");
  });
});

describe("Glance", () => {
  async function makeImage({ image }) {
    const { id } = await succeeds(image.post("/images", { name: uniqueName(), visibility: "shared" }), 201);
    cleanUp(image, `/images/${id}`);
    return `/images/${id}`;
  }

  test("a member answers an offer, which an image that is not shared hides and keeps", async () => {
    const path = await makeImage(admin);
    const member = `${path}/members/${demo.projectId}`;
    const offer = (member: string) => admin.image.post(`${path}/members`, { member });
    const show = (value: string) =>
      admin.image
        .with({ "Content-Type": "application/openstack-images-v2.1-json-patch" })
        .send("PATCH", path, [{ op: "replace", path: "/visibility", value }]);

    await refused(demo.image.get(member), 404, "Not Found");
    expect(await succeeds(offer(demo.projectId))).toMatchObject({ status: "pending", schema: "/v2/schemas/member" });
    await succeeds(offer("nobody"));
    await refused(offer(demo.projectId), 409, "Conflict", "is duplicated");
    expect((await succeeds(demo.image.get(`${path}/members`))).members).toMatchObject([{ member_id: demo.projectId }]);
    await succeeds(demo.image.put(member, { status: "accepted" }));
    await refused(demo.image.delete(member), 403, "Forbidden");

    await succeeds(show("private"));
    await refused(admin.image.get(member), 404, "Not Found", "Only shared images have members.");
    await refused(admin.image.delete(member), 403, "Forbidden");
    await refused(demo.image.get(path), 404, "Not Found");
    await succeeds(show("shared"));
    expect(await succeeds(demo.image.get(member))).toMatchObject({ status: "accepted" });
  });

  test("an owner cannot answer for a member", async () => {
    const members = `${await makeImage(demo)}/members`;
    await succeeds(demo.image.post(members, { member: "nobody" }));
    await refused(demo.image.put(`${members}/nobody`, { status: "accepted" }), 403, "Forbidden");
  });
});

describe("Octavia", () => {
  async function octaviaOf({ identity, token }) {
    const { catalog } = (await identity.get("/auth/catalog")).body;
    const { endpoints } = catalog.find(({ type }) => type === "load-balancer");
    const { url } = endpoints.find((endpoint) => endpoint.interface === "public");
    return new Api(`${url}/v2/lbaas`, { "X-Auth-Token": token });
  }

  async function faulted(request: Promise<Answer>, status: number, words = "") {
    const answer = await request;
    expect([answer.status, answer.body.faultstring]).toEqual([status, expect.stringContaining(words)]);
  }

  test("a flavor has a name of its own, and freezes its profile's settings", async () => {
    const [octavia, member] = [await octaviaOf(admin), await octaviaOf(demo)];
    const name = uniqueName();
    const fields = { name, provider_name: "amphora", flavor_data: '{ "loadbalancer_topology": "SINGLE" }' };
    const postProfile = (flavor_data) => octavia.post("/flavorprofiles", { flavorprofile: { ...fields, flavor_data } });
    await faulted(postProfile("{"), 400, "is not a valid option for flavor_data");
    await faulted(postProfile('{"a":1}'), 501, "does not support a requested option");
    await make(octavia, "/flavorprofiles", "flavorprofile", fields);
    const profile = await make(octavia, "/flavorprofiles", "flavorprofile", fields);
    const path = `/flavorprofiles/${profile.id}`;
    expect(profile).toMatchObject(fields);

    const flavor = { name, flavor_profile_id: profile.id };
    const made = await make(octavia, "/flavors", "flavor", flavor);
    const other = await make(octavia, "/flavors", "flavor", { ...flavor, name: uniqueName() });
    expect(await succeeds(member.get(`/flavors/${made.id}`))).toMatchObject({ ...flavor, enabled: true });
    await faulted(member.get(path), 403);
    await faulted(octavia.post("/flavors", { flavor }), 409, `A flavor of ${name} already exists.`);
    await faulted(octavia.put(`/flavors/${other.id}`, { flavor: { name } }), 500);
    await faulted(octavia.post("/flavors", { flavor: { name: uniqueName(), flavor_profile_id: NO_SUCH_ID } }), 500);
    await faulted(octavia.put(path, { flavorprofile: { flavor_data: "{}" } }), 409, "is in use and cannot be modified");
    await faulted(octavia.delete(path), 409, "is in use and cannot be modified");
    await succeeds(octavia.put(path, { flavorprofile: { name: uniqueName() } }));
  });

  test("quotas are set one by one, for any project id", async () => {
    const octavia = await octaviaOf(admin);
    const path = `/quotas/${uniqueName()}`;
    onTestFinished(async () => void (await octavia.delete(path)));
    await succeeds(octavia.put(path, { quota: { load_balancer: 0 } }), 202);
    const quota = await succeeds(octavia.put(path, { quota: { l7rule: 2 } }), 202);
    expect(quota).toMatchObject({ load_balancer: 0, l7rule: 2, health_monitor: -1 });
    await faulted((await octaviaOf(demo)).get(path), 403);
  });
});
