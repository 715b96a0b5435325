import { z } from "zod";
import type { Row } from "../api/collection.ts";
import { entityFields, ipv4Address, MIB, readOnly, typed, uuid, variant } from "../api/shapes.ts";

/** A VM is stored in v4's shapes, which say more than v3's. */
export const AHV: "vmm.v4.ahv.config" = "vmm.v4.ahv.config";

const flag = z.boolean().optional();
const off = z.boolean().default(false);
const on = z.boolean().default(true);
const index = z.int().min(0);
const macAddress = z
  .string()
  .regex(/^([0-9a-f]{2}:){5}[0-9a-f]{2}$/i)
  .toLowerCase();
const base64 = z.base64();

function reference(type: string) {
  return typed(`${AHV}.${type}Reference`, { extId: uuid });
}

export function showRef(type: string, extId: string): { $objectType: string; extId: string } {
  return { $objectType: `${AHV}.${type}Reference`, extId };
}

const diskAddress = typed(`${AHV}.DiskAddress`, {
  busType: z.enum(["SCSI", "IDE", "PCI", "SATA", "SPAPR"]).default("SCSI"),
  index: index.optional(),
});

const vmDiskFields = {
  diskExtId: uuid.optional(),
  diskSizeBytes: z.int().min(1).optional(),
  storageContainer: reference("VmDiskContainer").optional(),
  storageConfig: typed(`${AHV}.VmDiskStorageConfig`, { isFlashModeEnabled: flag }).optional(),
  dataSource: typed(`${AHV}.DataSource`, {
    reference: z.discriminatedUnion("$objectType", [
      variant(`${AHV}.ImageReference`, { imageExtId: uuid, storageCluster: reference("Cluster").optional() }),
      variant(`${AHV}.VmDiskReference`, {
        diskExtId: uuid.optional(),
        diskAddress: diskAddress.optional(),
        vmReference: reference("Vm").optional(),
      }),
    ]),
  }).optional(),
  isMigrationInProgress: flag,
};

const vmDisk = typed(`${AHV}.VmDisk`, vmDiskFields);

const disk = typed(`${AHV}.Disk`, {
  ...entityFields,
  diskAddress: diskAddress.prefault({}),
  backingInfo: z.discriminatedUnion("$objectType", [
    variant(`${AHV}.VmDisk`, vmDiskFields),
    variant(`${AHV}.ADSFVolumeGroupReference`, { volumeGroupExtId: uuid }),
  ]),
  customAttributes: z.array(z.string()).optional(),
});

const cdRom = typed(`${AHV}.CdRom`, {
  ...entityFields,
  diskAddress: typed(`${AHV}.CdRomAddress`, {
    busType: z.enum(["IDE", "SATA"]).default("IDE"),
    index: index.optional(),
  }).prefault({}),
  backingInfo: vmDisk.optional(),
  isoType: z.enum(["OTHER", "GUEST_TOOLS", "GUEST_CUSTOMIZATION"]).optional(),
});

const nicBackingFields = {
  model: z.enum(["VIRTIO", "E1000"]).optional(),
  macAddress: macAddress.optional(),
  isConnected: on,
  numQueues: z.int().min(1).default(1),
};

const nicNetworkFields = {
  nicType: z.enum(["NORMAL_NIC", "DIRECT_NIC", "NETWORK_FUNCTION_NIC", "SPAN_DESTINATION_NIC"]).default("NORMAL_NIC"),
  networkFunctionChain: reference("NetworkFunctionChain").optional(),
  networkFunctionNicType: z.enum(["INGRESS", "EGRESS", "TAP"]).optional(),
  subnet: reference("Subnet").optional(),
  vlanMode: z.enum(["ACCESS", "TRUNK"]).default("ACCESS"),
  trunkedVlans: z.array(index.max(4095)).optional(),
  shouldAllowUnknownMacs: flag,
  ipv4Config: typed(`${AHV}.Ipv4Config`, {
    shouldAssignIp: flag,
    ipAddress: ipv4Address.optional(),
    secondaryIpAddressList: z.array(ipv4Address).optional(),
  }).optional(),
  ipv4Info: readOnly,
};

/** Stored under v4.0's names. Later versions show both pairs, and the newer pair wins in a request. */
const nic = typed(`${AHV}.Nic`, {
  ...entityFields,
  backingInfo: typed(`${AHV}.EmulatedNic`, nicBackingFields).prefault({}),
  networkInfo: typed(`${AHV}.NicNetworkInfo`, nicNetworkFields).prefault({}),
  nicBackingInfo: variant(`${AHV}.VirtualEthernetNic`, nicBackingFields).optional(),
  nicNetworkInfo: variant(`${AHV}.VirtualEthernetNicNetworkInfo`, nicNetworkFields).optional(),
});

const serialPort = typed(`${AHV}.SerialPort`, { ...entityFields, index: index.max(3), isConnected: on });

const gpu = typed(`${AHV}.Gpu`, {
  ...entityFields,
  mode: z.enum(["PASSTHROUGH_GRAPHICS", "PASSTHROUGH_COMPUTE", "VIRTUAL"]).optional(),
  vendor: z.enum(["NVIDIA", "INTEL", "AMD"]).optional(),
  deviceId: z.int().optional(),
  name: z.string().optional(),
  pciAddress: typed(`${AHV}.SBDF`, {
    segment: index.optional(),
    bus: index.optional(),
    device: index.optional(),
    func: index.optional(),
  }).optional(),
  fraction: readOnly,
  frameBufferSizeBytes: readOnly,
  guestDriverVersion: readOnly,
  numVirtualDisplayHeads: readOnly,
});

const bootFields = {
  bootOrder: z.array(z.enum(["CDROM", "DISK", "NETWORK"])).optional(),
  bootDevice: z
    .discriminatedUnion("$objectType", [
      variant(`${AHV}.BootDeviceDisk`, { diskAddress }),
      variant(`${AHV}.BootDeviceNic`, { macAddress }),
    ])
    .optional(),
};

const keyValues = variant(`${AHV}.CustomKeyValues`, {
  keyValuePairs: z.array(typed("common.v1.config.KVPair", { name: z.string(), value: z.unknown().optional() })),
});

const guestCustomization = typed(`${AHV}.GuestCustomizationParams`, {
  config: z.discriminatedUnion("$objectType", [
    variant(`${AHV}.CloudInit`, {
      datasourceType: z.literal("CONFIG_DRIVE_V2").optional(),
      metadata: base64.optional(),
      cloudInitScript: z
        .discriminatedUnion("$objectType", [variant(`${AHV}.Userdata`, { value: base64 }), keyValues])
        .optional(),
    }),
    variant(`${AHV}.Sysprep`, {
      installType: z.enum(["FRESH", "PREPARED"]).optional(),
      sysprepScript: z
        .discriminatedUnion("$objectType", [variant(`${AHV}.Unattendxml`, { value: base64 }), keyValues])
        .optional(),
    }),
  ]),
});

const categoryReferences = z.array(reference("Category"));
const ownershipInfo = typed(`${AHV}.OwnershipInfo`, { owner: reference("Owner") });

/** What is stored as it was sent. */
const config = z.object({
  description: z.string().max(1000).optional(),
  numSockets: z.int().min(1).default(1),
  numCoresPerSocket: z.int().min(1).default(1),
  numThreadsPerCore: z.int().min(1).default(1),
  numNumaNodes: index.default(0),
  memorySizeBytes: z
    .int()
    .min(MIB)
    .default(1024 * MIB),
  machineType: z.enum(["PC", "PSERIES", "Q35"]).default("PC"),
  hardwareClockTimezone: z.string().default("UTC"),
  enabledCpuFeatures: z.array(z.literal("HARDWARE_VIRTUALIZATION")).optional(),
  isAgentVm: off,
  isBrandingEnabled: on,
  isCpuHotplugEnabled: on,
  isCpuPassthroughEnabled: off,
  isGpuConsoleEnabled: off,
  isMemoryOvercommitEnabled: off,
  isScsiControllerEnabled: on,
  isVcpuHardPinningEnabled: off,
  isVgaConsoleEnabled: on,
  biosUuid: uuid.optional(),
  generationUuid: uuid.optional(),
  customAttributes: z.array(z.string()).optional(),
  ownershipInfo: ownershipInfo.optional(),
  availabilityZone: reference("AvailabilityZone").optional(),
  apcConfig: typed(`${AHV}.ApcConfig`, {
    isApcEnabled: off,
    cpuModel: typed(`${AHV}.CpuModelReference`, { extId: uuid.optional(), name: z.string().optional() }).optional(),
  }).prefault({}),
  vtpmConfig: typed(`${AHV}.VtpmConfig`, { isVtpmEnabled: off, version: readOnly, vtpmDevice: readOnly }).prefault({}),
  storageConfig: typed(`${AHV}.ADSFVmStorageConfig`, {
    isFlashModeEnabled: flag,
    qosConfig: typed(`${AHV}.QosConfig`, { throttledIops: z.int().optional() }).optional(),
  }).optional(),
  bootConfig: z
    .discriminatedUnion("$objectType", [
      variant(`${AHV}.LegacyBoot`, bootFields),
      variant(`${AHV}.UefiBoot`, {
        ...bootFields,
        isSecureBootEnabled: off,
        nvramDevice: typed(`${AHV}.NvramDevice`, { backingStorageInfo: vmDisk.optional() }).optional(),
      }),
    ])
    .prefault({ $objectType: `${AHV}.LegacyBoot` }),
});

const vmBody = typed(`${AHV}.Vm`, {
  ...entityFields,
  ...config.shape,
  name: z.string().min(1).max(80),
  cluster: reference("Cluster"),
  project: reference("Project").optional(),
  categories: categoryReferences.default([]),
  disks: z.array(disk).default([]),
  cdRoms: z.array(cdRom).default([]),
  nics: z.array(nic).default([]),
  serialPorts: z.array(serialPort).default([]),
  gpus: z.array(gpu).default([]),
  guestCustomization: guestCustomization.optional(),
  powerState: z.enum(["ON", "OFF"]).optional(),
  guestTools: z.unknown().optional(),
  pcieDevices: z.array(z.unknown()).optional(),
  source: z.unknown().optional(),
  host: readOnly,
  createTime: readOnly,
  updateTime: readOnly,
  protectionType: readOnly,
  protectionPolicyState: readOnly,
  isLiveMigrateCapable: readOnly,
  isCrossClusterMigrationInProgress: readOnly,
  vmGuestCustomizationStatus: readOnly,
});

export type VmBody = z.output<typeof vmBody>;
export type Config = z.output<typeof config>;
export type VmDisk = z.output<typeof vmDisk>;
export type Disk = z.output<typeof disk>;
export type CdRom = z.output<typeof cdRom>;
export type Nic = z.output<typeof nic>;
export type Devices = Pick<VmBody, "disks" | "cdRoms" | "nics" | "serialPorts" | "gpus">;

/** The bodies of requests. */
export const BODIES: { readonly [Kind in keyof Devices]: z.ZodType<Devices[Kind][number]> } & {
  readonly vm: z.ZodType<VmBody>;
  readonly medium: z.ZodType<{ backingInfo: VmDisk }>;
  readonly owner: z.ZodType<Config["ownershipInfo"]>;
  readonly categories: z.ZodType<Pick<VmBody, "categories">>;
  readonly customization: z.ZodType<VmBody["guestCustomization"]>;
} = {
  vm: vmBody,
  disks: disk,
  cdRoms: cdRom,
  nics: nic,
  serialPorts: serialPort,
  gpus: gpu,
  medium: typed(`${AHV}.CdRomInsertParams`, { backingInfo: vmDisk }),
  owner: ownershipInfo,
  categories: z.strictObject({ $objectType: z.string().optional(), categories: categoryReferences.min(1) }),
  customization: guestCustomization,
};

export function configOf(body: VmBody): Config {
  return config.parse(body);
}

/** Every stored device has its `extId`, and every disk its index. */
export interface Vm extends Row, Devices {
  readonly clusterId: string;
  config: Config;
  /** Null while it is off. */
  hostId: string | null;
  /** Whether the guest is up, and so reports its addresses. */
  isBooted: boolean;
  /** What only v3 has a place for, under v3's names. */
  v3Only: Readonly<Record<string, unknown>>;
}
