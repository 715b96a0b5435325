import { pick } from "../../core/json.ts";
import { conflict, fail, notFound } from "../api/errors.ts";
import { computed, editable, fixed, required } from "./attributes.ts";
import * as check from "./checks.ts";
import { standardFields } from "./collection.ts";
import { badResourceRequest, invalidInput } from "./errors.ts";
import { defineKind, type Resource } from "./kind.ts";
import { DEVICE_OWNER, type FixedIp, type FloatingIp, type Port, type Router } from "./model.ts";
import { addPort, portStatus, removePort } from "./port-store.ts";
import { checkQosPolicy } from "./qos-policy.ts";
import type { Context, Neutron } from "./state.ts";

type Association = Pick<FloatingIp, "port_id" | "fixed_ip_address" | "router_id">;

const FORWARDING_FIELDS = [
  "id",
  "protocol",
  "external_port",
  "internal_port",
  "internal_port_id",
  "internal_ip_address",
] as const;

const refusal = (reason: string): Error => badResourceRequest("floatingip", reason);

export const floatingIps: Resource = defineKind({
  singular: "floatingip",
  plural: "floatingips",
  extension: "router",
  attributes: {
    floating_network_id: required(check.uuid),
    subnet_id: fixed(check.nullable(check.uuid)),
    floating_ip_address: fixed(check.nullable(check.address), { admin: "set", default: null }),
    port_id: editable(check.nullable(check.uuid)),
    fixed_ip_address: editable(check.nullable(check.address)),
    qos_policy_id: editable(check.nullable(check.uuid), { extension: "qos-fip" }),
    dns_name: fixed(check.dnsName, { extension: "dns-integration" }),
    dns_domain: fixed(check.dnsDomain, { extension: "dns-integration" }),
    router_id: computed(),
    status: computed(),
    port_forwardings: computed({ extension: "expose-port-forwarding-in-fip" }),
    port_details: computed({ extension: "fip-port-details" }),
  },
  collection: (neutron) => neutron.floatingIps,
  create(context, input, standard) {
    const { neutron, caller } = context;
    const {
      floating_network_id,
      subnet_id,
      floating_ip_address,
      qos_policy_id = null,
      dns_name = "",
      dns_domain = "",
    } = input;
    const network = neutron.networks.find(floating_network_id, caller);
    if (!network["router:external"]) throw refusal(`Network ${network.id} is not a valid external network`);
    if (!neutron.subnets.where("network_id", network.id).some((subnet) => subnet.ip_version === 4)) {
      throw refusal(`Network ${network.id} does not contain any IPv4 subnet`);
    }
    if (floating_ip_address?.includes(":") || neutron.subnets.get(subnet_id)?.ip_version === 6) {
      throw refusal("A floating IP must be an IPv4 address");
    }
    if (!dns_name !== !dns_domain) {
      throw invalidInput(
        dns_name
          ? "dns_name cannot be specified without a dns_domain"
          : "dns_domain cannot be specified without a dns_name",
      );
    }
    checkQosPolicy(context, qos_policy_id);
    const association = associate(context, { ...standard, floating_network_id }, input);

    const request = { subnet_id: subnet_id ?? undefined, ip_address: floating_ip_address ?? undefined };
    const { fixed_ips } = addPort(neutron, network, standardFields(""), {
      device_id: standard.id,
      device_owner: DEVICE_OWNER.floatingIp,
      fixed_ips: subnet_id || floating_ip_address ? [request] : undefined,
    });
    return neutron.floatingIps.add({
      ...standard,
      ...association,
      floating_network_id,
      floating_ip_address: fixed_ips[0]?.ip_address ?? "",
      status: "DOWN",
      qos_policy_id,
      dns_name,
      dns_domain,
    });
  },
  update(context, floatingIp, input) {
    checkQosPolicy(context, input.qos_policy_id);
    // Neutron reads an empty update as a request to disassociate.
    const moves = "port_id" in input || "fixed_ip_address" in input || Object.keys(input).length === 0;
    if (input.port_id) checkNotForwarding(context.neutron, floatingIp);
    return { ...input, ...(moves && associate(context, floatingIp, input)) };
  },
  remove({ neutron }, floatingIp) {
    checkNotForwarding(neutron, floatingIp);
    for (const port of neutron.ports.where("device_id", floatingIp.id)) removePort(neutron, port);
  },
  view({ neutron }, floatingIp) {
    const port = neutron.ports.get(floatingIp.port_id);
    const fields = ["name", "network_id", "mac_address", "admin_state_up", "device_id", "device_owner"] as const;
    return {
      port_details: port ? { ...pick(port, ...fields), status: portStatus(port) } : null,
      port_forwardings: neutron.portForwardings
        .where("floatingip_id", floatingIp.id)
        .map((forwarding) => pick(forwarding, ...FORWARDING_FIELDS)),
    };
  },
});

function checkNotForwarding(neutron: Neutron, { id }: FloatingIp): void {
  if (neutron.portForwardings.count("floatingip_id", id) === 0) return;
  throw conflict(`Floating IP ${id} in use by Port Forwarding resources.`, "FipInUseByPortForwarding");
}

function associate(
  { neutron, caller }: Context,
  floatingIp: Pick<FloatingIp, "id" | "project_id" | "floating_network_id"> & Partial<FloatingIp>,
  { port_id, fixed_ip_address }: Partial<Association>,
): Association {
  if (!port_id) {
    if (fixed_ip_address) throw refusal("fixed_ip_address cannot be specified without a port_id");
    return { port_id: null, fixed_ip_address: null, router_id: null };
  }
  const { id, floating_network_id } = floatingIp;
  const port = neutron.ports.find(port_id, caller);
  if (port.project_id !== floatingIp.project_id && !caller.isAdmin) {
    throw refusal(
      `Port ${port.id} is associated with a different tenant than Floating IP ${id} and therefore cannot be bound`,
    );
  }
  const target = targetAddress(port, fixed_ip_address);
  const router = findRouter(neutron, target, floating_network_id);
  if (!router) {
    throw notFound(
      `External network ${floating_network_id} is not reachable from subnet ${target.subnet_id}.  ` +
        `Therefore, cannot associate Port ${port.id} with a Floating IP.`,
      "ExternalGatewayForFloatingIPNotFound",
    );
  }
  const rivals = neutron.floatingIps.where("port_id", port.id).filter((other) => other.id !== id);
  if (
    rivals.some(
      (other) => other.fixed_ip_address === target.ip_address && other.floating_network_id === floating_network_id,
    )
  ) {
    throw conflict(
      `Cannot associate floating IP ${floatingIp.floating_ip_address ?? "None"} (${id}) with port ${port.id} using fixed IP ` +
        `${target.ip_address}, as that fixed IP already has a floating IP on external network ${floating_network_id}.`,
      "FloatingIPPortAlreadyAssociated",
    );
  }
  return { port_id, fixed_ip_address: target.ip_address, router_id: router.id };
}

function targetAddress(port: Port, wanted: string | null | undefined): FixedIp {
  const candidates = port.fixed_ips.filter((ip) => !ip.ip_address.includes(":"));
  if (wanted) {
    return (
      candidates.find((ip) => ip.ip_address === wanted) ??
      fail(refusal(`Port ${port.id} does not have fixed ip ${wanted}`))
    );
  }
  if (candidates.length > 1) {
    throw refusal(
      `Port ${port.id} has multiple fixed IPv4 addresses.  Must provide a specific IPv4 address when assigning a floating IP`,
    );
  }
  return candidates[0] ?? fail(refusal(`Cannot add floating IP to port ${port.id} that has no fixed IPv4 addresses`));
}

/** A router with an interface on the address's subnet and a gateway on the external network. */
export function findRouter(neutron: Neutron, { subnet_id }: FixedIp, externalNetworkId: string): Router | undefined {
  return neutron.ports
    .where("device_owner", DEVICE_OWNER.routerInterface)
    .filter((other) => other.fixed_ips.some((ip) => ip.subnet_id === subnet_id))
    .map((other) => neutron.routers.get(other.device_id))
    .find((candidate) => candidate?.external_gateway_info?.port.network_id === externalNetworkId);
}
