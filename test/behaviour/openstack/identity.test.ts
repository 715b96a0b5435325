import { describe, expect, onTestFinished, test } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { drive } from "../../support/driver.ts";
import { useCloud } from "../../support/fine-points.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const { target, admin, rewrite, intercept, ...member } = useCloud();

const typeOf = (noun: string) => `identity_${noun}_v3`;
const blank = (noun: string) => admin.blank(typeOf(noun));
const make = (noun: string, config = {}) => admin.make(typeOf(noun), config);
const named = (noun: string, config = {}) => make(noun, { name: uniqueName(), ...config });
const idOf = async (noun: string, config = {}) => (await named(noun, config)).state.id;
const get = (noun: string, { state }) => target.admin.get(`identity/${noun}s/${state.id}`);
const patch = (noun: string, { state }, fields: object) =>
  target.admin.call("PATCH", `identity/${noun}s/${state.id}`, { [noun]: fields });

async function logsIn(method: string, claim: object) {
  const identity = { methods: [method], [method]: claim };
  return (await target.api.send("POST", "identity/auth/tokens", { auth: { identity } })).status === 201;
}

async function expectCollision(noun: string, { config, state }) {
  const second = await blank(noun);
  await expect(second.apply(config)).rejects.toThrow(`tofu import ADDRESS ${state.id}\n`);
  expect(second.state).toBeNull();
}

test.for([
  ["project", {}, "Keystone needs a name"],
  ["user", { name: "a", extra: { password: "p" } }, 'cannot hold "password"'],
  ["user", { name: "a", password: "first", password_wo: "second" }, /password.*password_wo/],
  ["role_assignment", { role_id: "r", project_id: "p" }, "exactly one of user_id, group_id"],
  ["role_assignment", { role_id: "r", user_id: "u", project_id: "" }, "exactly one of project_id, domain_id, system"],
  ["role_assignment", { role_id: "r", user_id: "u", project_id: "p", system_scope: true }, "exactly one of project_id"],
  ["limit", { service_id: "s", resource_name: "r", resource_limit: 1 }, "exactly one of project_id, domain_id"],
  ["application_credential", { name: "a", expires_at: "2099-01-01" }, "must be a time"],
])("a %s with %j is refused in the plan", async ([noun, config, message]) => {
  await expect((await blank(noun)).plan(config)).rejects.toThrow(message);
});

test.for([
  ["role_assignment", "p/u/r"],
  ["role_assignment", "d/p//u/r"],
  ["role_assignment", "/p/g/u/r"],
  ["inherit_role_assignment", "///u/r"],
  ["user_membership", "u"],
])("a %s cannot be imported as %s", async ([noun, id]) => {
  await expect((await blank(noun)).import(id)).rejects.toThrow("The id must be");
});

describe("what exists already is named, and never taken over", () => {
  test.for(["project", "user", "group", "role", "application_credential"])("a %s", async (noun) => {
    const first = await named(noun);
    await expectCollision(noun, { state: first.state, config: { name: first.state.name.toUpperCase() } });
  });

  test("a membership, and a role assignment of each kind", async () => {
    const [user_id, group_id, role_id] = [await idOf("user"), await idOf("group"), await idOf("role")];
    for (const [noun, config] of [
      ["user_membership", { user_id, group_id }],
      ["role_assignment", { user_id, role_id, system_scope: true }],
      ["role_assignment", { group_id, role_id, domain_id: "default", project_id: "" }],
      ["inherit_role_assignment", { user_id, role_id, project_id: await idOf("project") }],
    ]) {
      await expectCollision(noun, await make(noun, config));
    }
  });

  test.runIf(!onLab)("a project whose name is taken, though the refusal is lost", async () => {
    const first = await named("project");
    const stop = intercept(/^POST .*\/projects$/, () => {
      stop();
      return new Response("", { status: 500 });
    });
    const second = (await drive(openstack, target.adminEnv)).resource(first.typeName);
    await expect(second.apply(first.config)).rejects.toThrow(`tofu import ADDRESS ${first.state.id}`);
    expect(second.state).toBeNull();
  });
});

describe("a deletion", () => {
  test("of a domain waits for its projects, and for its users unless it is disabled", async () => {
    const domain = await named("project", { is_domain: true });
    const project = await named("project", { domain_id: domain.state.id });
    const user = await named("user", { domain_id: domain.state.id });
    await expect(domain.destroy()).rejects.toThrow(`its projects: "${project.state.name}" (${project.state.id})`);
    await project.destroy();
    await expect(domain.destroy()).rejects.toThrow(`its users: "${user.state.name}"`);
    expect((await get("project", domain)).enabled).toBe(true);

    await domain.apply({ ...domain.config, enabled: false });
    await domain.destroy();
    expect(await user.refresh()).toBeNull();
  });

  test("of a service waits for its endpoints", async () => {
    const service = await named("service", { type: uniqueName() });
    const config = { service_id: service.state.id, endpoint_region: "RegionOne", url: "http://a.test" };
    const endpoint = await make("endpoint", config);
    await expect(service.destroy()).rejects.toThrow(`its endpoints: ${endpoint.state.id}`);
  });

  test("spares the user and the project that the provider is logged in with", async () => {
    const [project, user] = [await named("project"), await named("user", { password: "own-password" })];
    const role = await admin.data(typeOf("role"), { name: "admin" });
    await make("role_assignment", { user_id: user.state.id, project_id: project.state.id, role_id: role.id });
    const own = { OS_USERNAME: user.state.name, OS_PASSWORD: "own-password", OS_PROJECT_NAME: project.state.name };
    const provider = await drive(openstack, { ...target.env, ...own });
    for (const { typeName, state } of [project, user]) {
      const copy = provider.resource(typeName);
      await copy.import(state.id);
      await expect(copy.destroy()).rejects.toThrow("The provider is logged in with this");
    }
  });

  test("of a user takes its assignments and memberships out of state", async () => {
    const user = await named("user");
    const user_id = user.state.id;
    const links = [
      await make("user_membership", { user_id, group_id: await idOf("group") }),
      await make("role_assignment", { user_id, role_id: await idOf("role"), system_scope: true }),
    ];
    await user.destroy();
    for (const link of links) expect(await link.refresh()).toBeNull();
  });
});

describe("a project", () => {
  test("leaves the tags of others alone, and keeps the spelling of its name", async () => {
    const project = await make("project", { name: ` ${uniqueName()} `, tags: ["a"] });
    await patch("project", project, { tags: ["a", "theirs"] });
    expect((await project.plan()).action).toBe("none");
    await project.apply({ ...project.config, tags: ["b"] });
    expect((await get("project", project)).tags.sort()).toEqual(["b", "theirs"]);
  });

  test("carries the provider's default tags beside its own", async () => {
    const provider = await drive(openstack, target.adminEnv, { default_tags: ["managed"] });
    const project = provider.resource(`openstack_${typeOf("project")}`);
    onTestFinished(() => project.destroy());
    await project.apply({ name: uniqueName(), tags: ["a"] });
    await project.apply({ ...project.config, tags: ["b"] });
    expect((await get("project", project)).tags.sort()).toEqual(["b", "managed"]);
    expect([project.state.tags, (await project.plan()).action]).toEqual([["b"], "none"]);
  });

  test("warns that a replacement leaves what it owns behind", async () => {
    const project = await named("project");
    const { action, warnings } = await project.plan({ ...project.config, parent_id: target.api.projectId });
    expect([action, warnings.join()]).toEqual(["replace", expect.stringContaining("stay with the old id")]);
  });
});

describe("a user", () => {
  test("gets a write-only password only when its version changes", async () => {
    const user = await named("user", { password_wo: "first-one", password_wo_version: 1 });
    const takes = (password: string) => logsIn("password", { user: { id: user.state.id, password } });
    await user.apply({ ...user.config, password_wo: "second-one", description: "Edited" });
    expect(await takes("first-one")).toBe(true);
    await user.apply({ ...user.config, password_wo_version: 2 });
    await user.apply({ name: user.state.name });
    expect([await takes("first-one"), await takes("second-one")]).toEqual([false, true]);
  });

  test("is sent a false that switches its rules off", async () => {
    const multi_factor_auth_rule = [{ rule: ["password", "totp"] }];
    const user = await named("user", {
      password: "only-this",
      multi_factor_auth_enabled: false,
      multi_factor_auth_rule,
    });
    expect(await logsIn("password", { user: { id: user.state.id, password: "only-this" } })).toBe(true);
  });

  test("goes from each of true, false and unset to each other, and its rules follow", async () => {
    const user = await named("user", {
      password: "only-this",
      multi_factor_auth_rule: [{ rule: ["password", "totp"] }],
    });
    for (const enabled of [true, null, false, true, false, null]) {
      await user.apply({ ...user.config, multi_factor_auth_enabled: enabled });
      expect((await get("user", user)).options.multi_factor_auth_enabled ?? null).toBe(enabled);
      expect(await logsIn("password", { user: { id: user.state.id, password: "only-this" } })).toBe(enabled === false);
      expect((await user.plan()).action).toBe("none");
    }
  });

  test("has its rules switched on again, if that was undone elsewhere", async () => {
    const user = await named("user", { multi_factor_auth_rule: [{ rule: ["password", "totp"] }] });
    await patch("user", user, { options: { multi_factor_auth_enabled: false } });
    await user.apply();
    expect((await get("user", user)).options).not.toHaveProperty("multi_factor_auth_enabled");
  });

  test("without rules plans nothing between false and unset, and its first rules apply", async () => {
    const user = await named("user", { multi_factor_auth_enabled: false });
    const { name } = user.config;
    expect((await user.plan({ name })).action).toBe("none");
    await user.apply({ name, multi_factor_auth_rule: [{ rule: ["password", "totp"] }] });
    expect((await get("user", user)).options).not.toHaveProperty("multi_factor_auth_enabled");

    const other = await named("user");
    await other.inherit({ ...other.state, multi_factor_auth_enabled: false });
    expect((await other.plan()).action).toBe("none");
    expect(other.state.multi_factor_auth_enabled).toBe(false);
  });

  test("manages the extra fields that it names, however they are spelt", async () => {
    const user = await named("user", { extra: { "cost-centre": "7" } });
    await patch("user", user, { theirs: "x", options: { lock_password: true } });
    expect((await user.plan()).action).toBe("none");
    await patch("user", user, { "cost-centre": "8" });
    await user.apply({ ...user.config, ignore_password_expiry: true });
    const found = await get("user", user);
    expect(found).toMatchObject({ "cost-centre": "7", theirs: "x", options: { lock_password: true } });
    expect(found).not.toHaveProperty("cost_centre");
  });
});

describe("an application credential", () => {
  const credential = (config = {}) => named("application_credential", config);
  const takes = ({ state }, secret: string) => logsIn("application_credential", { id: state.id, secret });

  test("is replaced for other roles, but not for those that its roles imply", async () => {
    const made = await credential({ roles: ["member"] });
    const imported = await blank("application_credential");
    expect((await imported.import(made.state.id)).roles.toSorted()).toEqual(["member", "reader"]);
    for (const subject of [made, imported]) {
      const actionFor = async (...roles: string[]) => (await subject.plan({ ...made.config, roles })).action;
      expect([await actionFor("member"), await actionFor("member", "reader")]).toEqual(["none", "none"]);
      expect([await actionFor("reader"), await actionFor("admin")]).toEqual(["replace", "replace"]);
    }
  });

  test("has a secret of its own, which a write-only one replaces", async () => {
    const made = await credential();
    expect(await takes(made, made.state.secret)).toBe(true);
    await made.apply({ ...made.config, secret_wo: "kept-out" });
    expect([made.state.secret, await takes(made, "kept-out")]).toEqual(["", true]);
    expect((await made.plan()).action).toBe("none");
    expect((await made.plan({ ...made.config, secret_wo_version: 2 })).action).toBe("replace");
  });

  test("leaves an access rule to the other credentials that have it", async () => {
    const access_rules = [{ service: "compute", method: "GET", path: `/${uniqueName()}` }];
    const [first, second] = await Promise.all([credential({ access_rules }), credential({ access_rules })]);
    await first.destroy();
    expect((await second.refresh()).access_rules).toMatchObject(access_rules);
    expect((await second.plan({ ...second.config, access_rules: [] })).action).toBe("replace");
  });

  test("stays in state when another user, who may not see it, refreshes it", async () => {
    const copy = await member.blank(typeOf("application_credential"));
    await copy.inherit((await credential()).state);
    await expect(copy.refresh()).rejects.toThrow("403");
  });
});

test("endpoints that are created together can share a new region", async () => {
  const endpoint_region = uniqueName();
  onTestFinished(() => target.admin.remove(`identity/regions/${endpoint_region}`));
  const config = { service_id: await idOf("service", { type: uniqueName() }), endpoint_region, url: "http://a.test" };
  const made = await Promise.all(
    ["public", "internal", "admin"].map((face) => make("endpoint", { ...config, interface: face })),
  );
  for (const endpoint of made) expect((await get("endpoint", endpoint)).region_id).toBe(endpoint_region);
});

test("a limit is replaced for the changes that Keystone would ignore", async () => {
  const subject = { service_id: await idOf("service", { type: uniqueName() }), resource_name: "widgets" };
  await expectCollision("registered_limit", await make("registered_limit", { ...subject, default_limit: 1 }));
  const project_id = await idOf("project", { is_domain: true });
  const limit = await make("limit", { ...subject, project_id, resource_limit: 5, description: "Five" });
  await expect((await blank("limit")).apply(limit.config)).rejects.toThrow("only to a system-scoped login");

  expect((await limit.plan()).action).toBe("none");
  expect((await limit.plan({ ...limit.config, description: null })).replacedBy).toEqual(["description"]);
  await limit.apply({ ...limit.config, resource_limit: 0 });
  expect((await get("limit", limit)).resource_limit).toBe(0);
});

describe("a search", () => {
  test("by a member finds the projects where it has a role, and no other", async () => {
    const { projectId } = target.api;
    expect((await member.data(typeOf("project"), { name: target.env.OS_PROJECT_NAME })).id).toBe(projectId);
    expect((await member.data(typeOf("project_ids"))).ids).toContain(projectId);
    await expect(member.data(typeOf("project"), { name: "admin" })).rejects.toThrow("No project matches");
    await expect(member.data(typeOf("project"), { project_id: target.admin.projectId })).rejects.toThrow("403");
  });

  test("finds a disabled project only when asked to", async () => {
    const { id, name } = (await named("project", { enabled: false })).state;
    await expect(admin.data(typeOf("project"), { name })).rejects.toThrow("No project matches");
    expect((await admin.data(typeOf("project"), { name, enabled: false })).id).toBe(id);
  });

  test.for([{ idp_id: "none" }, { protocol_id: "none" }, { unique_id: "none" }])("passes on %j", async (filter) => {
    await expect(admin.data(typeOf("user"), { name: "demo", ...filter })).rejects.toThrow("No user matches");
  });

  test("passes on when a password expires", async () => {
    const config = { name: "demo", password_expires_at: "lt:2000-01-01T00:00:00Z" };
    await expect(admin.data(typeOf("user"), config)).rejects.toThrow("No user matches");
  });

  test.runIf(!onLab)("fails if Keystone cuts its list short", async () => {
    rewrite(/^GET .*\/projects$/, { reply: (body) => Object.assign(body, { truncated: true }) });
    await expect(admin.data(typeOf("project_ids"))).rejects.toThrow("cut the list of projects short");
  });
});
