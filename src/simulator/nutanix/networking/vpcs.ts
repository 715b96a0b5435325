import { z } from "zod";
import { conflict, invalid } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { showReference, uuid, v3Reference } from "../api/shapes.ts";
import type { Intent } from "../api/v3.ts";
import type { Prism } from "../prism.ts";
import type { Host } from "../rows.ts";
import { chooseAddress, releaseAddresses } from "./addresses.ts";
import { referenceTo, refuseChange, serveBoth, showEntity } from "./generations.ts";
import { BODIES, CONFIG, textsOf, toAddress, type VpcBody } from "./shapes.ts";
import type { Vpc } from "./tables.ts";

type Attachment = NonNullable<VpcBody["externalSubnets"]>[number];

export function serveVpcs(api: Router, prism: Prism): void {
  const { subnets, vpcs, floatingIps } = prism.networking;
  const floatingIpsOf = ({ id }: Vpc) =>
    floatingIps.all().filter(({ body: { association: to } }) => to && "vpcReference" in to && to.vpcReference === id);

  serveBoth(api, prism, {
    rows: vpcs,
    body: BODIES.vpc,
    create(body, { id = prism.store.newId(), ...placing }) {
      attach(prism, id, body.externalSubnets);
      return vpcs.insert({ ...placing, id, name: body.name, body });
    },
    update(row, body, placing) {
      refuseChange("VPC", row.body, body, ["vpcType"]);
      const kept = body.externalSubnets?.map(({ subnetReference }) => subnetReference) ?? [];
      const stranded = floatingIpsOf(row).find(({ subnetId }) => !kept.includes(subnetId));
      if (stranded) throw conflict(`The floating IP ${stranded.address} needs the VPC's external subnet.`);
      attach(prism, row.id, body.externalSubnets, row.body.externalSubnets);
      vpcs.change(row, { ...placing, name: body.name, body });
    },
    remove(row) {
      const subnet = subnets.all().find(({ body }) => body.vpcReference === row.id);
      if (subnet) throw conflict(`The VPC ${row.name} is in use by the subnet ${subnet.name}.`);
      const [floatingIp] = floatingIpsOf(row);
      if (floatingIp) throw conflict(`The VPC ${row.name} is in use by the floating IP ${floatingIp.address}.`);
      attach(prism, row.id, [], row.body.externalSubnets);
    },
    v4: {
      path: "networking/config/vpcs",
      filterable: ["name", "vpcType"],
      expandable: [],
      show: (row) => showVpc(prism, row),
    },
    v3: { path: "vpcs", attributes: {}, translate, show: (row) => showV3(prism, row) },
  });
}

/** Fills in and leases the VPC's address on each external subnet. After a refusal no lease has changed. */
function attach({ networking, hosts }: Prism, id: string, wanted: Attachment[] = [], old: Attachment[] = []): void {
  if (new Set(wanted.map(({ subnetReference }) => subnetReference)).size < wanted.length) {
    throw invalid("An external subnet is named twice.");
  }
  const leases = wanted.flatMap((attachment) => {
    const subnet = networking.subnets.referenced(attachment.subnetReference);
    if (!subnet.isExternal) throw invalid(`The subnet ${subnet.name} is not external.`);
    for (const hostId of attachment.gatewayNodes ?? []) hosts.referenced(hostId);
    if (!attachment.externalIps?.length) {
      const before = old.find(({ subnetReference }) => subnetReference === subnet.id);
      attachment.externalIps = before?.externalIps ?? [toAddress(chooseAddress(subnet, id))];
    }
    return textsOf(attachment.externalIps).map((address) => ({ subnet, address: chooseAddress(subnet, id, address) }));
  });
  for (const { subnetReference } of old) releaseAddresses(networking.subnets.find(subnetReference), id);
  for (const { subnet, address } of leases) subnet.leases.set(address, id);
}

function gatewaysOf({ hosts }: Prism, { gatewayNodes, activeGatewayCount }: Attachment): Host[] {
  const isAllowed = (host: Host) => !gatewayNodes?.length || gatewayNodes.includes(host.id);
  return hosts
    .all()
    .filter((host) => host.isUp && isAllowed(host))
    .slice(0, activeGatewayCount);
}

export function showVpc(prism: Prism, vpc: Vpc): object {
  const { externalSubnets } = vpc.body;
  return {
    ...showEntity(prism, vpc),
    externalSubnets: externalSubnets?.map((attachment) => ({
      ...attachment,
      activeGatewayNodes: gatewaysOf(prism, attachment).map(({ id, address }) => ({
        $objectType: `${CONFIG}.GatewayNodeReference`,
        nodeId: id,
        nodeIpAddress: toAddress(address),
      })),
    })),
    snatIps: externalSubnets
      ?.filter(({ subnetReference }) => prism.networking.subnets.find(subnetReference).body.isNatEnabled)
      .flatMap(({ externalIps = [] }) => externalIps),
  };
}

const vpcSpec = z.strictObject({
  name: z.string(),
  description: z.string().optional(),
  resources: z
    .strictObject({
      vpc_type: z.string().optional(),
      common_domain_name_server_ip_list: z.array(z.strictObject({ ip: z.ipv4() })).optional(),
      externally_routable_prefix_list: z.array(z.strictObject({ ip: z.ipv4(), prefix_length: z.int() })).optional(),
      external_subnet_list: z
        .array(
          z.strictObject({
            external_subnet_reference: v3Reference,
            external_ip_list: z.array(z.ipv4()).optional(),
            gateway_node_uuid_list: z.array(uuid).optional(),
            active_gateway_count: z.int().optional(),
          }),
        )
        .optional(),
    })
    .default({}),
});

function translate(intent: Intent, row?: Vpc): object {
  const { name, description, resources } = intent.spec(vpcSpec);
  const servers = resources.common_domain_name_server_ip_list;
  return {
    ...row?.body,
    name,
    description,
    vpcType: resources.vpc_type,
    commonDhcpOptions: servers && { domainNameServers: servers.map(({ ip }) => toAddress(ip)) },
    externallyRoutablePrefixes: resources.externally_routable_prefix_list?.map(({ ip, prefix_length }) => ({
      ipv4: { ip: { value: ip }, prefixLength: prefix_length },
    })),
    externalSubnets: resources.external_subnet_list?.map((each) => ({
      subnetReference: each.external_subnet_reference.uuid,
      externalIps: each.external_ip_list?.map(toAddress),
      gatewayNodes: each.gateway_node_uuid_list,
      activeGatewayCount: each.active_gateway_count,
    })),
  };
}

function showV3(prism: Prism, { name, body }: Vpc): { spec: object; status: object } {
  const side = (more: (attachment: Attachment) => object) => ({
    name,
    description: body.description,
    resources: {
      vpc_type: body.vpcType,
      common_domain_name_server_ip_list: textsOf(body.commonDhcpOptions?.domainNameServers).map((ip) => ({ ip })),
      externally_routable_prefix_list: (body.externallyRoutablePrefixes ?? []).flatMap(({ ipv4 }) =>
        ipv4 ? { ip: ipv4.ip.value, prefix_length: ipv4.prefixLength } : [],
      ),
      external_subnet_list: (body.externalSubnets ?? []).map((attachment) => ({
        external_subnet_reference: referenceTo("subnet", attachment.subnetReference),
        external_ip_list: textsOf(attachment.externalIps),
        gateway_node_uuid_list: attachment.gatewayNodes,
        active_gateway_count: attachment.activeGatewayCount,
        ...more(attachment),
      })),
    },
  });
  function activeGateway(attachment: Attachment): object {
    const [host] = gatewaysOf(prism, attachment);
    return { active_gateway_node: host && { host_reference: showReference("host", host), ip_address: host.address } };
  }
  return { spec: side(() => ({})), status: side(activeGateway) };
}
