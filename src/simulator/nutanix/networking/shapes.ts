// The v4 bodies. Rows keep them as they are, and v3 is a translation of them.
import { z } from "zod";
import { entityFields, ipv4Address, readOnly, typed, uuid, variant } from "../api/shapes.ts";

export const CONFIG: "networking.v4.config" = "networking.v4.config";

const ipv6Address = typed("common.v1.config.IPv6Address", {
  value: z.ipv6(),
  prefixLength: z.int().min(0).max(128).default(128),
});
const address = typed("common.v1.config.IPAddress", { ipv4: ipv4Address.optional(), ipv6: ipv6Address.optional() });
const addresses = z.array(address).optional();

const ipv4Subnet = typed(`${CONFIG}.IPv4Subnet`, { ip: ipv4Address, prefixLength: z.int().min(0).max(32) });
const ipv6Subnet = typed(`${CONFIG}.IPv6Subnet`, { ip: ipv6Address, prefixLength: z.int().min(0).max(128) });

function ipConfig<Ip extends z.ZodType, Network extends z.ZodType>(family: string, ip: Ip, ipSubnet: Network) {
  return typed(`${CONFIG}.${family}Config`, {
    ipSubnet,
    defaultGatewayIp: ip.optional(),
    dhcpServerAddress: ip.optional(),
    poolList: z.array(typed(`${CONFIG}.${family}Pool`, { startIp: ip, endIp: ip })).optional(),
  }).optional();
}

const metadata = typed("common.v1.config.Metadata", {
  categoryIds: z.array(uuid).optional(),
  projectReferenceId: uuid.optional(),
  ownerReferenceId: uuid.optional(),
  ownerUserName: readOnly,
  projectName: readOnly,
});

const common = {
  ...entityFields,
  name: z.string().min(1),
  description: z.string().optional(),
  metadata: metadata.optional(),
};

const subnetBody = typed(`${CONFIG}.Subnet`, {
  ...common,
  subnetType: z.enum(["VLAN", "OVERLAY"]),
  networkId: z.int().min(0).max(4095).optional(),
  clusterReference: uuid.optional(),
  vpcReference: uuid.optional(),
  virtualSwitchReference: uuid.optional(),
  networkFunctionChainReference: uuid.optional(),
  bridgeName: z.string().optional(),
  isExternal: z.boolean().default(false),
  isNatEnabled: z.boolean().optional(),
  isAdvancedNetworking: z.boolean().optional(),
  ipConfig: z
    .array(
      typed(`${CONFIG}.IPConfig`, {
        ipv4: ipConfig("IPv4", ipv4Address, ipv4Subnet),
        ipv6: ipConfig("IPv6", ipv6Address, ipv6Subnet),
      }),
    )
    .optional(),
  dhcpOptions: typed(`${CONFIG}.DhcpOptions`, {
    domainNameServers: addresses,
    ntpServers: addresses,
    domainName: z.string().optional(),
    searchDomains: z.array(z.string()).optional(),
    tftpServerName: z.string().optional(),
    bootFileName: z.string().optional(),
  }).optional(),
  reservedIpAddresses: addresses,
  dynamicIpAddresses: addresses,
  clusterName: readOnly,
  hypervisorType: readOnly,
  ipPrefix: readOnly,
  ipUsage: readOnly,
  migrationState: readOnly,
  virtualSwitch: readOnly,
  vpc: readOnly,
});

const vpcBody = typed(`${CONFIG}.Vpc`, {
  ...common,
  vpcType: z.enum(["REGULAR", "TRANSIT"]).default("REGULAR"),
  commonDhcpOptions: typed(`${CONFIG}.VpcDhcpOptions`, { domainNameServers: addresses }).optional(),
  externalRoutingDomainReference: uuid.optional(),
  externalSubnets: z
    .array(
      typed(`${CONFIG}.ExternalSubnet`, {
        subnetReference: uuid,
        externalIps: addresses,
        gatewayNodes: z.array(uuid).optional(),
        activeGatewayCount: z.int().min(1).default(1),
        activeGatewayNodes: readOnly,
      }),
    )
    .optional(),
  externallyRoutablePrefixes: z
    .array(typed(`${CONFIG}.IPSubnet`, { ipv4: ipv4Subnet.optional(), ipv6: ipv6Subnet.optional() }))
    .optional(),
  snatIps: readOnly,
});

export const TO_NIC: "networking.v4.config.VmNicAssociation" = "networking.v4.config.VmNicAssociation";
export const TO_ADDRESS: "networking.v4.config.PrivateIpAssociation" = "networking.v4.config.PrivateIpAssociation";
export const TO_LOAD_BALANCER: "networking.v4.config.LoadBalancerSessionAssociation" =
  "networking.v4.config.LoadBalancerSessionAssociation";

const floatingIpBody = typed(`${CONFIG}.FloatingIp`, {
  ...common,
  externalSubnetReference: uuid.optional(),
  floatingIp: typed(`${CONFIG}.FloatingIPAddress`, {
    ipv4: typed(`${CONFIG}.FloatingIPv4Address`, { value: z.ipv4().optional(), prefixLength: readOnly }).optional(),
  }).optional(),
  association: z
    .discriminatedUnion("$objectType", [
      variant(TO_NIC, { vmNicReference: uuid, vpcReference: uuid.optional(), privateIp: address.optional() }),
      variant(TO_ADDRESS, { vpcReference: uuid, privateIp: address }),
      variant(TO_LOAD_BALANCER, { loadBalancerSessionReference: uuid }),
    ])
    .optional(),
  associationStatus: readOnly,
  externalSubnet: readOnly,
  floatingIpValue: readOnly,
  loadBalancerSessionReference: readOnly,
  privateIp: readOnly,
  vmNic: readOnly,
  vmNicReference: readOnly,
  vpc: readOnly,
  vpcReference: readOnly,
});

export type Address = z.output<typeof address>;
export type Metadata = z.output<typeof metadata>;
export type SubnetBody = z.output<typeof subnetBody>;
export type VpcBody = z.output<typeof vpcBody>;
export type FloatingIpBody = z.output<typeof floatingIpBody>;

export const BODIES: {
  readonly subnet: z.ZodType<SubnetBody>;
  readonly vpc: z.ZodType<VpcBody>;
  readonly floatingIp: z.ZodType<FloatingIpBody>;
} = { subnet: subnetBody, vpc: vpcBody, floatingIp: floatingIpBody };

export function toAddress(value: string): Address {
  return address.parse(value.includes(":") ? { ipv6: { value } } : { ipv4: { value } });
}

export function textsOf(all: readonly Address[] = []): string[] {
  return all.flatMap(({ ipv4, ipv6 }) => (ipv4 ?? ipv6)?.value ?? []);
}
