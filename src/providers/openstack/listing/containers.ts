import { unlessGone } from "../errors.ts";
import { accountAt, type Entry, pagesOf } from "../objectstorage/api.ts";
import type { Found, Listing } from "./listing.ts";

const container: Listing = {
  type: "openstack_objectstorage_container_v1",
  service: "object-store",
  references: { "versioning_legacy.location": "container" },
  usual: { storage_policy: ["Policy-0", "default-placement"], storage_class: ["STANDARD"] },
  async find({ cloud }) {
    const pages: (readonly Entry[])[] = [];
    try {
      for await (const page of pagesOf(cloud, accountAt())) pages.push(page);
    } catch (error) {
      // Swift makes an account with its first container.
      unlessGone(error);
    }
    return pages.flat().map(({ name }): Found => ({ id: name, name, handles: [["container", name, "name"]] }));
  },
};

export const containerListings: readonly Listing[] = [container];
