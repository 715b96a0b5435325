// The VMs, iSCSI clients and categories of a volume group.
import type { z } from "zod";
import { conflict, invalid } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import type { Task } from "../api/tasks.ts";
import { page, serveV4, taskOn } from "../api/v4.ts";
import type { Prism } from "../prism.ts";
import { AHV, type Disk, type Vm } from "../vms/shapes.ts";
import { categoryReferences, clientAttachment, clientBody, GROUPS, VOLUMES, vmAttachment } from "./schema.ts";
import type { IscsiClient, VolumeGroup } from "./tables.ts";
import { freeIndex } from "./volume-disks.ts";

type ClientBody = z.output<typeof clientBody>;

export function vmsOf({ vms }: Prism, group: VolumeGroup): { vm: Vm; disk: Disk }[] {
  const isGroup = ({ backingInfo }: Disk): boolean =>
    "volumeGroupExtId" in backingInfo && backingInfo.volumeGroupExtId === group.id;
  return vms.all().flatMap((vm) => (vm.disks ?? []).filter(isGroup).map((disk) => ({ vm, disk })));
}

/** Refuses settings that do not allow so many attachments. */
export function checkSharing(settings: VolumeGroup["settings"], vms: number, clients: number): void {
  if (settings.sharingStatus === "NOT_SHARED" && vms + clients > 1) {
    throw conflict("A volume group that is not shared can have only one attachment.");
  }
  if (settings.shouldLoadBalanceVmAttachments && clients > 0) {
    throw conflict("A volume group that balances VM attachments cannot have iSCSI clients.");
  }
}

export function serveAttachments(api: Router, prism: Prism): void {
  const { volumeGroups, iscsiClients } = prism.storage;

  function listing(name: string, type: string, items: (group: VolumeGroup) => object[]): void {
    api.v4("GET", `${GROUPS}/:id/${name}`, (call) => {
      const found = items(volumeGroups.find(call.param("id")));
      return page(
        call,
        found.map((item) => ({ $objectType: `${VOLUMES}.${type}`, ...item })),
      );
    });
  }

  /** `work` returns what changes in the group. */
  function action<Schema extends z.ZodType>(
    name: string,
    schema: Schema,
    work: (group: VolumeGroup, body: z.output<Schema>, task: Task) => Partial<VolumeGroup>,
  ): void {
    api.v4("POST", `${GROUPS}/:id/$actions/${name}`, (call) => {
      const group = volumeGroups.find(call.param("id"));
      const body = call.body(schema);
      return taskOn(prism, volumeGroups, group, (task) => volumeGroups.change(group, work(group, body, task)));
    });
  }

  listing("vm-attachments", "VmAttachment", (group) =>
    vmsOf(prism, group).map(({ vm, disk }) => ({ extId: vm.id, index: disk.diskAddress.index })),
  );
  action("attach-vm", vmAttachment, (group, { extId, index }) => {
    attachVm(prism, group, prism.vms.referenced(extId), index);
    return {};
  });
  action("detach-vm", vmAttachment, (group, { extId }) => {
    const held = vmsOf(prism, group).find(({ vm }) => vm.id === extId);
    if (!held) throw invalid(`The VM ${extId} is not attached to the volume group ${group.id}.`);
    prism.vms.change(held.vm, { disks: held.vm.disks?.filter((disk) => disk !== held.disk) });
    return {};
  });

  listing("external-iscsi-attachments", "IscsiClientAttachment", ({ clientIds, clusterId }) =>
    clientIds.map((extId) => ({ extId, clusterReference: clusterId })),
  );
  action("attach-iscsi-client", clientBody, (group, body, task) => {
    checkSharing(group.settings, vmsOf(prism, group).length, group.clientIds.length + 1);
    const client = clientFor(prism, group, body);
    if (group.clientIds.includes(client.id)) throw conflict(`The iSCSI client ${client.id} is already attached.`);
    task.affected.push(iscsiClients.affected(client));
    return { clientIds: [...group.clientIds, client.id] };
  });
  action("detach-iscsi-client", clientAttachment, (group, { extId }) => {
    if (!group.clientIds.includes(extId)) throw invalid(`The iSCSI client ${extId} is not attached.`);
    // A client exists for as long as a group has it.
    const holders = volumeGroups.all().filter(({ clientIds }) => clientIds.includes(extId));
    if (holders.length === 1) iscsiClients.delete(iscsiClients.find(extId));
    return { clientIds: group.clientIds.filter((id) => id !== extId) };
  });
  serveV4(api, prism, {
    path: "volumes/config/iscsi-clients",
    rows: iscsiClients,
    filterable: ["clusterReference"],
    show: showClient,
    update(call, client) {
      const authentication = authenticationOf(call.body(clientBody));
      return () => iscsiClients.change(client, { authentication });
    },
  });

  listing("category-associations", "CategoryDetails", ({ categoryIds }) =>
    categoryIds.map((extId) => ({ extId, entityType: "CATEGORY" })),
  );
  action("associate-category", categoryReferences, (group, { categories }) => ({
    categoryIds: prism.categoryIds([...group.categoryIds, ...categories.map(({ extId }) => extId)]),
  }));
  action("disassociate-category", categoryReferences, (group, { categories }) => ({
    categoryIds: group.categoryIds.filter((id) => !categories.some(({ extId }) => extId === id)),
  }));
}

function attachVm(prism: Prism, group: VolumeGroup, vm: Vm, wantedIndex?: number): void {
  const attached = vmsOf(prism, group);
  if (attached.some((each) => each.vm.id === vm.id)) throw conflict(`The VM ${vm.id} is already attached.`);
  if (vm.clusterId !== group.clusterId) throw invalid(`The VM ${vm.id} is not on the volume group's cluster.`);
  checkSharing(group.settings, attached.length + 1, group.clientIds.length);
  const { disks = [] } = vm;
  const taken = disks.flatMap(({ diskAddress: { busType, index } }) => (busType === "SCSI" ? [index] : []));
  const disk: Disk = {
    $objectType: `${AHV}.Disk`,
    extId: prism.store.newId(),
    diskAddress: { $objectType: `${AHV}.DiskAddress`, busType: "SCSI", index: freeIndex(taken, wantedIndex) },
    backingInfo: { $objectType: `${AHV}.ADSFVolumeGroupReference`, volumeGroupExtId: group.id },
  };
  prism.vms.change(vm, { disks: [...disks, disk] });
}

/** The cluster's client of that id, name or address, which is made if there is none. */
function clientFor({ storage: { iscsiClients } }: Prism, { clusterId }: VolumeGroup, body: ClientBody): IscsiClient {
  const { extId, iscsiInitiatorName, iscsiInitiatorNetworkId: networkId } = body;
  if (extId) return iscsiClients.referenced(extId);
  const name = iscsiInitiatorName ?? (networkId?.ipv4 ?? networkId?.ipv6 ?? networkId?.fqdn)?.value;
  if (!name || (iscsiInitiatorName && networkId)) throw invalid("An iSCSI client has either a name or an address.");
  const known = iscsiClients.where("name", name).find((client) => client.clusterId === clusterId);
  return known ?? iscsiClients.insert({ name, clusterId, networkId, authentication: authenticationOf(body) });
}

function authenticationOf({ enabledAuthentications = "NONE", clientSecret }: ClientBody): string {
  if (enabledAuthentications === "CHAP" && !clientSecret) throw invalid("CHAP needs a clientSecret.");
  return enabledAuthentications;
}

function showClient({ name, networkId, clusterId, authentication }: IscsiClient): object {
  return {
    $objectType: `${VOLUMES}.IscsiClient`,
    iscsiInitiatorName: networkId ? undefined : name,
    iscsiInitiatorNetworkId: networkId,
    enabledAuthentications: authentication,
    clusterReference: clusterId,
  };
}
