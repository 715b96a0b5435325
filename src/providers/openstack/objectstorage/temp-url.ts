import { createHmac, randomBytes } from "node:crypto";
import { ArgumentError, bool, int, string } from "../../../sdk/index.ts";
import { atLeast } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { writeOnlyForm, writeOnlyVersion } from "../write-only.ts";
import { accountAt, containerAt, find, objectAt } from "./api.ts";
import { isContainerName, isObjectName } from "./checks.ts";
import { metadataIn, TEMP_URL_KEYS } from "./metadata.ts";

export const tempUrl: OpenStackResource = openstackResource({
  type: "openstack_objectstorage_tempurl_v1",
  description:
    "A signed URL that gives access to one object for a while, without a login. It exists only in state: " +
    "destroying it revokes nothing, but changing the key does.",
  schema: {
    container: string("The object's container.").required().replaces().check(isContainerName),
    object: string("The object's name. It need not exist yet.").required().replaces().check(isObjectName),
    method: string("The request that the URL allows.")
      .default("get")
      .oneOf("get", "head", "put", "post", "delete")
      .replaces(),
    ttl: int("For how many seconds the URL works.").required().replaces().check(atLeast(1)),
    key: string("The key to sign with. The container's `Temp-URL-Key` unless set, or else the account's.")
      .optional()
      .sensitive()
      .replaces(),
    key_wo: writeOnlyForm("key"),
    key_wo_version: writeOnlyVersion("key", "signs a new URL").replaces(),
    digest: string("The signature's hash. `sha1` unless set.")
      .optional()
      .oneOf("", "sha1", "sha256", "sha512")
      .replaces(),
    split: string("Where the part of the path that Swift sees begins. `/v1/` unless set.").optional().replaces(),
    regenerate: bool("Whether a new URL is planned once this one has expired.").optional(),
    url: string("The signed URL.").computed().sensitive(),
  },
  conflicts: [["key", "key_wo"]],
  // It cannot be imported.
  identity: undefined,

  async create(cloud, { values, config, save }) {
    const url = await cloud.urlOf("object-store", objectAt(values.container, values.object));
    const split = values.split || "/v1/";
    const root = (await cloud.urlOf("object-store", accountAt())).pathname;
    const start = `${root}/`.indexOf(split);
    if (start < 0) throw new ArgumentError("split", `The account's path, ${root}, lacks ${JSON.stringify(split)}.`);

    const expires = Math.ceil(Date.now() / 1000) + values.ttl;
    const key = values.key || config.key_wo || (await storedKey(cloud, values.container));
    const signature = createHmac(values.digest || "sha1", key)
      .update([values.method.toUpperCase(), expires, decodeURIComponent(url.pathname.slice(start))].join("\n"))
      .digest("hex");
    url.search = `temp_url_sig=${signature}&temp_url_expires=${expires}`;
    save({ id: randomBytes(16).toString("hex"), url: url.href });
  },

  async read(_cloud, { state }) {
    const expires = Number(/[?&]temp_url_expires=(\d+)/.exec(state.url ?? "")?.[1]);
    return state.regenerate && expires * 1000 < Date.now() ? null : {};
  },

  delete: () => Promise.resolve(),

  import() {
    throw new Error("A temporary URL is not stored in the cloud, so there is nothing to import. Apply to sign one.");
  },
});

async function storedKey(cloud: Cloud, container: string): Promise<string> {
  for (const [owner, at] of [
    ["container", containerAt(container)],
    ["account", accountAt()],
  ] as const) {
    const entries = metadataIn((await find(cloud, at)) ?? {}, owner);
    const key = TEMP_URL_KEYS.map((name) => entries[name]).find(Boolean);
    if (key) return key;
  }
  throw new ArgumentError(
    "key",
    "Neither the container nor the account has a key to sign with. Add Temp-URL-Key to the metadata of either.",
  );
}
