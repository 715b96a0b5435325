import { under } from "./under.ts";

/** Swift unescapes a path before it splits it, so an object's id can be escaped whole. */
export const swiftPath = (id: string) => `swift/${encodeURIComponent(id)}`;

export async function listing(api, container: string, query = "") {
  return JSON.parse((await api.send("GET", `${swiftPath(container)}?format=json${query}`)).text);
}

export const objectStorage = {
  openstack_objectstorage_account_v1: { path: () => "swift" },
  openstack_objectstorage_object_v1: under("swift"),
  openstack_objectstorage_container_v1: {
    ...under("swift"),
    async remove(api, { id }) {
      await api.call("POST", swiftPath(id), undefined, { "x-remove-versions-location": "x" });
      for (const { name, version_id } of await listing(api, id, "&versions")) {
        await api.call("DELETE", `${swiftPath(`${id}/${name}`)}?version-id=${version_id}`);
      }
      await api.remove(swiftPath(id));
    },
  },
};
