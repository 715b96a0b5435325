import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { make, refused, settles, succeeds, uniqueName, useTarget } from "./target.ts";

const { demo, admin } = useTarget();
const connector = { connector: { host: "one" } };

async function makeVolume(fields = {}) {
  const { id } = await make(demo.volume, "/volumes", "volume", { name: uniqueName(), size: 1, ...fields }, 202);
  const path = `/volumes/${id}`;
  await settles(demo.volume, path, { status: "available" });
  return { path, act: (name: string, body = {}) => demo.volume.post(`${path}/action`, { [name]: body }) };
}

test("a host reserves, connects to, attaches and detaches a volume", async () => {
  const { path, act } = await makeVolume();
  await succeeds(act("os-reserve"), 202);
  await refused(act("os-reserve"), 400, "badRequest", "must be available to reserve, but the status is attaching.");
  await succeeds(act("os-unreserve"), 202);
  await succeeds(act("os-reserve"), 202);
  expect(await succeeds(act("os-initialize_connection", connector))).toMatchObject({ data: { access_mode: "rw" } });
  await refused(act("os-attach", { host_name: "one" }), 400, "badRequest", "'mountpoint' is a required property");
  await succeeds(act("os-attach", { host_name: "Host_1", mountpoint: "na", mode: "ro" }), 202);

  const { attachments } = await settles(demo.volume, path, {
    status: "in-use",
    metadata: { readonly: "False", attached_mode: "ro" },
    attachments: [{ server_id: null, host_name: null, device: "na" }],
  });
  await settles(admin.volume, path, { attachments: [{ host_name: "host-1" }] });
  const { attachment_id } = attachments[0];
  await succeeds(act("os-terminate_connection", connector), 202);
  await succeeds(act("os-detach", { attachment_id }), 202);
  expect((await settles(demo.volume, path, { status: "available" })).metadata).toEqual({ readonly: "False" });
  await refused(act("os-detach", { attachment_id }), 409, "conflictingRequest", "using the Compute API");
});

test("a host attaches once, and cannot disconnect while the volume has another", async () => {
  const fields = { name: uniqueName(), extra_specs: { multiattach: "<is> True" } };
  const type = await make(admin.volume, "/types", "volume_type", fields, 200);
  const { path, act } = await makeVolume({ volume_type: type.id });
  for (const host_name of ["one", "two"]) await succeeds(act("os-attach", { host_name, mountpoint: "na" }), 202);
  const again = act("os-attach", { host_name: "one", mountpoint: "na" });
  await again;
  const { attachments } = await succeeds(demo.volume.get(path));
  const disconnecting = act("os-terminate_connection", connector);
  await disconnecting;
  for (const { attachment_id } of attachments) await succeeds(act("os-detach", { attachment_id }), 202);
  expect(attachments).toHaveLength(2);
  await refused(again, 500, "computeFault");
  await refused(disconnecting, 409, "conflictingRequest", "using the Compute API");
});

test("each volume type has quotas of its own", async () => {
  const path = `/os-quota-sets/${randomBytes(16).toString("hex")}`;
  onTestFinished(async () => void (await admin.volume.delete(path)));
  const { name } = await make(admin.volume, "/types", "volume_type", { name: uniqueName() }, 200);
  const quota_set = { groups: 0, [`volumes_${name}`]: 2 };
  await refused(demo.volume.put(path, { quota_set }), 403, "forbidden");
  await refused(admin.volume.put(path, { quota_set: { volumes_nosuch: 1 } }), 400, "badRequest", "volumes_nosuch");
  await succeeds(admin.volume.put(path, { quota_set }));
  expect(await succeeds(admin.volume.get(path))).toMatchObject({ ...quota_set, [`gigabytes_${name}`]: -1 });
});
