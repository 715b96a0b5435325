import { describe, expect, onTestFinished, test } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { drive } from "../../support/driver.ts";
import { useCloud } from "../../support/fine-points.ts";
import { hasParts, onLab, uniqueName } from "../../support/target.ts";

const { target, blank, resource, make, intercept, rewrite, writesOf } = useCloud();
const [INSTANCE, GROUP, DATABASE, USER] = ["instance", "configuration", "database", "user"].map(
  (name) => `db_${name}_v1`,
);

const mysql = (version: string) => [{ type: "mysql", version }];
const edit = (driven, changes) => driven.apply({ ...driven.config, ...changes });
const planOf = (driven, changes) => driven.plan({ ...driven.config, ...changes });
const namesIn = async (id: string, what: string) =>
  (await target.api.get(`trove/instances/${id}/${what}`)).map(({ name }) => name);

async function instanceConfig(fields = {}) {
  const uuid = (await make("networking_network_v2", { name: uniqueName() })).state.id;
  await make("networking_subnet_v2", { network_id: uuid, cidr: "10.0.0.0/24" });
  return { name: uniqueName(), flavor_id: "1", size: 2, datastore: mysql("8.0"), network: [{ uuid }], ...fields };
}

function makeGroup(version: string, values = {}) {
  const configuration = Object.entries(values).map(([name, value]) => ({ name, value }));
  return make(GROUP, { name: uniqueName(), description: "Tuned", datastore: mysql(version), configuration });
}

describe.runIf(hasParts(["trove"]))("a configuration group", () => {
  test("sends each value as its parameter's type, keeps its spelling, and sees drift", async () => {
    const group = await makeGroup("8.0", {
      innodb_page_size: "16384",
      autocommit: "true",
      innodb_deadlock_detect: "1",
    });
    const path = `trove/configurations/${group.state.id}`;
    const values = { innodb_page_size: "16384", autocommit: 1, innodb_deadlock_detect: true };
    expect(await target.api.get(path)).toMatchObject({ description: "Tuned", values });
    expect((await planOf(group, { configuration: group.config.configuration.toReversed() })).action).toBe("none");

    await target.api.put(path, { configuration: { values: { autocommit: 0, wait_timeout: 9 } } });
    await group.apply();
    expect((await target.api.get(path)).values).toEqual(values);
    const huge = [{ name: "innodb_buffer_pool_size", value: "18446744073709551615" }];
    await expect(edit(group, { configuration: huge })).rejects.toThrow("could not be sent exactly");
  });

  test("is not taken for gone when the endpoint is wrong", async () => {
    const { state } = await makeGroup("8.0");
    // As the lab answers an unknown path.
    const body = { itemNotFound: { code: 404, message: "The resource could not be found." } };
    if (!onLab) intercept(/\/wrong\//, () => Response.json(body, { status: 404 }));
    const { url } = target.api.catalog.find(({ type }) => type === "database").endpoints[0];
    const astray = await drive(openstack, target.env, { endpoint_overrides: { database: `${url}/wrong/v1.0` } });
    const copy = astray.resource(`openstack_${GROUP}`);
    await copy.inherit(state);
    await expect(copy.refresh()).rejects.toThrow("does not offer this path");
  });
});

describe.runIf(hasParts(["trove"]))("an instance", () => {
  test("changes its group and its version in place, and never shrinks or goes back", async () => {
    const first = await makeGroup("8.0", { max_connections: "200" });
    const second = await makeGroup("8.0", { performance_schema: "true" });
    const newer = await makeGroup("8.4", { wait_timeout: "60" });
    const database = [{ name: "shop", charset: "utf8mb4" }];
    const instance = await make(INSTANCE, await instanceConfig({ configuration_id: first.state.id, database }));
    const { id } = instance.state;
    const shown = () => target.api.get(`trove/instances/${id}`);

    await edit(instance, { name: uniqueName() });
    expect(await shown()).toMatchObject({
      name: instance.config.name,
      status: "ACTIVE",
      configuration: { id: first.state.id },
    });
    await edit(instance, { configuration_id: second.state.id });
    expect(instance.warnings.join()).toContain(`openstack database instance restart ${id}`);

    await expect(edit(instance, { datastore: mysql("8.4") })).rejects.toThrow("is for mysql 8.0, not mysql 8.4");
    expect(await shown()).toMatchObject({ datastore: { version: "8.0" }, configuration: { id: second.state.id } });
    await edit(instance, { configuration_id: newer.state.id });
    const upgraded = { status: "ACTIVE", datastore: { version: "8.4" }, configuration: { id: newer.state.id } };
    expect(await shown()).toMatchObject(upgraded);

    await expect(planOf(instance, { size: 1 })).rejects.toThrow("cannot shrink to 1");
    await expect(planOf(instance, { datastore: mysql("8.0") })).rejects.toThrow("cannot go back to 8.0");
    await expect(planOf(instance, { database: [{ name: "shop", charset: "latin1" }] })).rejects.toThrow(
      "character set",
    );
    expect((await planOf(instance, { volume_type: "other" })).warnings.join()).toContain("will lose its data");

    const { datastore_version_id } = await target.api.get(`trove/configurations/${newer.state.id}`);
    expect((await planOf(instance, { database: [] })).warnings.join()).toContain("shop keeps its data");
    await edit(instance, { database: [], datastore: mysql(datastore_version_id) });
    expect((await instance.plan()).action).toBe("none");
    expect(await shown()).toMatchObject(upgraded);
    expect(await namesIn(id, "databases")).toEqual(["shop"]);

    const older = (await target.api.get(`trove/configurations/${first.state.id}`)).datastore_version_id;
    const back = edit(instance, { datastore: mysql(older), configuration_id: null });
    await expect(back).rejects.toThrow("cannot go back to 8.0");
    expect(await shown()).toMatchObject(upgraded);
  }, 300_000);

  test("holds databases beyond a page, and users that differ by host, and takes none over", async () => {
    const database = Array.from({ length: 22 }, (_, index) => ({ name: `db${index}` }));
    const instance = await make(INSTANCE, await instanceConfig({ database }));
    const instance_id = instance.state.id;

    const last = await make(DATABASE, { instance_id, name: "zoo" });
    expect((await last.plan()).action).toBe("none");
    await expect((await blank(DATABASE)).apply(last.config)).rejects.toThrow(`tofu import ADDRESS ${instance_id}/zoo`);
    const dotted = await blank(DATABASE);
    await dotted.inherit({ id: `${instance_id}/zoo.old`, instance_id, name: "zoo.old" });
    await dotted.destroy();
    const deletes = target.simulator?.requests.filter(({ method }) => method === "DELETE");
    expect(deletes?.at(-1).status ?? 404).toBe(404);

    const app = { instance_id, name: "a.b", password: "first-secret" };
    const anywhere = await make(USER, app);
    const near = await make(USER, { ...app, host: "10.0.0.%", databases: ["zoo"] });
    await expect((await blank(USER)).apply(near.config)).rejects.toThrow(`'${instance_id}/a.b@10.0.0.%'`);
    await expect((await blank(USER)).import(`${instance_id}/a.b`)).rejects.toThrow("Several users have that name");
    expect(await (await blank(USER)).import(`${instance_id}/a.b@10.0.0.%`)).toMatchObject({
      ...near.state,
      password: null,
    });
    await expect(edit(anywhere, { host: "10.0.0.%" })).rejects.toThrow("already exists");
    await anywhere.destroy();
    expect([(await near.plan()).action, (await last.plan()).action]).toEqual(["none", "none"]);

    const user = [
      { name: "ours", password: "first-secret" },
      { name: "a.b", host: "10.0.0.%", password: "first-secret" },
    ];
    await expect(edit(instance, { user })).rejects.toThrow("already exists, and is not in this state");
    await edit(instance, { user: [] });
    expect(await namesIn(instance_id, "users")).toEqual(["a.b"]);
  }, 300_000);

  test("that fails to build stays in state, with Trove's reason", async () => {
    const config = await instanceConfig({ network: [{ uuid: "11111111-1111-4111-8111-111111111111" }] });
    const instance = await resource(INSTANCE);
    await expect(instance.apply(config)).rejects.toThrow(/status ERROR.*Failed to create User port/);
    expect(instance.state.id).toBeTruthy();
  });
});

describe.runIf(!onLab)("on the simulator", () => {
  test("an instance takes its flavor from the environment, and Trove refuses a port", async () => {
    const config = await instanceConfig({ flavor_id: null });
    await expect((await blank(INSTANCE)).apply(config)).rejects.toThrow("OS_FLAVOR_ID");
    const instance = (await drive(openstack, { ...target.env, OS_FLAVOR_ID: "2" })).resource(`openstack_${INSTANCE}`);
    onTestFinished(() => instance.destroy());
    await expect(instance.apply({ ...config, network: [{ port: "p" }] })).rejects.toThrow("'port-id' was unexpected");
    expect((await instance.apply(config)).flavor_id).toBe("2");
  });

  test("a resize that Trove abandons is an error", async () => {
    const instance = await make(INSTANCE, await instanceConfig());
    intercept(/^POST .*\/action$/, () => new Response(null, { status: 202 }));
    await expect(edit(instance, { flavor_id: "2" })).rejects.toThrow("did not change the flavor to 2");
    expect(instance.state.flavor_id).toBe("1");
  });

  test("a password is sent when it or its version changes, and never if the guest would ignore it", async () => {
    const inline = { name: "inline", password_wo: "inline-one" };
    const instance = await make(INSTANCE, await instanceConfig({ user: [inline] }));
    const sent = [];
    rewrite(/^(POST|PUT) .*\/users$/, { request: ({ users }) => sent.push(users[0].password) });
    const user = await make(USER, { instance_id: instance.state.id, name: "app", password: "secret-one" });
    await edit(user, { password: "secret-two" });
    await edit(user, { password: null, password_wo: "secret-three" });
    await edit(user, { password_wo: "unseen" });
    await edit(user, { password_wo: "secret-four", password_wo_version: 1 });
    await edit(instance, { user: [{ ...inline, password_wo: "inline-two", password_wo_version: 1 }] });
    expect(sent).toEqual(["secret-one", "secret-two", "secret-three", "secret-four", "inline-two"]);

    const refused = () =>
      expect(edit(user, { password_wo: "a/b;c", password_wo_version: 2 })).rejects.toThrow("would ignore");
    expect(await writesOf(refused)).toEqual([]);
    expect(user.state.password_wo_version).toBe(1);
    await expect(planOf(user, { password_wo: null })).rejects.toThrow("Set password or password_wo");
  });

  test("users and databases stay in state while the guest is down", async () => {
    const instance_id = (await make(INSTANCE, await instanceConfig())).state.id;
    const parts = [
      await make(DATABASE, { instance_id, name: "shop" }),
      await make(USER, { instance_id, name: "app", password: "secret" }),
    ];
    const unprocessableEntity = { code: 422, message: `Instance ${instance_id} is not ready, status: shutdown.` };
    intercept(/\/(users|databases)/, () => Response.json({ unprocessableEntity }, { status: 422 }));
    for (const part of parts) {
      const { state } = part;
      expect(await part.refresh()).toEqual(state);
      expect(part.warnings.join()).toContain("is not running");
    }
  });
});
