import type { z } from "zod";
import { conflict, invalid, unsupported } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { serveV4 } from "../api/v4.ts";
import type { Prism } from "../prism.ts";
import { checkSharing, vmsOf } from "./attachments.ts";
import { GROUPS, groupBody } from "./schema.ts";
import type { VolumeGroup } from "./tables.ts";
import { addDisk } from "./volume-disks.ts";

export function serveVolumeGroups(api: Router, prism: Prism): void {
  const { volumeGroups, volumeDisks } = prism.storage;

  function discard(group: VolumeGroup): void {
    for (const disk of volumeDisks.where("groupId", group.id)) volumeDisks.delete(disk);
  }

  serveV4(api, prism, {
    path: GROUPS,
    rows: volumeGroups,
    filterable: ["name", "clusterReference"],
    show: (group) => show(prism, group),

    create(call) {
      const body = call.body(groupBody);
      return () => {
        const id = prism.store.newId();
        const clusterId = prism.clusters.referenced(body.clusterReference).id;
        const group = volumeGroups.insert({ id, clusterId, clientIds: [], ...editable(body, id) });
        try {
          for (const disk of body.disks ?? []) addDisk(prism, group, disk);
        } catch (error) {
          discard(group);
          volumeGroups.delete(group);
          throw error;
        }
        return group;
      };
    },

    update(call, group) {
      const body = call.body(groupBody);
      if (body.disks) throw unsupported("disks in the update of a volume group");
      if ((body.clusterReference ?? group.clusterId) !== group.clusterId) throw invalid("A volume group cannot move.");
      return () => {
        const changes = editable(body, group.id);
        checkSharing(changes.settings, vmsOf(prism, group).length, group.clientIds.length);
        volumeGroups.change(group, changes);
      };
    },

    remove(group) {
      const holders = [...vmsOf(prism, group).map(({ vm }) => vm.id), ...group.clientIds];
      if (holders.length > 0) throw conflict(`The volume group ${group.id} is attached to ${holders.join(", ")}.`);
      discard(group);
    },
  });
}

/** The secret is dropped: nothing logs in, and it is never shown. */
function editable(body: z.output<typeof groupBody>, id: string): Pick<VolumeGroup, "name" | "targetName" | "settings"> {
  const { name, targetName, targetPrefix, disks: _, iscsiFeatures, ...rest } = body;
  const settings = { ...rest, iscsiFeatures: iscsiFeatures && { ...iscsiFeatures, targetSecret: undefined } };
  return { name, targetName: targetName ?? `${targetPrefix ?? name}-${id}`, settings };
}

function show(prism: Prism, group: VolumeGroup): object {
  const { name, targetName, clusterId, clientIds, settings } = group;
  const unlessExternal = vmsOf(prism, group).length > 0 ? "DIRECT" : "NONE";
  const attachmentType = clientIds.length > 0 ? "EXTERNAL" : unlessExternal;
  return { ...settings, name, targetName, clusterReference: clusterId, attachmentType };
}
