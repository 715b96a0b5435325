// What VMs, iSCSI clients and categories share: a group lists them, and actions on the group add and remove them.
import { categories } from "../../categories/api.ts";
import { type Kind, type Observer, type Prism, PrismError, unlessDenied, unlessGone } from "../../client/index.ts";
import { vms } from "../../vm/api.ts";
import { at, blocksOf } from "../../vm/blocks.ts";
import { type Attachment, iscsiClients, volumeGroups } from "./api.ts";

type Listed = "vm-attachments" | "external-iscsi-attachments" | "category-associations";

/** No attachment has a read of its own, so its other end is asked whether a list has left it out. */
const WITNESSES: Readonly<Record<Listed, (prism: Prism, groupId: string, id: string) => Promise<boolean>>> = {
  async "vm-attachments"(prism, groupId, id) {
    const { disks } = await prism.v4.get(vms, id);
    return blocksOf(disks).some((disk) => at(disk, "backingInfo.volumeGroupExtId") === groupId);
  },
  async "category-associations"(prism, groupId, id) {
    const { detailedAssociations = [] } = await prism.v4.get(categories, id, { $expand: "detailedAssociations" });
    return detailedAssociations.some(({ resourceId }) => resourceId === groupId);
  },
  // A client does not name its groups. While it exists, only a second list can say that it has left this one.
  async "external-iscsi-attachments"(prism, groupId, id) {
    await prism.v4.get(iscsiClients, id);
    return (await attachedTo(prism, groupId, "external-iscsi-attachments"))?.includes(id) ?? false;
  },
};

/** The ids in one of a group's lists, or `undefined` if the group is gone. The absence of the `expected` is confirmed. */
export async function attachedTo(
  prism: Prism,
  groupId: string,
  list: Listed,
  expected: readonly string[] = [],
): Promise<string[] | undefined> {
  const kind: Kind<Attachment> = {
    noun: "attachment",
    namespace: "volumes",
    path: [...volumeGroups.path, groupId, list],
  };
  const found = await prism.v4.list(kind).catch(unlessGone);
  if (!found) return undefined;
  const ids = found.map(({ extId }) => {
    // It could be ours, so nothing can be called detached.
    if (!extId) throw new Error(`Prism lists one of the ${list} of volume group ${groupId} without its id.`);
    return extId;
  });
  for (const id of expected.filter((each) => !ids.includes(each))) {
    if (await WITNESSES[list](prism.afresh(), groupId, id).catch(unlessDenied)) ids.push(id);
  }
  return ids;
}

export function alreadyAttached(what: string, groupId: string, importId: string): Error {
  return new Error(`Volume group ${groupId} already has ${what}. To manage that here, import "${importId}".`);
}

/** Runs an attaching action. `record` runs unless Prism refused it, since an interrupted task goes on. */
export async function attach(
  prism: Prism,
  groupId: string,
  action: string,
  body: object,
  record: () => void,
  observe?: Observer,
): Promise<void> {
  try {
    await prism.v4.change(
      volumeGroups,
      groupId,
      () => ({ method: "POST", below: ["$actions", action], body }),
      observe,
    );
  } catch (error) {
    if (!(error instanceof PrismError)) record();
    throw error;
  }
  record();
}
