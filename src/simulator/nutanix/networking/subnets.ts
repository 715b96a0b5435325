import {
  type Cidr,
  cidrsOverlap,
  contains,
  formatAddress,
  overlap,
  parseAddress,
  parseCidr,
  type Range,
} from "../../core/ip.ts";
import { conflict, invalid } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { showIpv4 } from "../api/shapes.ts";
import type { Prism } from "../prism.ts";
import { type Placing, refuseChange, serveBoth, showEntity } from "./generations.ts";
import { BODIES, CONFIG, type SubnetBody, textsOf } from "./shapes.ts";
import { showV3Subnet, translateSubnet } from "./subnets-v3.ts";
import type { Ipam, Subnet } from "./tables.ts";
import { showVpc } from "./vpcs.ts";

export function serveSubnets(api: Router, prism: Prism): void {
  const { subnets } = prism.networking;
  serveBoth(api, prism, {
    rows: subnets,
    body: BODIES.subnet,
    create: (body, placing) => createSubnet(prism, body, placing),
    update(row, body, placing) {
      refuseChange("subnet", row.body, body, ["subnetType", "clusterReference", "vpcReference", "isExternal"]);
      const changes = settle(prism, body, row);
      if (row.leases.size > 0 && prefixOf(changes.ipam) !== prefixOf(row.ipam)) {
        throw conflict(`The network of the subnet ${row.name} cannot change while its addresses are in use.`);
      }
      subnets.change(row, { ...placing, ...changes });
    },
    remove(row) {
      const [holder] = holdersOf(prism, row);
      if (holder) throw conflict(`The subnet ${row.name} is in use by ${holder}.`);
    },
    v4: {
      path: "networking/config/subnets",
      filterable: ["name", "subnetType", "clusterReference", "vpcReference", "isExternal"],
      expandable: ["vpc"],
      show: (row, expand) => showSubnet(prism, row, expand),
    },
    v3: {
      path: "subnets",
      attributes: {
        vlan_id: (row) => row.vlanId,
        subnet_type: (row) => row.type,
        is_external: (row) => row.isExternal,
      },
      translate: translateSubnet,
      show: (row) => showV3Subnet(prism, row),
    },
  });
}

export function createSubnet(prism: Prism, body: SubnetBody, placing: Placing = {}): Subnet {
  const { subnetType: type, clusterReference: clusterId, isExternal } = body;
  const fixed = { type, clusterId, isExternal, leases: new Map() };
  return prism.networking.subnets.insert({ ...placing, ...fixed, ...settle(prism, body) });
}

/** Checks a body, and fills in what Prism chooses. */
function settle(prism: Prism, body: SubnetBody, row?: Subnet): Pick<Subnet, "name" | "vlanId" | "ipam" | "body"> {
  const { subnets, vpcs } = prism.networking;
  const ipam = ipamOf(body);
  if (body.isExternal && !ipam?.pools.length) throw invalid("An external subnet needs a network and a pool.");
  if (body.isExternal) body.isNatEnabled ??= true;

  if (body.subnetType === "VLAN") {
    prism.clusters.referenced(body.clusterReference);
    if (body.vpcReference) throw invalid("A VLAN subnet cannot be in a VPC.");
    if (body.networkId === undefined) throw invalid("A VLAN subnet needs a VLAN id.");
    body.bridgeName ??= "br0";
  } else {
    const vpc = vpcs.referenced(body.vpcReference);
    if (body.clusterReference) throw invalid("An overlay subnet belongs to no cluster.");
    if (!ipam) throw invalid("An overlay subnet needs a network.");
    const siblings = subnets.all().filter((other) => other !== row && other.body.vpcReference === vpc.id);
    const clash = siblings.find((other) => other.ipam && cidrsOverlap(blockOf(other.ipam), blockOf(ipam)));
    if (clash) throw conflict(`The network overlaps that of the subnet ${clash.name} in the VPC ${vpc.name}.`);
  }
  return { name: body.name, vlanId: body.networkId, ipam, body };
}

function ipamOf(body: SubnetBody): Ipam | null {
  const config = body.ipConfig?.find(({ ipv4 }) => ipv4)?.ipv4;
  if (!config) return null;
  const network = { network: config.ipSubnet.ip.value, prefixLength: config.ipSubnet.prefixLength };
  const block = blockOf(network);
  // As in the recordings, DHCP answers from the last usable address.
  if (body.subnetType === "VLAN" && !body.isExternal) {
    config.dhcpServerAddress ??= showIpv4(formatAddress(4, block.last - 1n));
  }
  const [gateway, dhcpServer] = [config.defaultGatewayIp?.value, config.dhcpServerAddress?.value];
  const pools = (config.poolList ?? []).map(({ startIp, endIp }) => ({ first: startIp.value, last: endIp.value }));

  const addresses = [gateway, dhcpServer, ...pools.flatMap(({ first, last }) => [first, last])];
  const stray = addresses.find((address) => address && !contains(block, parseAddress(address)));
  if (stray) throw invalid(`The address ${stray} is outside ${prefixOf(network)}.`);
  const ranges = pools.map(rangeOf);
  if (ranges.some(({ first, last }) => first > last)) throw invalid("A pool ends before it starts.");
  if (ranges.some((a) => ranges.some((b) => a !== b && overlap(a, b)))) throw invalid("Two pools overlap.");
  return { ...network, gateway, dhcpServer, pools, reserved: textsOf(body.reservedIpAddresses) };
}

type Network = Pick<Ipam, "network" | "prefixLength">;

function prefixOf(network: Network | null): string | undefined {
  return network ? `${network.network}/${network.prefixLength}` : undefined;
}

function blockOf({ network, prefixLength }: Network): Cidr {
  return parseCidr(`${network}/${prefixLength}`);
}

function rangeOf({ first, last }: Ipam["pools"][number]): Range {
  return { first: parseAddress(first).value, last: parseAddress(last).value };
}

function nicsOn({ vms }: Prism, { id }: Subnet): { vmName: string }[] {
  return vms
    .all()
    .flatMap((vm) => vm.nics.filter((nic) => nic.networkInfo.subnet?.extId === id).map(() => ({ vmName: vm.name })));
}

function holdersOf(prism: Prism, subnet: Subnet): string[] {
  const { vpcs, floatingIps } = prism.networking;
  const attached = vpcs
    .all()
    .filter(({ body }) => body.externalSubnets?.some((each) => each.subnetReference === subnet.id));
  return [
    ...nicsOn(prism, subnet).map(({ vmName }) => `the VM ${vmName}`),
    ...attached.map(({ name }) => `the VPC ${name}`),
    ...floatingIps.where("subnetId", subnet.id).map(({ address }) => `the floating IP ${address}`),
  ];
}

function showUsage(prism: Prism, subnet: Subnet): object {
  const leased = [...subnet.leases.keys()].map((address) => parseAddress(address).value);
  const ipPoolUsages = (subnet.ipam?.pools ?? []).map((pool) => {
    const { first, last } = rangeOf(pool);
    const numTotalIPs = Number(last - first) + 1;
    return {
      $objectType: `${CONFIG}.IPPoolUsage`,
      numTotalIPs,
      numFreeIPs: numTotalIPs - leased.filter((value) => first <= value && value <= last).length,
      range: { $objectType: `${CONFIG}.IPv4Pool`, startIp: showIpv4(pool.first), endIp: showIpv4(pool.last) },
    };
  });
  return {
    $objectType: `${CONFIG}.IPUsage`,
    numMacs: nicsOn(prism, subnet).length,
    numAssignedIPs: leased.length,
    numFreeIPs: ipPoolUsages.reduce((sum, { numFreeIPs }) => sum + numFreeIPs, 0),
    ipPoolUsages,
  };
}

export function showSubnet(prism: Prism, subnet: Subnet, expand: readonly string[] = []): object {
  const vpc = expand.includes("vpc") ? prism.networking.vpcs.get(subnet.body.vpcReference) : undefined;
  return {
    ...showEntity(prism, subnet),
    clusterName: prism.clusters.get(subnet.clusterId)?.name,
    hypervisorType: subnet.clusterId && "acropolis",
    ipPrefix: prefixOf(subnet.ipam),
    ipUsage: showUsage(prism, subnet),
    vpc: vpc && showVpc(prism, vpc),
  };
}
