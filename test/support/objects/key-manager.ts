import { under } from "./under.ts";

export const keyManager = {
  openstack_keymanager_order_v1: under("secrets/orders"),
  openstack_keymanager_container_v1: under("secrets/containers"),
  openstack_keymanager_secret_v1: under("secrets/secrets"),
};

/** A whole reply. Barbican's objects have neither a wrapper nor an `id`, by which `api.get` would know them. */
export async function whole(api, path: string) {
  const { status, text } = await api.send("GET", path, undefined, { accept: "application/json" });
  if (status !== 200) throw new Error(`GET ${path} answered ${status}: ${text}`);
  return JSON.parse(text);
}

/** The path of the object at one of Barbican's URLs. */
export const pathAt = (reference: string) => `secrets/${reference.split("/").slice(-2).join("/")}`;

export async function payloadAt(api, reference: string) {
  return (await api.send("GET", `${pathAt(reference)}/payload`, undefined, { accept: "text/plain" })).text;
}
