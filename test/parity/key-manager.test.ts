import { expect, onTestFinished, test } from "vitest";
import { pathAt, payloadAt, whole } from "../support/objects/key-manager.ts";
import { useTarget } from "../support/target.ts";
import { NO_SUCH_ID, uniqueName } from "./target.ts";

const target = useTarget();
const TEXT = { payload: " hunter2\n", payload_content_type: "text/plain" };

async function make(collection: string, body: object) {
  const reference = await target.api.post(`secrets/${collection}`, body);
  onTestFinished(() => target.api.remove(pathAt(reference)));
  return reference;
}

async function refused(request, status: number, words = "") {
  const answer = await request;
  expect({ status: answer.status, ...JSON.parse(answer.text) }).toMatchObject({
    status,
    description: expect.stringContaining(words),
  });
}

test("a payload comes once, and loses its white space only in JSON", async () => {
  const { api } = target;
  expect(await payloadAt(api, await make("secrets", TEXT))).toBe("hunter2");

  const reference = await make("secrets", {});
  const path = pathAt(reference);
  expect(await whole(api, path)).toMatchObject({ name: null, secret_type: "opaque", status: "ACTIVE" });
  expect(await whole(api, path)).not.toHaveProperty("content_types");
  await refused(api.send("GET", `${path}/payload`), 404, "has no payload");
  const put = (type: string) => api.send("PUT", path, Buffer.from(TEXT.payload), { "content-type": type });
  await refused(put("application/pkcs8"), 415, "Unexpected content type");
  expect((await put("text/plain")).status).toBe(204);
  expect(await payloadAt(api, reference)).toBe(TEXT.payload);
  await refused(put("text/plain"), 409, "already has data");
});

test("a secret's fields must agree", async () => {
  const { api } = target;
  const post = (body: object) => api.send("POST", "secrets/secrets", body);
  await refused(post({ payload: "a" }), 400, "'payload_content_type' must also be supplied");
  await refused(post({ payload_content_type: "text/plain" }), 400, "payload must be provided");
  await refused(post({ ...TEXT, payload_content_encoding: "base64" }), 400, "payload_content_encoding is not one of");
  await refused(post({ ...TEXT, payload: "a".repeat(20_001) }), 413);
  await refused(post({ expiration: "2020-01-01T00:00:00Z" }), 400, "before current time");
  await refused(post({ bit_length: 0 }), 400, "less than the minimum");
  await refused(api.send("GET", `secrets/secrets/${NO_SUCH_ID}`), 404, "Secret not found");
  await refused(api.send("GET", "secrets/secrets/x"), 404, "secret id is invalid");

  const path = pathAt(await make("secrets", { expiration: "2090-01-01T02:00:00+02:00" }));
  expect((await whole(api, path)).expiration).toBe("2090-01-01T00:00:00");
  await api.put(`${path}/metadata`, { metadata: { Owner: " Web " } });
  expect(await api.get(`${path}/metadata`)).toEqual({ owner: "Web" });
  await refused(api.send("PUT", `${path}/metadata`, { metadata: { "a b": "c" } }), 400, "URL safe");
});

test("a list matches as LIKE does, and its next link forgets the filter", async () => {
  const name = uniqueName();
  for (const suffix of ["-a", "-B"]) await make("secrets", { name: name + suffix });
  expect((await whole(target.api, `secrets/secrets?name=${name}_b`)).total).toBe(1);
  const { total, next } = await whole(target.api, `secrets/secrets?name=${name}__&limit=1`);
  expect([total, new URL(next).search]).toEqual([2, "?limit=1&offset=1"]);
});

test("another project's administrator reads a payload only through the ACL, and never the ACL", async () => {
  const { api, admin } = target;
  const reference = await make("secrets", TEXT);
  const path = pathAt(reference);
  expect(await api.get(`${path}/acl`)).toEqual({ "project-access": true });
  await refused(admin.send("GET", `${path}/payload`), 403);
  await api.put(`${path}/acl`, { read: { users: [admin.userId] } });
  expect(await api.get(`${path}/acl`)).toMatchObject({ "project-access": true, users: [admin.userId] });
  expect(await payloadAt(admin, reference)).toBe("hunter2");
  await refused(admin.send("GET", `${path}/acl`), 403);
});

test("only a generic container takes more secrets, and a deleted secret leaves it", async () => {
  const { api } = target;
  const secret_ref = await make("secrets", TEXT);
  const post = (type: string, ...secret_refs: object[]) =>
    api.send("POST", "secrets/containers", { type, secret_refs });
  await refused(post("certificate", { name: "private_key", secret_ref }), 400, "minimum required");
  await refused(post("generic", { name: "a", secret_ref }, { name: "b", secret_ref }), 400, "Duplicate secret ids");
  await refused(post("generic", { secret_ref: secret_ref.replace(/[^/]+$/, NO_SUCH_ID) }), 404, "doesn't exist");

  const fixed = pathAt(await make("containers", { type: "certificate" }));
  await refused(api.send("POST", `${fixed}/secrets`, { secret_ref }), 400, "Only 'generic'");
  const path = pathAt(await make("containers", { type: "generic", secret_refs: [{ name: "", secret_ref }] }));
  await refused(api.send("POST", `${path}/secrets`, { name: "", secret_ref }), 409, "already stored");
  await refused(api.send("DELETE", `${path}/secrets`, { secret_ref }), 404, "not in the container");
  await api.remove(pathAt(secret_ref));
  expect((await whole(api, path)).secret_refs).toEqual([]);
});

test("an order is checked for its form at once, and for its algorithm later", async () => {
  const { api } = target;
  const post = (meta: object) => api.send("POST", "secrets/orders", { type: "key", meta });
  await refused(post({ bit_length: 256 }), 400, "'algorithm' is required");
  await refused(post({ algorithm: "aes", bit_length: 255 }), 400, "field value is not supported");
  const path = pathAt(await make("orders", { type: "key", meta: { algorithm: "aes", bit_length: 8 } }));
  await api.until("the order", async () => (await whole(api, path)).status !== "PENDING");
  expect(await whole(api, path)).toMatchObject({ status: "ERROR", error_status_code: "500", meta: { name: null } });
  expect((await whole(api, path)).error_reason).toContain("failure seen - please contact site administrator");
  await refused(target.admin.send("GET", path), 404, "Order not found");
});
