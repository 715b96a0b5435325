import { z } from "zod";
import { conflict, invalid, unsupported } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { v3Reference } from "../api/shapes.ts";
import type { Intent } from "../api/v3.ts";
import type { Prism } from "../prism.ts";
import { chooseAddress, releaseAddresses } from "./addresses.ts";
import { referenceTo, refuseChange, serveBoth, showEntity } from "./generations.ts";
import {
  BODIES,
  CONFIG,
  type FloatingIpBody,
  TO_ADDRESS,
  TO_LOAD_BALANCER,
  TO_NIC,
  textsOf,
  toAddress,
} from "./shapes.ts";
import { showSubnet } from "./subnets.ts";
import type { FloatingIp, Subnet } from "./tables.ts";
import { showVpc } from "./vpcs.ts";

export function serveFloatingIps(api: Router, prism: Prism): void {
  const { subnets, floatingIps } = prism.networking;
  prism.onNicRemoved.push((nicId) => {
    for (const row of floatingIps.all().filter(({ body }) => targetOf(prism, body).nicId === nicId)) {
      floatingIps.change(row, { body: { ...row.body, association: undefined } });
    }
  });

  serveBoth(api, prism, {
    rows: floatingIps,
    body: BODIES.floatingIp,
    create(body, { id = prism.store.newId(), ...placing }) {
      const subnet = subnets.referenced(body.externalSubnetReference);
      if (!subnet.isExternal) throw invalid(`The subnet ${subnet.name} is not external.`);
      const address = chooseAddress(subnet, id, body.floatingIp?.ipv4?.value);
      associate(prism, id, body);
      subnet.leases.set(address, id);
      return floatingIps.insert({ ...placing, id, name: body.name, subnetId: subnet.id, address, body });
    },
    update(row, body, placing) {
      refuseChange("floating IP", row.body, body, ["externalSubnetReference"]);
      const address = body.floatingIp?.ipv4?.value ?? row.address;
      if (address !== row.address) throw invalid("The address of a floating IP cannot be changed.");
      associate(prism, row.id, body);
      floatingIps.change(row, { ...placing, name: body.name, body });
    },
    remove: (row) => releaseAddresses(subnets.find(row.subnetId), row.id),
    v4: {
      path: "networking/config/floating-ips",
      filterable: ["name", "externalSubnetReference", "floatingIp/ipv4/value"],
      expandable: ["externalSubnet", "vpc", "vmNic"],
      show: (row, expand) => showV4(prism, row, expand),
    },
    v3: {
      path: "floating_ips",
      attributes: { floating_ip: (row) => row.address },
      translate,
      show: (row) => showV3(prism, row),
    },
  });
}

function subnetOfNic({ vms, networking }: Prism, nicId: string): Subnet | undefined {
  const nic = vms
    .all()
    .flatMap(({ nics }) => nics)
    .find(({ extId }) => extId === nicId);
  return networking.subnets.get(nic?.networkInfo.subnet?.extId);
}

function targetOf(prism: Prism, { association }: FloatingIpBody): { nicId?: string; vpcId?: string; ip?: string } {
  if (!association || association.$objectType === TO_LOAD_BALANCER) return {};
  const [ip] = textsOf(association.privateIp && [association.privateIp]);
  if (association.$objectType === TO_ADDRESS) return { vpcId: association.vpcReference, ip };
  const nicId = association.vmNicReference;
  const subnet = subnetOfNic(prism, nicId);
  const [leased] = [...(subnet?.leases ?? [])].find(([, holder]) => holder === nicId) ?? [];
  return { nicId, vpcId: subnet?.body.vpcReference, ip: ip ?? leased };
}

/** Checks the association, and fills in a NIC's VPC. */
function associate(prism: Prism, id: string, body: FloatingIpBody): void {
  const { association } = body;
  if (!association) return;
  if (association.$objectType === TO_LOAD_BALANCER) throw unsupported("load balancer sessions");
  const { nicId, vpcId, ip } = targetOf(prism, body);
  if (nicId && !vpcId) throw invalid(`No NIC in a VPC has the id ${nicId}.`);
  const vpc = prism.networking.vpcs.referenced(vpcId);
  association.vpcReference ??= vpc.id;
  if (association.vpcReference !== vpc.id) throw invalid(`The NIC is not in the VPC ${association.vpcReference}.`);
  if (!vpc.body.externalSubnets?.some(({ subnetReference }) => subnetReference === body.externalSubnetReference)) {
    throw invalid(`The VPC ${vpc.name} is not attached to the floating IP's external subnet.`);
  }
  for (const other of prism.networking.floatingIps.all()) {
    const taken = targetOf(prism, other.body);
    if (other.id !== id && ip && taken.vpcId === vpcId && taken.ip === ip) {
      throw conflict(`The address ${ip} already has the floating IP ${other.address}.`);
    }
  }
}

function showV4(prism: Prism, row: FloatingIp, expand: readonly string[]): object {
  const { subnets, vpcs } = prism.networking;
  const { nicId, vpcId, ip } = targetOf(prism, row.body);
  const vpc = expand.includes("vpc") ? vpcs.get(vpcId) : undefined;
  const toAddressOrNothing = vpcId ? "ASSOCIATED_TO_PRIVATE_IP" : "NOT_ASSOCIATED";
  const ipv4 = { $objectType: `${CONFIG}.FloatingIPv4Address`, value: row.address, prefixLength: 32 };
  return {
    ...showEntity(prism, row),
    floatingIp: { $objectType: `${CONFIG}.FloatingIPAddress`, ipv4 },
    floatingIpValue: row.address,
    associationStatus: nicId ? "ASSOCIATED_TO_VNIC" : toAddressOrNothing,
    privateIp: ip,
    vmNicReference: nicId,
    vpcReference: vpcId,
    externalSubnet: expand.includes("externalSubnet") ? showSubnet(prism, subnets.find(row.subnetId)) : undefined,
    vmNic: nicId && expand.includes("vmNic") ? { $objectType: `${CONFIG}.VmNic`, privateIp: ip } : undefined,
    vpc: vpc && showVpc(prism, vpc),
  };
}

const floatingIpSpec = z.strictObject({
  name: z.string().optional(),
  description: z.string().optional(),
  resources: z.strictObject({
    external_subnet_reference: v3Reference.optional(),
    floating_ip: z.ipv4().optional(),
    vm_nic_reference: v3Reference.optional(),
    vpc_reference: v3Reference.optional(),
    private_ip: z.ipv4().optional(),
  }),
});

function translate(intent: Intent): object {
  const { name = intent.row.id, description, resources } = intent.spec(floatingIpSpec);
  const { vm_nic_reference: nic, vpc_reference: vpc, private_ip: ip } = resources;
  const kind = nic ? { $objectType: TO_NIC, vmNicReference: nic.uuid } : { $objectType: TO_ADDRESS };
  return {
    name,
    description,
    externalSubnetReference: resources.external_subnet_reference?.uuid,
    floatingIp: { ipv4: { value: resources.floating_ip } },
    association: nic || vpc || ip ? { ...kind, vpcReference: vpc?.uuid, privateIp: ip && toAddress(ip) } : undefined,
  };
}

function showV3(prism: Prism, { name, body, subnetId, address }: FloatingIp): { spec: object; status: object } {
  const { nicId, vpcId, ip } = targetOf(prism, body);
  const asked = {
    external_subnet_reference: referenceTo("subnet", subnetId),
    vm_nic_reference: referenceTo("vm_nic", nicId),
  };
  const target = { vpc_reference: referenceTo("vpc", vpcId), private_ip: ip };
  const isIpAsked = body.association && "privateIp" in body.association && body.association.privateIp;
  const { description } = body;
  return {
    spec: { name, description, resources: { ...asked, ...(isIpAsked && target) } },
    status: { name, description, resources: { ...asked, ...target, floating_ip: address } },
  };
}
