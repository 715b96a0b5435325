import { invalid } from "../api/errors.ts";
import { showIpv4 } from "../api/shapes.ts";
import { chooseAddress, releaseAddresses } from "../networking/addresses.ts";
import type { Prism } from "../prism.ts";
import { AHV, type Nic, type Vm } from "./shapes.ts";

type NetworkInfo = Nic["networkInfo"];

/** The NICs as they would be stored. Their addresses are chosen, but not yet held. */
export function planNics(prism: Prism, vm: Pick<Vm, "clusterId" | "nics">, wanted: readonly Nic[]): Nic[] {
  const promised = new Map<string, string[]>();

  function planAddresses(id: string, info: NetworkInfo, old: NetworkInfo | undefined): NetworkInfo["ipv4Config"] {
    if (!info.subnet && info.nicType !== "NORMAL_NIC") return undefined;
    const subnet = prism.networking.subnets.referenced(info.subnet?.extId);
    if (subnet.clusterId && subnet.clusterId !== vm.clusterId) {
      throw invalid(`The subnet ${subnet.name} is not in the VM's cluster.`);
    }
    const chosen = promised.get(subnet.id) ?? [];
    promised.set(subnet.id, chosen);
    function choose(address?: string) {
      const value = chooseAddress(subnet, id, address, chosen);
      chosen.push(value);
      return showIpv4(value);
    }
    const { shouldAssignIp, ipAddress, secondaryIpAddressList } = info.ipv4Config ?? {};
    if (!ipAddress && (shouldAssignIp === false || !subnet.ipam)) return info.ipv4Config;
    const held = old?.subnet?.extId === subnet.id ? old.ipv4Config?.ipAddress : undefined;
    const secondaries = secondaryIpAddressList?.map(({ value }) => choose(value));
    return {
      $objectType: `${AHV}.Ipv4Config`,
      shouldAssignIp,
      ipAddress: choose((ipAddress ?? held)?.value),
      secondaryIpAddressList: secondaries,
    };
  }

  function planNic(nic: Nic): Nic {
    const old = vm.nics.find(({ extId }) => extId === nic.extId);
    const extId = nic.extId ?? prism.store.newId();
    const backing = nic.nicBackingInfo ?? nic.backingInfo;
    const network = nic.nicNetworkInfo ?? nic.networkInfo;
    const macAddress =
      backing.macAddress ?? old?.backingInfo.macAddress ?? extId.replace(/^(..)(..)(..).*/, "50:6b:8d:$1:$2:$3");
    if (old && macAddress !== old.backingInfo.macAddress) throw invalid("A NIC's MAC address cannot be changed.");
    const ipv4Config = planAddresses(extId, network, old?.networkInfo);
    return {
      $objectType: nic.$objectType,
      extId,
      backingInfo: { ...backing, $objectType: `${AHV}.EmulatedNic`, macAddress },
      networkInfo: { ...network, $objectType: `${AHV}.NicNetworkInfo`, ipv4Config },
    };
  }

  // Those that name an address go first, so that the pool does not give it to another.
  const isNamed = (nic: Nic) => (nic.nicNetworkInfo ?? nic.networkInfo).ipv4Config?.ipAddress !== undefined;
  const named = new Map(wanted.filter(isNamed).map((nic) => [nic, planNic(nic)]));
  return wanted.map((nic) => named.get(nic) ?? planNic(nic));
}

export function assignedAddresses({ networkInfo: { ipv4Config } }: Nic): string[] {
  return [ipv4Config?.ipAddress ?? [], ipv4Config?.secondaryIpAddressList ?? []].flat().map(({ value }) => value);
}

/** Moves the subnets' leases from a VM's old NICs to its new ones. */
export function exchangeLeases(prism: Prism, before: readonly Nic[], after: readonly Nic[]): void {
  const subnetOf = (nic: Nic) => prism.networking.subnets.get(nic.networkInfo.subnet?.extId);
  for (const nic of before) {
    const subnet = subnetOf(nic);
    if (subnet) releaseAddresses(subnet, nic.extId ?? "");
  }
  for (const nic of after) {
    for (const address of assignedAddresses(nic)) subnetOf(nic)?.leases.set(address, nic.extId ?? "");
  }
  for (const { extId = "" } of before.filter((nic) => after.every((kept) => kept.extId !== nic.extId))) {
    for (const listener of prism.onNicRemoved) listener(extId);
  }
}

/** What a running guest reports: its assigned address or else, as from some other DHCP server, one in 100.64/10. */
export function learnedAddress(vm: Vm, nic: Nic): string | undefined {
  const { isConnected, macAddress = "" } = nic.backingInfo;
  if (!vm.isBooted || !isConnected || !nic.networkInfo.subnet) return undefined;
  const [a = 0, b = 0, c = 0] = Buffer.from(macAddress.replaceAll(":", ""), "hex").subarray(3);
  return nic.networkInfo.ipv4Config?.ipAddress?.value ?? `100.${64 + (a % 64)}.${b}.${c}`;
}
