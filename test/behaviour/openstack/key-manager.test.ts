import { describe, expect, onTestFinished, test } from "vitest";
import { useCloud } from "../../support/fine-points.ts";
import { pathAt, payloadAt, whole } from "../../support/objects/key-manager.ts";
import { onLab, uniqueName } from "../../support/target.ts";
import { logged } from "./logged.ts";
import { failure, ownCloud } from "./lost-replies-bench.ts";

const { target, admin, blank, resource, make, data, intercept, writesOf } = useCloud({ pageSize: 2 });
const [SECRET, CONTAINER, ORDER] = ["secret", "container", "order"].map((noun) => `keymanager_${noun}_v1`);

const TEXT = { payload_content_type: "text/plain" };
const BYTES = { payload_content_type: "application/octet-stream" };
const BASE64 = { ...BYTES, payload_content_encoding: "base64" };
const password = (more = {}) => make(SECRET, { ...TEXT, payload: "hunter2", ...more });
const stored = ({ state }) => payloadAt(target.api, state.secret_ref);
const actionFor = async (driven, config) => (await driven.plan(config)).action;

describe("a secret", () => {
  test.each([
    [{ payload: "hunter2" }, "A payload needs its type"],
    [{ ...BASE64, payload: "not base64!" }, "not in base64"],
    [{ ...TEXT, payload: "a", payload_wo: "a" }, /payload.*payload_wo/],
    [{ payload_content_type: "text/html" }, "must be one of"],
    [{ expiration: "tomorrow" }, "RFC 3339"],
    [{ metadata: { "a b": "c" } }, "only letters"],
  ])("%j is refused in the plan", async (config, message) => {
    await expect((await blank(SECRET)).plan(config)).rejects.toThrow(message);
  });

  test.for([
    ["bytes in base64", { ...BASE64, payload: "/wD+\nAA==" }, "/wD+AA=="],
    ["bytes as they are", { ...BYTES, payload: " a\n" }, "IGEK"],
    ["a PKCS #8 key", { ...BASE64, payload: "/wD+", payload_content_type: "application/pkcs8" }, "/wD+"],
    ["text, whatever the encoding", { ...BASE64, ...TEXT, payload: "YWJj" }, "YWJj"],
  ])("holds %s, and imports with no replacement", async ([, payload, shown]) => {
    const secret = await make(SECRET, { name: uniqueName(), ...payload });
    expect(await actionFor(secret)).toBe("none");
    expect((await data(SECRET, { name: secret.state.name })).payload).toBe(shown);
    const imported = await blank(SECRET);
    await imported.import(secret.state.secret_ref);
    expect(await actionFor(imported, secret.config)).toBe(shown === "YWJj" ? "update" : "none");
  });

  test("is replaced for another payload, but not for another spelling or for none", async () => {
    const secret = await password();
    expect(await actionFor(secret, { ...TEXT, payload: "hunter3" })).toBe("replace");
    expect(await actionFor(secret, { ...BYTES, payload: "hunter2" })).toBe("replace");
    expect(await actionFor(secret, { ...TEXT, payload: "hunter2\n" })).toBe("none");
    const { id } = secret.state;
    expect(await secret.apply({})).toMatchObject({ id, payload: null });
    expect(await stored(secret)).toBe("hunter2");
    expect((await secret.plan({ name: "other" })).warnings.join()).toContain("loses its payload");
  });

  test("of bytes is replaced if the same text is to be decoded now", async () => {
    const secret = await make(SECRET, { ...BYTES, payload: "YWJj" });
    expect(await actionFor(secret, { ...BASE64, payload: "YWJj" })).toBe("replace");
    expect(await actionFor(secret, { ...BASE64, payload: "WVdKag==" })).toBe("update");
  });

  test("of bytes that the incumbent has put in base64, and would replace for ever, is kept", async () => {
    const { state, config } = await make(SECRET, { ...BYTES, payload: "abc" });
    const inherited = await blank(SECRET);
    await inherited.inherit({ ...state, payload: "YWJj" });
    expect(await actionFor(inherited, config)).toBe("none");
  });

  test("that is empty gets its payload in place", async () => {
    const secret = await make(SECRET);
    const { id } = secret.state;
    const pkcs8 = { ...BASE64, payload: "/wD+", payload_content_type: "application/pkcs8" };
    expect(await actionFor(secret, pkcs8)).toBe("replace");
    expect(await secret.apply({ ...TEXT, payload_wo: "late" })).toMatchObject({
      id,
      content_types: { default: "text/plain" },
    });
    expect(await stored(secret)).toBe("late");
  });

  test("moves to the write-only form in place, and is then replaced by its version alone", async () => {
    const secret = await password();
    const { id } = secret.state;
    const hidden = (payload_wo: string, payload_wo_version: number) => ({ ...TEXT, payload_wo, payload_wo_version });
    expect(await actionFor(secret, hidden("hunter3", 1))).toBe("replace");
    expect((await secret.apply(hidden("hunter2", 1))).id).toBe(id);
    expect(JSON.stringify(await secret.refresh()) + Buffer.from(secret.private)).not.toContain("hunter2");
    expect(await actionFor(secret, hidden("hunter3", 1))).toBe("none");
    expect((await secret.apply(hidden("hunter3", 2))).id).not.toBe(id);
    expect(await stored(secret)).toBe("hunter3");
  });

  test("whose payload is not in state is checked against a newly configured one, and never lost to it", async () => {
    const secret = await make(SECRET, { ...TEXT, payload_wo: "hunter2" });
    await expect(secret.apply({ ...TEXT, payload: "hunter3" })).rejects.toThrow("has another payload");
    expect(secret.state.payload).toBeNull();
    expect(await stored(secret)).toBe("hunter2");
    expect((await secret.apply({ ...TEXT, payload: "hunter2" })).payload).toBe("hunter2");
  });

  test("leaves the metadata of others alone", async () => {
    const secret = await password({ metadata: { Old: "1", kept: " 2 " } });
    const path = `${pathAt(secret.state.secret_ref)}/metadata`;
    await target.api.put(path, { metadata: { old: "1", kept: "2", theirs: "3" } });
    expect(await actionFor(secret)).toBe("none");
    const { all_metadata } = await secret.apply({ ...secret.config, metadata: { kept: "2", new: "4" } });
    expect(all_metadata).toEqual({ kept: "2", theirs: "3", new: "4" });
  });

  test.runIf(!onLab)("is made private before it has a payload, and a write-only one is never read", async () => {
    intercept(/\/payload$/, failure);
    const config = { ...TEXT, payload_wo: "hunter2", acl: [{ read: [{ project_access: false }] }] };
    const writes = await writesOf(() => make(SECRET, config));
    expect(writes.map((line) => line.replace(/ .*\/secrets(\/[^/]+)?/, " "))).toEqual(["POST ", "PUT /acl", "PUT "]);
  });

  test.runIf(!onLab)("whose request was lost is made again beside a namesake that is in use", async (context) => {
    const cloud = await ownCloud(context);
    const config = { ...TEXT, name: "db", payload: "hunter2" };
    await cloud.make(SECRET, config);
    const stop = cloud.intercept(/^POST/, () => {
      stop();
      return failure();
    });
    await cloud.make(SECRET, config);
    expect(await cloud.api.get("secrets/secrets")).toHaveLength(2);
  });
});

describe("a search", () => {
  test("keeps its filter on later pages, and takes a name as text", async () => {
    const name = `${uniqueName()} 100%+\\`;
    const [, , , { state }] = [
      await make(SECRET, { name: uniqueName() }),
      await make(SECRET, { name: name.replace("%", "0") }),
      await make(SECRET, { name: name.replace("+", " ") }),
      await make(SECRET, { name }),
    ];
    expect((await data(SECRET, { name })).id).toBe(state.id);
    await expect(data(SECRET, { name, created_at_filter: "lt:2020-01-01T00:00:00Z" })).rejects.toThrow("No secret");
    await make(SECRET, { name });
    await expect(data(SECRET, { name })).rejects.toThrow("2 secrets match");
  });

  test("finds another project's secret through its ACL, which the reader may not see", async () => {
    const name = uniqueName();
    await admin.make(SECRET, { ...TEXT, name, payload: "hunter2", acl: [{ read: [{ users: [target.api.userId] }] }] });
    await expect(data(SECRET, { name })).rejects.toThrow("No secret matches");
    expect(await data(SECRET, { name, acl_only: true })).toMatchObject({ payload: "hunter2", acl: [] });
  });
});

describe("a container", () => {
  test("of a certificate is replaced for another secret, but not for another host in its URL", async () => {
    const [first, second] = [(await password()).state.secret_ref, (await password()).state.secret_ref];
    const holding = (secret_ref: string) => ({
      type: "certificate",
      secret_refs: [{ name: "certificate", secret_ref }],
    });
    const container = await make(CONTAINER, holding(first));
    expect(await actionFor(container, holding(second))).toBe("replace");
    expect(await actionFor(container, holding(first.replace("127.0.0.1", "barbican.internal")))).toBe("none");
  });

  test("that is generic follows a secret's replacement, and leaves the secret when it goes", async () => {
    const secret = await password();
    const holding = () => ({ type: "generic", secret_refs: [{ secret_ref: secret.state.secret_ref }] });
    const container = await make(CONTAINER, holding());
    const { id } = container.state;
    await secret.apply({ ...secret.config, payload: "hunter3" });
    expect(await container.apply(holding())).toMatchObject({ id, ...holding() });
    await container.destroy();
    expect(await stored(secret)).toBe("hunter3");
  });
});

describe("an order", () => {
  test("for a pair makes a container, which outlives it", async () => {
    const order = await make(ORDER, { type: "asymmetric", meta: [{ algorithm: "rsa", bit_length: 1024 }] });
    const path = pathAt(order.state.container_ref);
    expect(await actionFor(order)).toBe("none");
    await order.destroy();
    const { secret_refs } = await whole(target.api, path);
    for (const made of [path, ...secret_refs.map(({ secret_ref }) => pathAt(secret_ref))])
      await target.api.remove(made);
    expect(secret_refs.map(({ name }) => name).sort()).toEqual(["private_key", "public_key"]);
  });

  test("that fails gives Barbican's reason, and stays in state", async () => {
    const order = await resource(ORDER);
    const config = { type: "key", meta: [{ algorithm: "rot13", bit_length: 8 }] };
    await expect(order.apply(config)).rejects.toThrow("supported plugin not found");
    expect((await order.refresh()).status).toBe("ERROR");
  });
});

describe("the client", () => {
  test.for([
    ["text that is JSON", { ...TEXT, payload: '{"user":"hunter2"}' }],
    ["a key in the create request", { payload: "hunter2", payload_content_type: "application/pkcs8" }],
  ])("logs no payload: %s", async ([, config]) => {
    const { provider, log } = await logged(target.env);
    const secret = provider.resource(`openstack_${SECRET}`);
    onTestFinished(() => secret.destroy());
    await secret.apply(config);
    expect(log()).toMatch(/\/payload answered 200/);
    expect(log()).not.toMatch(/hunter2|aHVudGVyMg/);
  });

  test.runIf(!onLab)("does not take Barbican's 404 for an unknown path to mean that a secret is gone", async () => {
    const secret = await password();
    const reply = { status: 404, headers: { "x-openstack-request-id": "req-1" } };
    intercept(/^GET .*\/secrets\//, () => Response.json({ code: 404, title: "Not Found", description: "" }, reply));
    await expect(secret.refresh()).rejects.toThrow("does not offer this path");
    expect(secret.state).not.toBeNull();
  });
});
