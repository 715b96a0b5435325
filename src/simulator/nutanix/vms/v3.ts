import { isDeepStrictEqual } from "node:util";
import { invalid } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { MIB, showReference } from "../api/shapes.ts";
import { serveV3 } from "../api/v3.ts";
import type { Prism } from "../prism.ts";
import { dataOf } from "./disks.ts";
import { createVm, powerOff, powerOn, releaseVm, replaceVm } from "./lifecycle.ts";
import { learnedAddress } from "./nics.ts";
import type { CdRom, Config, Disk, Nic, Vm } from "./shapes.ts";
import { readSpec } from "./v3-spec.ts";

const HARD_POWER = {
  mechanism: "HARD",
  guest_transition_config: { enable_script_exec: false, should_fail_on_script_failure: false },
};

/** In v3 the power state is part of the spec. */
export function serveV3Vms(api: Router, prism: Prism): void {
  const { vms } = prism;
  serveV3(api, prism, {
    path: "vms",
    rows: vms,
    attributes: { vm_name: (vm) => vm.name, power_state: (vm) => (vm.hostId === null ? "off" : "on") },
    show: (vm) => show(prism, vm),
    create(intent) {
      const { body, v3Only } = readSpec(intent);
      return () => {
        const vm = vms.update(createVm(prism, body, intent.row.id), { v3Only });
        if (body.powerState === "ON") powerOn(prism, vm);
        return vm;
      };
    },
    update(intent, vm) {
      const { body, v3Only } = readSpec(intent, vm);
      const { guest_customization } = vm.v3Only;
      if (v3Only.guest_customization && !isDeepStrictEqual(v3Only.guest_customization, guest_customization)) {
        throw invalid("guest_customization can only be set when a VM is created.");
      }
      return () => {
        replaceVm(prism, vm, body, body.powerState === "OFF");
        vms.update(vm, { v3Only: { ...v3Only, guest_customization } });
        if (body.powerState === "ON") powerOn(prism, vm);
        if (body.powerState === "OFF") powerOff(prism, vm);
      };
    },
    remove: (vm) => releaseVm(prism, vm),
  });
}

function reference(kind: string, given: { extId?: string } | undefined): object | undefined {
  return given?.extId ? { kind, uuid: given.extId } : undefined;
}

function show(prism: Prism, vm: Vm): { spec: object; status: object } {
  const { config } = vm;
  const common = {
    name: vm.name,
    description: config.description,
    cluster_reference: showReference("cluster", prism.clusters.find(vm.clusterId)),
    availability_zone_reference: reference("availability_zone", config.availabilityZone),
  };
  const gpus = vm.gpus.map(({ vendor, mode, deviceId }) => ({ vendor, mode, device_id: deviceId }));
  const resources = {
    ...showConfig(config),
    power_state: vm.hostId === null ? "OFF" : "ON",
    power_state_mechanism: HARD_POWER,
    disk_list: [
      ...vm.disks.map((disk) => showDrive(prism, "DISK", disk)),
      ...vm.cdRoms.map((cdRom) => showDrive(prism, "CDROM", cdRom)),
    ],
    nic_list: vm.nics.map((nic) => showNic(prism, nic)),
    serial_port_list: vm.serialPorts.map(({ index, isConnected }) => ({ index, is_connected: isConnected })),
    gpu_list: gpus,
    ...vm.v3Only,
  };
  const host = prism.hosts.get(vm.hostId);
  const observed = {
    ...resources,
    nic_list: vm.nics.map((nic) => showNic(prism, nic, learnedAddress(vm, nic))),
    gpu_list: gpus.map((gpu, position) => ({ ...gpu, uuid: vm.gpus[position]?.extId })),
    host_reference: host && showReference("host", { id: host.id, name: host.address }),
    bios_uuid: config.biosUuid,
    generation_uuid: config.generationUuid,
    hypervisor_type: "AHV",
    protection_type: "UNPROTECTED",
  };
  return { spec: { ...common, resources }, status: { ...common, resources: observed } };
}

function showConfig(config: Config): object {
  return {
    num_sockets: config.numSockets,
    num_vcpus_per_socket: config.numCoresPerSocket,
    num_threads_per_core: config.numThreadsPerCore,
    vnuma_config: { num_vnuma_nodes: config.numNumaNodes },
    memory_size_mib: Math.ceil(config.memorySizeBytes / MIB),
    machine_type: config.machineType,
    hardware_clock_timezone: config.hardwareClockTimezone,
    is_agent_vm: config.isAgentVm,
    disable_branding: !config.isBrandingEnabled,
    enable_cpu_passthrough: config.isCpuPassthroughEnabled,
    gpu_console_enabled: config.isGpuConsoleEnabled,
    vga_console_enabled: config.isVgaConsoleEnabled,
    memory_overcommit_enabled: config.isMemoryOvercommitEnabled,
    is_vcpu_hard_pinned: config.isVcpuHardPinningEnabled,
    hardware_virtualization_enabled: Boolean(config.enabledCpuFeatures?.length),
    vtpm_config: { vtpm_enabled: config.vtpmConfig.isVtpmEnabled },
    apc_config: {
      enabled: config.apcConfig.isApcEnabled,
      cpu_model_reference: reference("cpu_model", config.apcConfig.cpuModel),
    },
    boot_config: showBoot(config.bootConfig),
  };
}

function showAddress({ busType, index = 0 }: (Disk | CdRom)["diskAddress"]): object {
  return { adapter_type: busType, device_index: index };
}

function showBoot(boot: Config["bootConfig"]): object {
  const device = boot.bootDevice;
  const firmware = "isSecureBootEnabled" in boot && (boot.isSecureBootEnabled ? "SECURE_BOOT" : "UEFI");
  return {
    boot_type: firmware || "LEGACY",
    boot_device_order_list: boot.bootOrder,
    boot_device:
      device &&
      ("macAddress" in device ? { mac_address: device.macAddress } : { disk_address: showAddress(device.diskAddress) }),
  };
}

function showDrive({ storage }: Prism, type: string, drive: Disk | CdRom): object {
  const { extId, backingInfo, diskAddress } = drive;
  const shown = { uuid: extId, device_properties: { device_type: type, disk_address: showAddress(diskAddress) } };
  if (backingInfo && "volumeGroupExtId" in backingInfo) {
    return { ...shown, volume_group_reference: { kind: "volume_group", uuid: backingInfo.volumeGroupExtId } };
  }
  const data = dataOf(drive);
  if (!data) return shown;
  const source = data.dataSource?.reference;
  const container = storage.containers.get(data.storageContainer?.extId);
  const isFlash = data.storageConfig?.isFlashModeEnabled;
  return {
    ...shown,
    disk_size_bytes: data.diskSizeBytes,
    disk_size_mib: Math.ceil((data.diskSizeBytes ?? 0) / MIB),
    data_source_reference:
      source &&
      ("imageExtId" in source
        ? { kind: "image", uuid: source.imageExtId }
        : reference("vm_disk", { extId: source.diskExtId })),
    storage_config: {
      storage_container_reference: container && showReference("storage_container", container),
      ...(isFlash !== undefined && { flash_mode: isFlash ? "ENABLED" : "DISABLED" }),
    },
  };
}

function showNic({ networking }: Prism, { extId, backingInfo, networkInfo }: Nic, learned?: string): object {
  const subnet = networking.subnets.get(networkInfo.subnet?.extId);
  const assigned = networkInfo.ipv4Config?.ipAddress?.value;
  const ip = assigned ?? learned;
  return {
    uuid: extId,
    nic_type: networkInfo.nicType,
    model: backingInfo.model,
    mac_address: backingInfo.macAddress,
    is_connected: backingInfo.isConnected,
    num_queues: backingInfo.numQueues,
    subnet_reference: subnet && showReference("subnet", subnet),
    vlan_mode: networkInfo.vlanMode === "TRUNK" ? "TRUNKED" : "ACCESS",
    trunked_vlan_list: networkInfo.trunkedVlans ?? [],
    ip_endpoint_list: ip ? [{ type: assigned ? "ASSIGNED" : "LEARNED", ip }] : [],
    secondary_ip_address_list: networkInfo.ipv4Config?.secondaryIpAddressList?.map(({ value }) => value),
    network_function_nic_type: networkInfo.networkFunctionNicType,
    network_function_chain_reference: reference("network_function_chain", networkInfo.networkFunctionChain),
  };
}
