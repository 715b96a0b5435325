import { blockList, computedOnly, type Report, string, type Values } from "../../../sdk/index.ts";
import type { Kind } from "../client/index.ts";
import {
  type NutanixDataSource,
  type NutanixResource,
  overlay,
  v4DataSource,
  v4ListDataSource,
  v4Resource,
} from "../declare.ts";
import { type Body, text, v4 } from "../wire.ts";
import { address } from "./addresses.ts";
import { entity, reportedOne, tenantId } from "./entity.ts";
import { decodeSubnet, includedSubnet, type Subnet } from "./subnet-v2.ts";
import { decodeVpc, includedVpc, type Vpc } from "./vpc-v2.ts";

interface FloatingIp {
  readonly association?: { readonly $objectType?: string; readonly loadBalancerSessionReference?: string };
  readonly externalSubnet?: Subnet;
  readonly vpc?: Vpc;
}

const kind: Kind<FloatingIp> = {
  noun: "floating IP",
  namespace: "networking",
  path: ["config", "floating-ips"],
  rel: "networking:config:floating-ip",
};

const TO_NIC = "networking.v4.config.VmNicAssociation";
const TO_ADDRESS = "networking.v4.config.PrivateIpAssociation";
const TO_LOAD_BALANCER = "networking.v4.config.LoadBalancerSessionAssociation";

/** Reply fields that repeat the association. Sent back beside a new one, they would contradict it. */
const ECHOES = [
  "$associationItemDiscriminator",
  "association",
  "associationStatus",
  "loadBalancerSessionReference",
  "privateIp",
  "vmNic",
  "vmNicReference",
  "vpc",
  "vpcReference",
];

const toNic = { vm_nic_reference: string("The NIC's id.").required(), vpc_reference: text("The id of the NIC's VPC.") };
const toAddress = {
  vpc_reference: string("The VPC's id.").required(),
  private_ip: address("The address in the VPC. It must be given."),
};

const schema = {
  ...entity,
  ...computedOnly({ metadata: entity.metadata }),
  tenant_id: tenantId,
  name: string("The floating IP's name.").required(),
  description: string("What the floating IP is for.").optional(),
  external_subnet_reference: text("The id of the external subnet that the address comes from."),
  floating_ip: address("The address. Prism chooses one if this is left out."),
  association: blockList("Where the address leads. Removing the block keeps the address, leading nowhere.", {
    vm_nic_association: blockList("A VM's NIC in a VPC.", toNic).atMost(1).identifiedBy("vm_nic_reference"),
    private_ip_association: blockList("An address in a VPC.", toAddress).atMost(1),
  })
    .atMost(1)
    .local()
    .check(([only]) => {
      if (!only) return undefined;
      const { vm_nic_association: nics, private_ip_association: privates } = only;
      if (nics.length + privates.length !== 1) return "needs either vm_nic_association or private_ip_association";
      return privates[0]?.private_ip.length === 0 ? "needs private_ip in private_ip_association" : undefined;
    }),
  load_balancer_session_reference: string("The id of a load balancer session to lead to, in place of `association`.")
    .optional()
    .local(),
  floating_ip_value: string("The address, as text.").computed(),
  association_status: string("What kind of thing the address leads to.").computed(),
  private_ip: string("The private address that it leads to.").computed(),
  vpc_reference: string("The id of the VPC that it leads to. Set it in `association`.").computed(),
  vm_nic_reference: string("The id of the NIC that it leads to. Set it in `association`.").computed(),
  vm_nic: reportedOne("That NIC, where Prism includes it.", { private_ip: text("The NIC's address.") }),
  vpc: includedVpc,
  external_subnet: includedSubnet,
};

function decode({ association = {}, externalSubnet, vpc }: FloatingIp): Report<Values<typeof schema>> {
  const vm_nic_association = association.$objectType === TO_NIC ? [v4.decode(toNic, association)] : [];
  const private_ip_association = association.$objectType === TO_ADDRESS ? [v4.decode(toAddress, association)] : [];
  const hasBlock = vm_nic_association.length + private_ip_association.length > 0;
  return {
    association: hasBlock ? [{ vm_nic_association, private_ip_association }] : [],
    load_balancer_session_reference: association.loadBalancerSessionReference ?? null,
    external_subnet: externalSubnet ? [decodeSubnet(externalSubnet)] : [],
    vpc: vpc ? [decodeVpc(vpc)] : [],
  };
}

function associationOf({ association, load_balancer_session_reference: session }: Values<typeof schema>): Body {
  const [nic] = association[0]?.vm_nic_association ?? [];
  const [privateIp] = association[0]?.private_ip_association ?? [];
  if (nic) return { association: { $objectType: TO_NIC, ...v4.encode(toNic, nic) } };
  if (privateIp) return { association: { $objectType: TO_ADDRESS, ...v4.encode(toAddress, privateIp) } };
  return session ? { association: { $objectType: TO_LOAD_BALANCER, loadBalancerSessionReference: session } } : {};
}

const TARGET = ["association", "load_balancer_session_reference"] as const;
const shape = { kind, schema, decode };

export const floatingIpV2: NutanixResource = v4Resource({
  ...shape,
  type: "nutanix_floating_ip_v2",
  description: "An address on an external subnet that leads to a NIC or an address in a VPC.",
  conflicts: [TARGET],
  derived: {
    association_status: TARGET,
    private_ip: TARGET,
    vm_nic: TARGET,
    vm_nic_reference: TARGET,
    vpc: TARGET,
    vpc_reference: TARGET,
    external_subnet: ["external_subnet_reference"],
    floating_ip: ["external_subnet_reference"],
    floating_ip_value: ["external_subnet_reference", "floating_ip"],
  },
  encode: associationOf,
  async update(prism, { prior, values, changed }) {
    const changes = v4.encode(schema, values, changed);
    // The old address belongs to the old subnet.
    if (changed.has("external_subnet_reference") && values.floating_ip.length === 0) changes.floatingIp = undefined;
    if (TARGET.some((name) => changed.has(name))) {
      const cleared = Object.fromEntries(ECHOES.map((name) => [name, undefined]));
      await prism.v4.update(kind, prior.id, (found) => ({
        ...overlay(found, changes),
        ...cleared,
        ...associationOf(values),
      }));
    } else if (Object.keys(changes).length > 0) {
      await prism.v4.update(kind, prior.id, (found) => overlay(found, changes));
    }
  },
});

export const floatingIpV2Lookups: readonly NutanixDataSource[] = [
  v4DataSource({ ...shape, type: "nutanix_floating_ip_v2", description: "A floating IP, by its id." }),
  v4ListDataSource({
    ...shape,
    type: "nutanix_floating_ips_v2",
    description: "The floating IPs that match a filter.",
    attribute: "floating_ips",
    options: ["expand"],
  }),
];
