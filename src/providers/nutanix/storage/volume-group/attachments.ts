// What VMs, iSCSI clients and categories share: a group lists them, and actions on the group add and remove them.
import { type Prism, PrismError, unlessGone } from "../../client/index.ts";
import { type Attachment, volumeGroups } from "./api.ts";

type Listed = "vm-attachments" | "external-iscsi-attachments" | "category-associations";

/** The ids in one of a group's lists, or `undefined` if the group is gone. */
export async function attachedTo(prism: Prism, groupId: string, list: Listed): Promise<string[] | undefined> {
  const kind = { noun: "attachment", namespace: "volumes", path: [...volumeGroups.path, groupId, list] } as const;
  const found = await prism.v4.list<Attachment>(kind).catch(unlessGone);
  return found?.map(({ extId }) => {
    // It could be ours, so nothing can be called detached.
    if (!extId) throw new Error(`Prism lists one of the ${list} of volume group ${groupId} without its id.`);
    return extId;
  });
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
): Promise<void> {
  try {
    await prism.v4.act(volumeGroups, groupId, action, body);
  } catch (error) {
    if (!(error instanceof PrismError)) record();
    throw error;
  }
  record();
}
