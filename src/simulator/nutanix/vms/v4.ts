import { z } from "zod";
import type { Call } from "../api/call.ts";
import { invalid } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { showIpv4, typed, uuid } from "../api/shapes.ts";
import { guardedTask, serveV4 } from "../api/v4.ts";
import { enforceSoon, usableHosts } from "../policies/placement.ts";
import type { Prism } from "../prism.ts";
import { customizationCdRom } from "./disks.ts";
import { changeDevices, createVm, powerOff, powerOn, releaseVm, replaceVm, requirePower } from "./lifecycle.ts";
import { learnedAddress } from "./nics.ts";
import { AHV, BODIES, type Disk, type Nic, showRef, type Vm } from "./shapes.ts";

export const VMS_PATH: string = "vmm/ahv/config/vms";

const FILTERABLE = [
  "name",
  "powerState",
  "cluster/extId",
  "host/extId",
  "project/extId",
  "biosUuid",
  "createTime",
  "machineType",
  "memorySizeBytes",
  "numSockets",
  "numCoresPerSocket",
  "numThreadsPerCore",
  "protectionType",
];

const migration = typed(`${AHV}.VmMigrateToHostParams`, { host: typed(`${AHV}.HostReference`, { extId: uuid }) });
const guestPowerOptions = typed(`${AHV}.GuestPowerOptions`, {
  guestPowerStateTransitionConfig: z.unknown().optional(),
});

export function serveVms(api: Router, prism: Prism): void {
  const { vms } = prism;

  serveV4(api, prism, {
    path: VMS_PATH,
    rows: vms,
    filterable: FILTERABLE,
    show: showVm,
    create(call) {
      const body = call.body(BODIES.vm);
      return (task) => {
        const vm = createVm(prism, { ...body, disks: body.disks.map(sizedBySource) });
        if (body.powerState !== "ON") return vm;
        try {
          powerOn(prism, vm);
        } catch (error) {
          // The VM exists, so the failed task names it.
          task.affected.push(vms.affected(vm));
          throw error;
        }
        return vm;
      };
    },
    update(call, vm) {
      const body = call.body(BODIES.vm);
      return () => replaceVm(prism, vm, body);
    },
    remove: (vm) => releaseVm(prism, vm),
    removeNeedsEtag: true,
  });

  function action<Body>(name: string, read: (call: Call) => Body, run: (vm: Vm, body: Body) => void): void {
    api.v4("POST", `${VMS_PATH}/:id/$actions/${name}`, (call) => {
      const vm = vms.find(call.param("id"));
      const body = read(call);
      return guardedTask(prism, call, vms, vm, () => run(vm, body));
    });
  }

  function shutDown(vm: Vm): void {
    requirePower(vm, "on", "shut down");
    powerOff(prism, vm);
  }

  function restart(vm: Vm): void {
    requirePower(vm, "on", "restart");
    vms.change(vm);
  }

  function setCategories(vm: Vm, ids: readonly string[]): void {
    vms.change(vm, { categoryIds: prism.categoryIds(ids) });
    enforceSoon(prism);
  }

  const noBody = (call: Call) => call.refuseBody();
  const guestOptions = (call: Call) => call.body(guestPowerOptions);
  const categories = (call: Call) => call.body(BODIES.categories).categories.map(({ extId }) => extId);

  action("power-on", noBody, (vm) => powerOn(prism, vm));
  action("power-off", noBody, (vm) => powerOff(prism, vm));
  action("shutdown", noBody, shutDown);
  action("guest-shutdown", guestOptions, shutDown);
  for (const name of ["reboot", "reset", "power-cycle"]) action(name, noBody, restart);
  action("guest-reboot", guestOptions, restart);
  action("associate-categories", categories, (vm, ids) => setCategories(vm, [...vm.categoryIds, ...ids]));
  action("disassociate-categories", categories, (vm, ids) => {
    const leaving = prism.categoryIds(ids);
    setCategories(
      vm,
      vm.categoryIds.filter((id) => !leaving.includes(id)),
    );
  });
  action(
    "assign-owner",
    (call) => call.body(BODIES.owner),
    (vm, ownershipInfo) => vms.change(vm, { config: { ...vm.config, ownershipInfo } }),
  );
  action(
    "customize-guest",
    (call) => call.body(BODIES.customization),
    (vm) => {
      const others = vm.cdRoms.filter(({ isoType }) => isoType !== "GUEST_CUSTOMIZATION");
      const added = customizationCdRom({ disks: vm.disks, cdRoms: others }, vm.config.machineType);
      changeDevices(prism, vm, { cdRoms: [...others, added] });
    },
  );
  action(
    "migrate-to-host",
    (call) => call.body(migration),
    (vm, body) => {
      requirePower(vm, "on", "migrate");
      const host = prism.hosts.referenced(body.host.extId);
      if (!usableHosts(prism, vm).includes(host)) throw invalid(`The VM ${vm.name} may not run on ${host.name}.`);
      vms.change(vm, { hostId: host.id });
      enforceSoon(prism);
    },
  );
}

/** In v4 a new disk that has a source gets the source's size, whatever it asks for. */
export function sizedBySource(disk: Disk): Disk {
  const { backingInfo } = disk;
  if ("volumeGroupExtId" in backingInfo || !backingInfo.dataSource) return disk;
  return { ...disk, backingInfo: { ...backingInfo, diskSizeBytes: undefined } };
}

export function showNic(vm: Vm, nic: Nic): object {
  const learned = learnedAddress(vm, nic);
  const ipv4Info = learned && { $objectType: `${AHV}.Ipv4Info`, learnedIpAddresses: [showIpv4(learned)] };
  const networkInfo = { ...nic.networkInfo, ipv4Info };
  return {
    ...nic,
    networkInfo,
    nicBackingInfo: { ...nic.backingInfo, $objectType: `${AHV}.VirtualEthernetNic` },
    nicNetworkInfo: { ...networkInfo, $objectType: `${AHV}.VirtualEthernetNicNetworkInfo` },
  };
}

/** Empty lists are left out, and the guest customization is never shown. */
function showVm(vm: Vm): object {
  const { name, createTime, updateTime, disks, cdRoms, serialPorts, gpus } = vm;
  const nics = vm.nics.map((nic) => showNic(vm, nic));
  const categories = vm.categoryIds.map((id) => showRef("Category", id));
  const lists = Object.entries({ disks, cdRoms, nics, serialPorts, gpus, categories });
  return {
    $objectType: `${AHV}.Vm`,
    name,
    createTime,
    updateTime,
    ...vm.config,
    ...Object.fromEntries(lists.filter(([, list]) => list.length > 0)),
    cluster: showRef("Cluster", vm.clusterId),
    host: vm.hostId === null ? undefined : showRef("Host", vm.hostId),
    project: vm.projectId && showRef("Project", vm.projectId),
    powerState: vm.hostId === null ? "OFF" : "ON",
    protectionType: "UNPROTECTED",
    isLiveMigrateCapable: gpus.length === 0,
    isCrossClusterMigrationInProgress: false,
  };
}
