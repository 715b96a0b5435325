import { expect, test } from "vitest";
import { Api, passwordIdentity } from "./session.ts";
import { make, refused, succeeds, uniqueName, useTarget } from "./target.ts";

const { demo, admin } = useTarget();
const logIn = (identity: object, scope?: object) =>
  new Api(demo.identity.url).post("/auth/tokens", { auth: { identity, scope } });

test("a wrong password, a foreign project and a missing token are all 401", async () => {
  const message = "The request you have made requires authentication.";
  await refused(logIn(passwordIdentity(demo.env, "wrong")), 401, "Unauthorized", message);
  await refused(logIn(passwordIdentity(demo.env), { project: { id: admin.projectId } }), 401, "Unauthorized");
  await refused(logIn(passwordIdentity(demo.env), { system: { all: true } }), 401, "Unauthorized");
  for (const api of [demo.network, demo.compute, demo.volume]) {
    await refused(
      api.with({ "X-Auth-Token": "wrong" }).get(api === demo.network ? "/networks" : "/limits"),
      401,
      "Unauthorized",
      message,
    );
  }
});

test("a project's name needs its domain", async () => {
  await refused(logIn(passwordIdentity(demo.env), { project: { name: "demo" } }), 400, "Bad Request", "domain");
});

test("an unscoped token has no catalogue, and can be exchanged for a scoped one", async () => {
  const unscoped = await logIn(passwordIdentity(demo.env));
  expect(Object.keys(unscoped.body.token).sort()).toEqual(["audit_ids", "expires_at", "issued_at", "methods", "user"]);
  const identity = { methods: ["token"], token: { id: unscoped.headers.get("X-Subject-Token") } };
  const token = await succeeds(logIn(identity, { project: { id: demo.projectId } }), 201);
  expect(token.project).toEqual({ id: demo.projectId, name: "demo", domain: { id: "default", name: "Default" } });
  expect(token.roles.map((role) => role.name).sort()).toEqual(["member", "reader"]);
});

test("an admin gets a system-scoped token", async () => {
  const token = await succeeds(logIn(passwordIdentity(admin.env), { system: { all: true } }), 201);
  expect(token.system).toEqual({ all: true });
  expect(token.project).toBeUndefined();
});

test("a token can be inspected", async () => {
  const inspect = (token: string) => demo.identity.with({ "X-Subject-Token": token }).get("/auth/tokens");
  expect((await succeeds(inspect(demo.token))).user).toMatchObject({ id: demo.userId, name: "demo" });
  await refused(inspect("wrong"), 404, "Not Found");
  await refused(inspect(admin.token), 403, "Forbidden", "identity:validate_token");
});

test("an application credential logs in by id or name, without a scope", async () => {
  const path = `/users/${demo.userId}/application_credentials`;
  const { id, name, secret } = await make(demo.identity, path, "application_credential", { name: uniqueName() });
  const using = (claim: object) => ({ methods: ["application_credential"], application_credential: claim });
  expect((await succeeds(logIn(using({ id, secret })), 201)).project.id).toBe(demo.projectId);
  const token = await succeeds(logIn(using({ name, secret, user: { id: demo.userId } })), 201);
  expect(token.application_credential).toEqual({ id, name, restricted: true });
  await refused(logIn(using({ id, secret: "wrong" })), 401, "Unauthorized");
  await refused(
    logIn(using({ id, secret }), { project: { id: demo.projectId } }),
    401,
    "Unauthorized",
    "cannot request a scope",
  );
  await refused(demo.identity.post(path, { application_credential: { name } }), 409, "Conflict", "Duplicate entry");
  expect(await succeeds(demo.identity.get(`${path}/${id}`))).not.toHaveProperty("secret");
});

test("a member reads its own project but lists none", async () => {
  expect(await succeeds(demo.identity.get(`/projects/${demo.projectId}`))).toMatchObject({
    name: "demo",
    domain_id: "default",
  });
  await refused(demo.identity.get("/projects"), 403, "Forbidden", "identity:list_projects");
});
