import type { z } from "zod";
import type { Call } from "../api/call.ts";
import { etagOf } from "../api/collection.ts";
import { invalid, notFound } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { ipv4Address, typed } from "../api/shapes.ts";
import { guardedTask, page } from "../api/v4.ts";
import type { Prism } from "../prism.ts";
import { changeDevices } from "./lifecycle.ts";
import { AHV, BODIES, type Devices, type Nic, type Vm } from "./shapes.ts";
import { showNic, sizedBySource, VMS_PATH } from "./v4.ts";

/** Reads the call, and returns what its task makes of the device. Nothing removes it. */
type Edit<Device> = (call: Call) => (device: Device) => Device | undefined;

interface DeviceKind<Device> {
  readonly field: keyof Devices;
  readonly segment: string;
  /** The last part of its `rel` in a task. */
  readonly name: string;
  readonly body: z.ZodType<Device>;
  readonly canUpdate?: boolean;
  readonly actions?: Readonly<Record<string, Edit<Device>>>;
  list(vm: Vm): readonly Device[];
  show?(vm: Vm, device: Device): object;
  whenNew?(device: Device): Device;
}

const assignment = typed(`${AHV}.AssignIpParams`, { ipAddress: ipv4Address.optional() });

function withAddress(nic: Nic, shouldAssignIp: boolean, ipAddress?: z.output<typeof ipv4Address>): Nic {
  const ipv4Config = { ...nic.networkInfo.ipv4Config, $objectType: `${AHV}.Ipv4Config`, shouldAssignIp, ipAddress };
  return { ...nic, networkInfo: { ...nic.networkInfo, ipv4Config } };
}

export function serveDevices(api: Router, prism: Prism): void {
  serveKind(api, prism, {
    field: "disks",
    segment: "disks",
    name: "disk",
    body: BODIES.disks,
    canUpdate: true,
    list: (vm) => vm.disks,
    whenNew: sizedBySource,
  });
  serveKind(api, prism, {
    field: "nics",
    segment: "nics",
    name: "nic",
    body: BODIES.nics,
    canUpdate: true,
    list: (vm) => vm.nics,
    show: showNic,
    actions: {
      "assign-ip"(call) {
        const { ipAddress } = call.body(assignment);
        return (nic) => withAddress(nic, true, ipAddress);
      },
      "release-ip"(call) {
        call.refuseBody();
        return (nic) => withAddress(nic, false);
      },
    },
  });
  serveKind(api, prism, {
    field: "cdRoms",
    segment: "cd-roms",
    name: "cdrom",
    body: BODIES.cdRoms,
    list: (vm) => vm.cdRoms,
    actions: {
      insert(call) {
        const { backingInfo } = call.body(BODIES.medium);
        return (cdRom) => {
          if (cdRom.backingInfo) throw invalid("The CD-ROM is not empty.");
          return { ...cdRom, backingInfo };
        };
      },
      eject(call) {
        call.refuseBody();
        return (cdRom) => ({ ...cdRom, backingInfo: undefined });
      },
    },
  });
  serveKind(api, prism, {
    field: "serialPorts",
    segment: "serial-ports",
    name: "serialport",
    body: BODIES.serialPorts,
    canUpdate: true,
    list: (vm) => vm.serialPorts,
  });
  serveKind(api, prism, { field: "gpus", segment: "gpus", name: "gpu", body: BODIES.gpus, list: (vm) => vm.gpus });
}

/** A device has no ETag of its own: it shows its VM's, and every write takes that. */
function serveKind<Device extends { extId?: string }>(api: Router, prism: Prism, kind: DeviceKind<Device>): void {
  const { vms } = prism;
  const { field, name, list, show = (_, device) => device, whenNew = (device) => device } = kind;
  const path = `${VMS_PATH}/:vm/${kind.segment}`;
  const affected = (id: string) => ({ kind: { name, rel: `${vms.kind.rel}:${name}` }, id, name });

  function find(vm: Vm, id: string): Device {
    const device = list(vm).find(({ extId }) => extId === id);
    if (!device) throw notFound(`The ${name} ${id} of the VM ${vm.name}`);
    return device;
  }

  function serveEdit(method: "PUT" | "POST" | "DELETE", suffix: string, edit: Edit<Device>): void {
    api.v4(method, `${path}/:id${suffix}`, (call) => {
      const vm = vms.find(call.param("vm"));
      const id = call.param("id");
      find(vm, id);
      const change = edit(call);
      return guardedTask(prism, call, vms, vm, (task) => {
        const devices = list(vm).flatMap((device) => (device.extId === id ? (change(device) ?? []) : device));
        changeDevices(prism, vm, { [field]: devices });
        task.affected.push(affected(id));
      });
    });
  }

  api.v4("GET", path, (call) => {
    const vm = vms.find(call.param("vm"));
    return page(
      call,
      list(vm).map((device) => show(vm, device)),
    );
  });
  api.v4("GET", `${path}/:id`, (call) => {
    const vm = vms.find(call.param("vm"));
    return { data: show(vm, find(vm, call.param("id"))), etag: etagOf(vm) };
  });
  api.v4("POST", path, (call) => {
    const vm = vms.find(call.param("vm"));
    const device = whenNew(call.body(kind.body));
    return guardedTask(prism, call, vms, vm, (task) => {
      const extId = prism.store.newId();
      changeDevices(prism, vm, { [field]: [...list(vm), { ...device, extId }] });
      task.affected.push(affected(extId));
    });
  });
  serveEdit("DELETE", "", () => () => undefined);
  if (kind.canUpdate) {
    serveEdit("PUT", "", (call) => {
      const device = call.body(kind.body);
      return ({ extId }) => ({ ...device, extId });
    });
  }
  for (const [action, edit] of Object.entries(kind.actions ?? {})) serveEdit("POST", `/$actions/${action}`, edit);
}
