import { expect, test } from "vitest";
import { Api } from "./session.ts";
import { cleanUp, make, refused, succeeds, uniqueName, useTarget } from "./target.ts";

const { demo, admin } = useTarget();
const create = (noun: string, fields = {}) =>
  make(admin.identity, `/${noun}s`, noun, { name: uniqueName(), ...fields });
const patch = (noun: string, id: string, fields: object) =>
  admin.identity.send("PATCH", `/${noun}s/${id}`, { [noun]: fields });
const roleId = async (name: string) => (await admin.identity.get(`/roles?name=${name}`)).body.roles[0].id;
const logIn = (id: string, password: string, scope?: object) =>
  new Api(demo.identity.url).post("/auth/tokens", {
    auth: { identity: { methods: ["password"], password: { user: { id, password } } }, scope },
  });

test("a new user works in a new project with the roles granted, until the password changes", async () => {
  const project = await create("project");
  const user = await create("user", { password: "first", default_project_id: project.id });
  await refused(logIn(user.id, "first", { project: { id: project.id } }), 401, "Unauthorized");
  const grants = `/projects/${project.id}/users/${user.id}/roles`;
  await succeeds(admin.identity.put(`${grants}/${await roleId("member")}`), 204);
  const { body, headers } = await logIn(user.id, "first");
  expect(body.token.project.id).toBe(project.id);
  expect(body.token.roles.map((role) => role.name).sort()).toEqual(["member", "reader"]);
  await refused(admin.identity.get(`${grants}/${await roleId("reader")}`), 404, "Not Found", "role assignment");
  await succeeds(patch("user", user.id, { password: "second" }));
  const former = demo.identity.with({ "X-Auth-Token": headers.get("X-Subject-Token") });
  await refused(former.get(`/users/${user.id}`), 401, "Unauthorized");
});

test("a group's inherited role holds below its project, and is no grant to the member", async () => {
  const parent = await create("project");
  const child = await create("project", { parent_id: parent.id });
  const [user, group, role] = [await create("user", { password: "p" }), await create("group"), await create("role")];
  const membership = `/groups/${group.id}/users/${user.id}`;
  await refused(admin.identity.get(membership), 404, "Not Found", "not found in group");
  for (const _ of ["once", "again"]) await succeeds(admin.identity.put(membership), 204);
  const grant = `/projects/${parent.id}/groups/${group.id}/roles/${role.id}`;
  await succeeds(admin.identity.put(`/OS-INHERIT${grant}/inherited_to_projects`), 204);
  await succeeds(logIn(user.id, "p", { project: { id: child.id } }), 201);
  await refused(logIn(user.id, "p", { project: { id: parent.id } }), 401, "Unauthorized");
  await refused(admin.identity.get(grant), 404, "Not Found");
  await refused(admin.identity.get(`/projects/${child.id}/users/${user.id}/roles/${role.id}`), 404, "Not Found");
  await refused(demo.identity.get(grant), 403, "Forbidden", "identity:check_grant");
  await refused(admin.identity.delete(`/projects/${parent.id}`), 403, "Forbidden", "not a leaf");
  await refused(patch("project", parent.id, { enabled: false }), 403, "Forbidden", "contains enabled projects");
  await refused(patch("project", child.id, { parent_id: "default" }), 403, "Forbidden", "parent_id");
});

test("a domain is deleted only when disabled, and takes its projects and users with it", async () => {
  const domain = await create("project", { is_domain: true });
  expect(domain).toMatchObject({ domain_id: null, parent_id: null });
  const project = await create("project", { domain_id: domain.id });
  const user = await create("user", { domain_id: domain.id });
  const stray = { project: { name: uniqueName(), parent_id: project.id } };
  await refused(admin.identity.post("/projects", stray), 400, "Bad Request", "parent in a different domain");
  await refused(admin.identity.delete(`/projects/${domain.id}`), 403, "Forbidden", "disable it first");
  await succeeds(patch("project", domain.id, { enabled: false }));
  await succeeds(admin.identity.delete(`/projects/${domain.id}`), 204);
  await refused(admin.identity.get(`/projects/${project.id}`), 404, "Not Found", "Could not find project");
  await refused(admin.identity.get(`/users/${user.id}`), 404, "Not Found", "Could not find user");
});

test.for(["project", "user", "group", "role"])("a %s's name is unique, in any case", async (noun) => {
  const { id, name } = await create(noun);
  await refused(admin.identity.post(`/${noun}s`, { [noun]: { name: name.toUpperCase() } }), 409, "Conflict", noun);
  await refused(demo.identity.get(`/${noun}s/${id}`), 403, "Forbidden", `identity:get_${noun}`);
  expect((await demo.identity.get(`/${noun}s/0123`)).status).toBe(noun === "role" ? 404 : 403);
});

test("a create respells the keys of a user's extra fields, and an update does not", async () => {
  const user = await create("user", { "cost-centre": "1" });
  await succeeds(patch("user", user.id, { "desk-row": "2" }));
  expect(await succeeds(admin.identity.get(`/users/${user.id}`))).toMatchObject({ cost_centre: "1", "desk-row": "2" });
});

test("a user's rules hold until they are switched off, and too few methods earn a receipt", async () => {
  const user = await create("user", { password: "p", options: { multi_factor_auth_rules: [["password", "totp"]] } });
  const { status, headers, body } = await logIn(user.id, "p");
  expect([status, headers.has("Openstack-Auth-Receipt"), body.receipt.methods]).toEqual([401, true, ["password"]]);
  await succeeds(patch("user", user.id, { options: { multi_factor_auth_enabled: false } }));
  await succeeds(logIn(user.id, "p"), 201);
});

test("null unsets a user's option, and stays as the value of an extra field", async () => {
  const options = { multi_factor_auth_enabled: true, multi_factor_auth_rules: [["password", "totp"]] };
  const { id } = await create("user", { email: "a@example.com", options });
  await succeeds(patch("user", id, { email: null, options: { multi_factor_auth_enabled: null } }));
  const user = await succeeds(admin.identity.get(`/users/${id}`));
  expect([user.email, user.options]).toEqual([null, { multi_factor_auth_rules: [["password", "totp"]] }]);
});

test("an endpoint is in the catalogue until its service is deleted", async () => {
  const service = await create("service", { type: uniqueName() });
  const fields = { service_id: service.id, interface: "public", url: "https://example.com/%(project_id)s" };
  const nowhere = { endpoint: { ...fields, region_id: uniqueName() } };
  await refused(admin.identity.post("/endpoints", nowhere), 400, "Bad Request", "region table");
  const { id } = await create("endpoint", { ...fields, region_id: "RegionOne" });
  const { catalog } = (await demo.identity.get("/auth/catalog")).body;
  expect(catalog.find(({ type }) => type === service.type).endpoints).toMatchObject([
    { id, region: "RegionOne", url: `https://example.com/${demo.projectId}` },
  ]);
  await succeeds(admin.identity.delete(`/services/${service.id}`), 204);
  await refused(admin.identity.get(`/endpoints/${id}`), 404, "Not Found");
});

test("a limit needs a registered limit, freezes it, and ignores an update to 0", async () => {
  const [service, project] = [await create("service", { type: uniqueName() }), await create("project")];
  const subject = { service_id: service.id, resource_name: "widgets" };
  const limits = [{ ...subject, project_id: project.id, resource_limit: 5, description: "five" }];
  await refused(admin.identity.post("/limits", { limits }), 403, "Forbidden");
  const registered_limits = [{ ...subject, default_limit: 1 }];
  const [registered] = await succeeds(admin.identity.post("/registered_limits", { registered_limits }), 201);
  cleanUp(admin.identity, `/registered_limits/${registered.id}`);
  await refused(patch("registered_limit", registered.id, subject), 409, "Conflict", "Duplicate entry");
  const [limit] = await succeeds(admin.identity.post("/limits", { limits }), 201);
  cleanUp(admin.identity, `/limits/${limit.id}`);
  await refused(admin.identity.post("/limits", { limits }), 409, "Conflict", "Duplicate entry");
  await refused(patch("registered_limit", registered.id, { default_limit: 2 }), 403, "Forbidden", "project limits");
  const updated = await succeeds(patch("limit", limit.id, { resource_limit: 0, description: "" }));
  expect(updated).toMatchObject({ resource_limit: 5, description: "five" });
  expect((await admin.identity.get(`/limits?project_id=${project.id}`)).body.limits).toEqual([]);
});

test("a credential of type ec2 is one of its user's EC2 keys", async () => {
  const [user, access] = [await create("user"), uniqueName()];
  const owner = { user_id: user.id, project_id: demo.projectId };
  await make(admin.identity, "/credentials", "credential", { ...owner, type: "totp", blob: "GEZDGNBVGY3TQOJQ" });
  const credential = { ...owner, type: "ec2", blob: JSON.stringify({ access, secret: "s" }) };
  await make(admin.identity, "/credentials", "credential", credential);
  await refused(admin.identity.post("/credentials", { credential }), 409, "Conflict");
  const keys = `/users/${user.id}/credentials/OS-EC2`;
  expect((await admin.identity.get(keys)).body.credentials).toMatchObject([{ access, secret: "s" }]);
  await refused(demo.identity.get(`${keys}/${access}`), 403, "Forbidden", "ec2_get_credential");
  await refused(demo.identity.get(`/users/${demo.userId}/credentials/OS-EC2/none`), 404, "Not Found", "credential");
});
