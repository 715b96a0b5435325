export async function seed({ api, admin }) {
  async function available(path: string, body: object) {
    const { id } = await api.post(path, body);
    await api.until(`${path}/${id}`, async () => (await api.get(`${path}/${id}`)).status === "available");
    return id;
  }
  const volume_id = await available("volume/volumes", { volume: { size: 1 } });
  await available("volume/snapshots", { snapshot: { name: "nightly", volume_id } });

  const aggregate = await admin.post("compute/os-aggregates", { aggregate: { name: "gpu" } });
  await admin.post(`compute/os-aggregates/${aggregate.id}/action`, { add_host: { host: "compute2" } });

  const flavorprofile = { name: "standard", provider_name: "amphora", flavor_data: "{}" };
  const profile = await admin.post("lbaas/flavorprofiles", { flavorprofile });
  await admin.post("lbaas/flavors", { flavor: { name: "standard", flavor_profile_id: profile.id } });

  const formats = { container_format: "bare", disk_format: "raw" };
  const image = await admin.post("image/images", { name: "partner-appliance", visibility: "shared", ...formats });
  await admin.call("PUT", `image/images/${image.id}/file`, "disk", { "content-type": "application/octet-stream" });
  await admin.post(`image/images/${image.id}/members`, { member: api.projectId });
}
