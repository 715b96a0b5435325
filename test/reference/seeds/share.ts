export async function seed({ api }) {
  async function make(path: string, body: object) {
    const { id } = await api.post(path, body);
    await api.until(`${path}/${id}`, async () => (await api.get(`${path}/${id}`)).status === "available");
    return id;
  }
  const share_id = await make("share/shares", { share: { name: "media", share_proto: "NFS", size: 10 } });
  await make("share/snapshots", { snapshot: { share_id, name: "media-nightly" } });
  await api.post("share/share-networks", { share_network: { name: "storage" } });
}
