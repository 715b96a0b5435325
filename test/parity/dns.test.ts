import { expect, onTestFinished, test } from "vitest";
import { useTarget } from "../support/target.ts";
import { NO_SUCH_ID, uniqueName } from "./target.ts";

const target = useTarget();
const EMAIL = "dns@example.test";
const ALL = { "x-auth-all-projects": "true" };

/** The status, and Designate's name for the fault. */
async function outcome(api, method: string, path: string, body?: object, headers?: object) {
  const { status, text } = await api.send(method, `dns/${path}`, body, headers);
  return status < 300 || !text.startsWith("{") ? status : `${status} ${JSON.parse(text).type}`;
}

async function make(api, collection: string, body: object, home = collection) {
  const object = await api.post(`dns/${collection}`, body);
  onTestFinished(() => api.remove(`dns/${home}/${object.id}`));
  return { ...object, path: `${home}/${object.id}` };
}

const makeZone = (api, more = {}) => make(api, "zones", { name: `${uniqueName()}.test.`, email: EMAIL, ...more });

test("a zone is pending at first, has its own sets, and owns its name and what is below", async () => {
  const { api, admin } = target;
  const zone = await makeZone(api);
  expect(zone).toMatchObject({ status: "PENDING", action: "CREATE", type: "PRIMARY", ttl: 3600, description: null });
  await api.until("the zone", async () => (await api.get(`dns/${zone.path}`)).status === "ACTIVE");
  expect((await api.get(`dns/${zone.path}/recordsets`)).map(({ type }) => type).sort()).toEqual(["NS", "SOA"]);

  const post = (body: object, user = api) => outcome(user, "POST", "zones", { name: zone.name, email: EMAIL, ...body });
  expect(await post({ name: zone.name.toUpperCase() })).toBe("409 duplicate_zone");
  expect(await post({ name: "no-dot.test" })).toBe("400 invalid_object");
  expect(await post({ name: "one." })).toBe("400 invalid_zone_name");
  expect(await post({ email: undefined })).toBe("400 invalid_object");
  expect(await post({ type: "SECONDARY", masters: ["127.0.0.1:5354"] })).toBe("400 invalid_object");
  expect(await post({ colour: "red" })).toBe("400 invalid_object");
  expect(await post({ name: `sub.${zone.name}` }, admin)).toBe("403 illegal_child");
  expect(await outcome(api, "PATCH", zone.path, { name: "other.test." })).toBe("400 invalid_object");

  await makeZone(api, { name: `sub.${zone.name}` });
  expect(await outcome(api, "DELETE", zone.path)).toBe("400 zone_has_sub_zone");
  expect(await api.get(`dns/zones?name=*${zone.name}`)).toHaveLength(2);
  expect(await outcome(api, "GET", "zones?colour=red")).toBe("400 bad_request");
  expect(await outcome(api, "GET", `zones/${NO_SUCH_ID}`)).toBe("404 zone_not_found");
  expect(await outcome(api, "GET", "zones/x")).toBe("400 invalid_uuid");
});

test("a record set is checked, kept as written, and cannot displace the zone's own", async () => {
  const { api } = target;
  const zone = await makeZone(api);
  const sets = `${zone.path}/recordsets`;
  const six = { name: `WWW.${zone.name}`, type: "AAAA", records: ["2001:DB8:0::1"] };
  expect(await make(api, sets, six)).toMatchObject({ ...six, ttl: null, status: "PENDING", zone_name: zone.name });

  const post = (body: object) => outcome(api, "POST", sets, { ...six, ...body });
  expect(await post({ name: `www.${zone.name}` })).toBe("409 duplicate_recordset");
  expect(await post({ name: `a.${zone.name.toUpperCase()}` })).toBe("400 invalid_recordset_location");
  expect(await post({ type: "CNAME", records: ["example.test."] })).toBe("400 invalid_recordset_location");
  expect(await post({ type: "A" })).toBe("400 invalid_object");
  expect(await post({ type: "TXT", records: ["two words"] })).toBe("400 invalid_object");
  expect(await post({ name: zone.name, type: "NS", records: ["example.test."] })).toBe("409 duplicate_recordset");
  const many = Array.from({ length: 21 }, (_, host) => `192.0.2.${host}`);
  expect(await post({ type: "A", records: many })).toBe("413 over_quota");
  for (const { id } of await api.get(`dns/${sets}?name=${zone.name}`)) {
    expect(await outcome(api, "PUT", `${sets}/${id}`, { ttl: 60 })).toBe("400 bad_request");
    expect(await outcome(api, "DELETE", `${sets}/${id}`)).toBe("400 bad_request");
  }
  expect(await outcome(api, "GET", `${sets}/${NO_SUCH_ID}`)).toBe("404 recordset_not_found");
});

test("another project's zone takes a share, or an administrator's header", async () => {
  const { api, admin } = target;
  const zone = await makeZone(api);
  expect(await outcome(admin, "GET", zone.path)).toBe("404 zone_not_found");
  expect(await outcome(admin, "GET", zone.path, undefined, ALL)).toBe(200);
  expect(await outcome(admin, "GET", zone.path, undefined, { "x-auth-sudo-project-id": api.projectId })).toBe(200);
  expect((await api.send("GET", `dns/${zone.path}`, undefined, ALL)).status).toBe(403);

  const shares = `${zone.path}/shares`;
  const share = { target_project_id: admin.projectId };
  await make(api, shares, share);
  expect(await admin.get(`dns/zones?name=${zone.name}`)).toMatchObject([{ shared: true }]);
  expect(await outcome(api, "POST", shares, share)).toBe("409 duplicate_shared_zone");
  expect(await outcome(api, "POST", shares, { target_project_id: api.projectId })).toBe("400 bad_request");
  expect(await outcome(api, "GET", `${shares}?target_project_id=${admin.projectId}`)).toBe("403 forbidden");
  expect(await outcome(api, "DELETE", zone.path)).toBe("400 zone_is_shared");
});

test("a transfer needs its key, works once, and is forgotten with its request", async () => {
  const { api, admin } = target;
  const zone = await makeZone(admin);
  onTestFinished(() => api.remove(`dns/${zone.path}`));
  const [offers, accepts] = [`${zone.path}/tasks/transfer_requests`, "zones/tasks/transfer_accepts"];
  const offer = await make(admin, offers, { target_project_id: api.projectId }, "zones/tasks/transfer_requests");
  expect(await outcome(admin, "POST", offers, {})).toBe("409 duplicate_zone_transfer_request");
  expect(await outcome(admin, "PATCH", offer.path, { target_project_id: "third" })).toBe("400 invalid_object");
  expect(await api.get(`dns/${offer.path}`)).not.toHaveProperty("key");

  const body = { zone_transfer_request_id: offer.id, key: offer.key };
  expect(await outcome(api, "POST", accepts, { ...body, key: "WRONG" })).toBe("403 invalid_key");
  const { id } = await api.post(`dns/${accepts}`, body);
  expect(await api.get(`dns/${accepts}/${id}`)).toMatchObject({ status: "COMPLETE", key: null });
  expect(await api.get(`dns/${zone.path}`)).toMatchObject({ project_id: api.projectId });
  expect(await outcome(api, "POST", accepts, body)).toBe("400 invalid_zone_transfer_request");
  expect(await outcome(api, "GET", accepts)).toBe("403 forbidden");
  await admin.remove(`dns/${offer.path}`);
  expect(await outcome(api, "GET", `${accepts}/${id}`)).toBe("404 zone_transfer_accept_not_found");
});

test("only an administrator who asks for all projects sets another's quotas", async () => {
  const { api, admin } = target;
  const path = `quotas/${uniqueName()}`;
  onTestFinished(() => admin.call("DELETE", `dns/${path}`, undefined, ALL));
  expect(await outcome(api, "PATCH", path, { zones: 1 })).toBe("403 forbidden");
  expect(await outcome(admin, "PATCH", path, { zones: 1 })).toBe("403 forbidden");
  expect(await outcome(admin, "PATCH", path, { zones: -2 }, ALL)).toBe("400 invalid_object");
  expect(await outcome(admin, "PATCH", path, { zones: 0 }, ALL)).toBe(200);
  const zone = { name: `${uniqueName()}.test.`, email: EMAIL };
  const sudo = { "x-auth-sudo-project-id": path.replace("quotas/", "") };
  expect(await outcome(admin, "POST", "zones", zone, sudo)).toBe("413 over_quota");
});
