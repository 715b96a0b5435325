import { expect, test } from "vitest";
import { cleanUp, make, NO_SUCH_ID, refused, succeeds, uniqueName, useTarget } from "./target.ts";

const { demo, admin } = useTarget();
const PUBLIC_KEY = `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${"A".repeat(43)} parity`;

test("microversions are negotiated", async () => {
  expect((await demo.compute.get("/limits")).headers.get("OpenStack-API-Version")).toBe("compute 2.1");
  expect((await demo.compute.at("2.60").get("/limits")).headers.get("OpenStack-API-Version")).toBe("compute 2.60");
  const tooHigh = await demo.compute.at("2.200").get("/limits");
  expect(tooHigh).toMatchObject({
    status: 406,
    body: { computeFault: { message: expect.stringContaining("maximum is 2.100") } },
  });
  await refused(
    demo.compute.get(`/servers/${NO_SUCH_ID}`),
    404,
    "itemNotFound",
    `Instance ${NO_SUCH_ID} could not be found.`,
  );
});

test("flavors change shape with the microversion, page, and are an admin's to make", async () => {
  expect(await succeeds(demo.compute.get("/flavors/2"))).toMatchObject({
    name: "m1.small",
    vcpus: 1,
    ram: 2048,
    disk: 20,
    swap: "",
  });
  expect(await succeeds(demo.compute.at("2.75").get("/flavors/2"))).toMatchObject({
    swap: 0,
    extra_specs: {},
    description: null,
  });
  expect((await demo.compute.get("/flavors?limit=1")).body.flavors_links).toMatchObject([{ rel: "next" }]);

  const flavor = { name: uniqueName(), vcpus: 1, ram: 64, disk: 1, "os-flavor-access:is_public": false };
  await refused(demo.compute.post("/flavors", { flavor }), 403, "forbidden", "os-flavor-manage:create");
  const { id } = await make(admin.compute, "/flavors", "flavor", flavor, 200);
  await refused(admin.compute.post("/flavors", { flavor }), 409, "conflictingRequest", "already exists");
  await refused(demo.compute.get(`/flavors/${id}`), 404, "itemNotFound");
});

test("key pairs are imported, or generated below 2.92", async () => {
  const [name, generated] = [uniqueName(), uniqueName()];
  const add = (version: string, keypair: object) => demo.compute.at(version).post("/os-keypairs", { keypair });
  cleanUp(demo.compute, `/os-keypairs/${name}`);
  cleanUp(demo.compute, `/os-keypairs/${generated}`);
  const imported = await succeeds(add("2.2", { name, public_key: PUBLIC_KEY }), 201);
  expect(imported).toEqual({
    name,
    type: "ssh",
    public_key: PUBLIC_KEY,
    user_id: demo.userId,
    fingerprint: "3d:52:38:ce:ff:94:f5:d7:81:a4:a4:f9:2b:4f:fe:a0",
  });
  await refused(
    add("2.2", { name, public_key: PUBLIC_KEY }),
    409,
    "conflictingRequest",
    `Key pair '${name}' already exists.`,
  );
  await refused(add("2.2", { name: generated, public_key: "x" }), 400, "badRequest", "failed to generate fingerprint");
  await refused(add("2.92", { name: generated }), 400, "badRequest", "'public_key' is a required property");
  expect((await succeeds(add("2.1", { name: generated }))).private_key).toContain("BEGIN RSA PRIVATE KEY");

  await refused(admin.compute.get(`/os-keypairs/${name}`), 404, "itemNotFound");
  await succeeds(admin.compute.at("2.10").get(`/os-keypairs/${name}?user_id=${demo.userId}`));
  await refused(demo.compute.at("2.10").get(`/os-keypairs?user_id=${admin.userId}`), 403, "forbidden");
});

test("a server group has policies before 2.64, and a policy with rules after", async () => {
  const fields = { name: uniqueName(), policy: "anti-affinity", rules: { max_server_per_host: 2 } };
  const group = await make(demo.compute.at("2.64"), "/os-server-groups", "server_group", fields, 200);
  expect(group).toMatchObject({ ...fields, members: [] });
  expect(await succeeds(demo.compute.get(`/os-server-groups/${group.id}`))).toEqual({
    id: group.id,
    name: fields.name,
    policies: ["anti-affinity"],
    members: [],
    metadata: {},
  });
  const server_group = { ...fields, policy: "affinity" };
  await refused(
    demo.compute.at("2.64").post("/os-server-groups", { server_group }),
    400,
    "badRequest",
    "Only anti-affinity",
  );
});
