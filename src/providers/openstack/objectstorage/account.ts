import { int, map, string } from "../../../sdk/index.ts";
import type { Headers } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, unlessGone } from "../errors.ts";
import { accountAt, find, post } from "./api.ts";
import { asStored, managedMetadata, metadata, metadataChanges, metadataIn, validateMetadata } from "./metadata.ts";

export const account: OpenStackResource = openstackResource({
  type: "openstack_objectstorage_account_v1",
  description:
    "The metadata of a project's Swift account. Destroying it removes the keys that it manages, and nothing else.",
  schema: {
    project_id: string("The account's project. Only a reseller administrator can name another than the login's.")
      .optional()
      .computed()
      .replaces(),
    metadata,
    bytes_used: int("The size of all objects.").computed(),
    container_count: int("The number of containers.").computed(),
    object_count: int("The number of objects.").computed(),
    quota_bytes: int("The limit on `bytes_used`, or 0 if there is none.").computed(),
    headers: map(string(), "The account's headers, without secrets and those that differ in every reply.").computed(),
  },
  derived: {
    bytes_used: "always",
    container_count: "always",
    object_count: "always",
    quota_bytes: "always",
    headers: "always",
  },
  validate: validateMetadata,

  async create(cloud, { values, save }) {
    const id = values.project_id || (await cloud.identity()).project?.id;
    if (!id) throw new Error("The login has no project, and so no account. Set tenant_name or tenant_id.");
    const present = (await find(cloud, accountAt(id))) ?? {};
    const existing = metadataIn(present, "account");
    const taken = Object.keys(asStored(values.metadata)).find((key) => Object.hasOwn(existing, key));
    if (taken) throw collision(`The account's metadata key ${JSON.stringify(taken)}`, id);
    await post(cloud, accountAt(id), metadataChanges("account", null, values.metadata, present));
    save({ id });
  },

  async read(cloud, { state, imported }) {
    const headers = await find(cloud, accountAt(state.id));
    if (!headers) return null;
    return {
      project_id: state.id,
      metadata: managedMetadata(headers, "account", state.metadata, imported),
      bytes_used: Number(headers["x-account-bytes-used"] ?? 0),
      container_count: Number(headers["x-account-container-count"] ?? 0),
      object_count: Number(headers["x-account-object-count"] ?? 0),
      quota_bytes: Number(headers["x-account-quota-bytes"] ?? headers["x-account-meta-quota-bytes"]) || 0,
      headers: lastingHeaders(headers),
    };
  },

  async update(cloud, { prior, values }) {
    const at = accountAt(prior.id);
    await post(cloud, at, metadataChanges("account", prior.metadata, values.metadata, (await find(cloud, at)) ?? {}));
  },

  // Never a DELETE, which for a reseller administrator would erase every container.
  delete: (cloud, { state }) =>
    post(cloud, accountAt(state.id), metadataChanges("account", state.metadata, null, {})).catch(unlessGone),
});

function lastingHeaders(headers: Headers): Record<string, string> {
  const isLasting = (name: string) => /^(x-account-|x-timestamp$|content-type$|accept-ranges$|vary$)/.test(name);
  return Object.fromEntries(
    Object.entries(headers)
      .filter(([name]) => isLasting(name) && !/temp[-_]url[-_]key/.test(name))
      .map(([name, value]) => [name.replace(/(?<=^|-)[a-z]/g, (letter) => letter.toUpperCase()), value ?? ""]),
  );
}
