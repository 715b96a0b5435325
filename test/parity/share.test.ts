import { describe, expect, test } from "vitest";
import { hasParts } from "../support/target.ts";
import { catalogued } from "./catalogued.ts";
import type { Answer } from "./session.ts";
import { disappears, make, NO_SUCH_ID, settles, succeeds, uniqueName, useTarget } from "./target.ts";

const { demo } = useTarget();

async function manila(version = "2.89") {
  return (await catalogued(demo, "sharev2")).with({ "X-OpenStack-Manila-API-Version": version });
}

async function refused(request: Promise<Answer>, code: number, message: string) {
  const { status, body } = await request;
  expect([status, Object.values(body)]).toEqual([code, [{ code, message: expect.stringContaining(message) }]]);
}

async function availableShare(api, fields = {}) {
  const { id } = await make(api, "/shares", "share", { share_proto: "nfs", size: 2, ...fields }, 200);
  return settles(api, `/shares/${id}`, { status: "available" });
}

describe.runIf(hasParts(["manila"]))("Manila", () => {
  test("refuses a share that cannot be made", async () => {
    const api = await manila();
    const create = (fields) => api.post("/shares", { share: { share_proto: "NFS", size: 1, ...fields } });
    await refused(create({ size: 0 }), 400, "must be an integer and greater than 0");
    await refused(create({ share_proto: "HDFS" }), 400, "Invalid share protocol provided");
    await refused(create({ share_type: "none" }), 404, "Share type not found.");
    await refused(create({ share_type: "networked" }), 400, "Share network must be set");
    await refused(create({ availability_zone: "none" }), 404, "Availability zone none could not be found.");
    await refused(create({ is_public: true }), 403, "not authorized to set 'is_public'");
    await refused(create({ metadata: { a: "" } }), 400, "Metadata property value is blank.");
    await refused(api.get(`/shares/${NO_SUCH_ID}`), 404, "The resource could not be found.");
  });

  test("shows a share by microversion, updates only display fields, resizes it, and keeps it for a snapshot", async () => {
    const [api, oldest] = [await manila(), await manila("2.0")];
    const share = await availableShare(api, { name: "a", description: "a" });
    const path = `/shares/${share.id}`;
    expect(share).toMatchObject({ share_proto: "NFS", share_type_name: "default", availability_zone: "nova" });
    expect(share).not.toHaveProperty("host");
    expect(await succeeds(oldest.get(path))).toMatchObject({ share_type: "default" });
    await refused(oldest.get(`${path}/export_locations`), 404, "The resource could not be found.");

    const updated = await succeeds(api.put(path, { share: { display_name: "b", description: "b" } }));
    expect(updated).toMatchObject({ name: "b", description: "a" });
    await refused(api.post(`${path}/action`, { extend: { new_size: 2 } }), 400, "must be greater than current size");
    await refused(api.post(`${path}/action`, { shrink: { new_size: 2 } }), 400, "must be less than current size");
    await succeeds(api.post(`${path}/action`, { shrink: { new_size: 1 } }), 202);
    await settles(api, path, { status: "available", size: 1 });

    const snapshot = await make(api, "/snapshots", "snapshot", { share_id: share.id }, 202);
    await settles(api, `/snapshots/${snapshot.id}`, { status: "available", share_size: 1 });
    await refused(api.delete(path), 403, "Share still has 1 dependent snapshots.");
  });

  test("has one rule for each client, and fails one that the back end does not take", async () => {
    const api = await manila();
    const action = `/shares/${(await availableShare(api)).id}/action`;
    const allow = (access_to: string, access_type = "ip", by = api) =>
      by.post(action, { allow_access: { access_type, access_to } });
    const { id } = await succeeds(allow("192.0.2.1"));
    await settles(api, `/share-access-rules/${id}`, { state: "active", access_level: "rw", access_to: "192.0.2.1" });
    await refused(allow("192.0.2.1/32"), 400, "Share access ip:192.0.2.1/32 exists.");
    await refused(allow("192.0.2.1/24"), 400, "has host bits set");
    await refused(allow("2001:db8::1", "ip", await manila("2.37")), 400, "Expected 4 octets");
    await refused(allow("a", "user"), 400, "Invalid user or group name.");
    await succeeds(api.post(action, { deny_access: { access_id: id } }), 202);
    await disappears(api, `/share-access-rules/${id}`);
    await refused(api.post(action, { deny_access: { access_id: id } }), 404, "could not be found");

    await settles(api, `/share-access-rules/${(await succeeds(allow("alice", "user"))).id}`, { state: "error" });
  });

  test("gives a network one security service of each type, which then cannot be deleted", async () => {
    const api = await manila();
    const service = () => make(api, "/security-services", "security_service", { type: "ldap", password: "p" }, 200);
    const [first, second] = [await service(), await service()];
    expect(first.password).toBe("p");
    const fields = { name: uniqueName(), neutron_net_id: NO_SUCH_ID, neutron_subnet_id: NO_SUCH_ID };
    const network = await make(api, "/share-networks", "share_network", fields, 200);
    expect(network).not.toHaveProperty("neutron_net_id");
    const act = (body) => api.post(`/share-networks/${network.id}/action`, body);

    await succeeds(act({ add_security_service: { security_service_id: first.id } }));
    await refused(act({ add_security_service: { security_service_id: second.id } }), 409, "type already added");
    await refused(api.delete(`/security-services/${first.id}`), 403, "It is assigned to share network(s)");
    await succeeds(act({ update_security_service: { current_service_id: first.id, new_service_id: second.id } }), 202);
    expect(await succeeds(api.get(`/security-services?share_network_id=${network.id}`))).toEqual([
      { id: second.id, name: null, type: "ldap", status: "new" },
    ]);
  });
});
