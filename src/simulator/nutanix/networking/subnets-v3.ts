import { z } from "zod";
import { unsupported } from "../api/errors.ts";
import { showReference, uuid, v3Reference } from "../api/shapes.ts";
import type { Intent } from "../api/v3.ts";
import type { Prism } from "../prism.ts";
import { referenceTo } from "./generations.ts";
import { textsOf, toAddress } from "./shapes.ts";
import type { Subnet } from "./tables.ts";

const text = z.string().optional();
const ips = z.array(z.union([z.ipv4(), z.ipv6()])).optional();

const ipConfig = z.strictObject({
  subnet_ip: text,
  prefix_length: z.int().optional(),
  default_gateway_ip: text,
  dhcp_server_address: z.strictObject({ ip: text, ipv6: text, fqdn: text, port: z.int().optional() }).optional(),
  pool_list: z.array(z.strictObject({ range: z.string().regex(/^\S+ \S+$/) })).optional(),
  dhcp_options: z
    .strictObject({
      domain_name_server_list: ips,
      domain_search_list: z.array(z.string()).optional(),
      domain_name: text,
      boot_file_name: text,
      tftp_server_name: text,
    })
    .optional(),
});

const subnetSpec = z.strictObject({
  name: z.string(),
  description: text,
  cluster_reference: v3Reference.optional(),
  availability_zone_reference: v3Reference.optional(),
  resources: z.strictObject({
    subnet_type: z.string(),
    vlan_id: z.int().optional(),
    vswitch_name: text,
    virtual_switch_uuid: uuid.optional(),
    vpc_reference: v3Reference.optional(),
    network_function_chain_reference: v3Reference.optional(),
    is_external: z.boolean().optional(),
    enable_nat: z.boolean().optional(),
    advanced_networking: z.boolean().optional(),
    reserved_ip_address_list: ips,
    ip_config: ipConfig.optional(),
  }),
});

export function translateSubnet(intent: Intent, row?: Subnet): object {
  const { name, description, cluster_reference, availability_zone_reference, resources } = intent.spec(subnetSpec);
  if (availability_zone_reference) throw unsupported("availability zones");
  const { ip_config = {} } = resources;
  const { dhcp_options: options } = ip_config;
  const ipv6 = row?.body.ipConfig?.flatMap((each) => (each.ipv6 ? { ipv6: each.ipv6 } : [])) ?? [];
  const configs = [...translateIpv4(ip_config), ...ipv6];
  return {
    ...row?.body,
    name,
    description,
    subnetType: resources.subnet_type,
    networkId: resources.vlan_id,
    clusterReference: cluster_reference?.uuid,
    vpcReference: resources.vpc_reference?.uuid,
    bridgeName: resources.vswitch_name,
    virtualSwitchReference: resources.virtual_switch_uuid,
    networkFunctionChainReference: resources.network_function_chain_reference?.uuid,
    isExternal: resources.is_external,
    isNatEnabled: resources.enable_nat,
    isAdvancedNetworking: resources.advanced_networking,
    reservedIpAddresses: resources.reserved_ip_address_list?.map(toAddress),
    ipConfig: configs.length > 0 ? configs : undefined,
    dhcpOptions: options && {
      ntpServers: row?.body.dhcpOptions?.ntpServers,
      domainNameServers: options.domain_name_server_list?.map(toAddress),
      searchDomains: options.domain_search_list,
      domainName: options.domain_name,
      bootFileName: options.boot_file_name,
      tftpServerName: options.tftp_server_name,
    },
  };
}

function translateIpv4({ dhcp_options: _, ...config }: z.output<typeof ipConfig>): object[] {
  if (Object.keys(config).length === 0) return [];
  const { ip: server, ...otherwise } = config.dhcp_server_address ?? {};
  if (Object.keys(otherwise).length > 0) throw unsupported("a DHCP server given by more than its IPv4 address");
  const ip = (value: string | undefined) => (value === undefined ? undefined : { value });
  const poolList = config.pool_list?.map(({ range }) => {
    const [startIp, endIp] = range.split(" ").map(ip);
    return { startIp, endIp };
  });
  const ipSubnet = { ip: ip(config.subnet_ip), prefixLength: config.prefix_length };
  return [
    { ipv4: { ipSubnet, poolList, defaultGatewayIp: ip(config.default_gateway_ip), dhcpServerAddress: ip(server) } },
  ];
}

export function showV3Subnet(
  { clusters }: Prism,
  { name, body, ipam, clusterId }: Subnet,
): { spec: object; status: object } {
  const { dhcpOptions: options } = body;
  const dhcp_options = options && {
    domain_name_server_list: options.domainNameServers && textsOf(options.domainNameServers),
    domain_search_list: options.searchDomains,
    domain_name: options.domainName,
    boot_file_name: options.bootFileName,
    tftp_server_name: options.tftpServerName,
  };
  const managed = ipam && {
    subnet_ip: ipam.network,
    prefix_length: ipam.prefixLength,
    default_gateway_ip: ipam.gateway,
    dhcp_server_address: ipam.dhcpServer && { ip: ipam.dhcpServer },
    pool_list: ipam.pools.map(({ first, last }) => ({ range: `${first} ${last}` })),
  };
  const cluster = clusters.get(clusterId);
  const spec = {
    name,
    description: body.description,
    cluster_reference: cluster && showReference("cluster", cluster),
    resources: {
      subnet_type: body.subnetType,
      vlan_id: body.networkId,
      vswitch_name: body.bridgeName,
      virtual_switch_uuid: body.virtualSwitchReference,
      vpc_reference: referenceTo("vpc", body.vpcReference),
      network_function_chain_reference: referenceTo("network_function_chain", body.networkFunctionChainReference),
      // The recordings show no such field on an ordinary subnet.
      is_external: body.isExternal || undefined,
      enable_nat: body.isNatEnabled,
      advanced_networking: body.isAdvancedNetworking,
      reserved_ip_address_list: body.reservedIpAddresses && textsOf(body.reservedIpAddresses),
      ip_config: managed || dhcp_options ? { ...managed, dhcp_options } : undefined,
    },
  };
  return { spec, status: spec };
}
