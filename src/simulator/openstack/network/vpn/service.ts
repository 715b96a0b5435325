import { type IpVersion, parseAddress } from "../../../core/ip.ts";
import { badRequest, conflict } from "../../api/errors.ts";
import { computed, editable, fixed, required } from "../attributes.ts";
import * as check from "../checks.ts";
import { defineKind, type Resource } from "../kind.ts";
import type { Router } from "../model.ts";
import { ownDescription, TAGS_AND_HISTORY } from "../plugin-attributes.ts";
import type { Neutron } from "../state.ts";
import { notifyAgent, refuseWhilePending } from "./agent.ts";
import { Vpnaas } from "./state.ts";

export function gatewayAddress({ external_gateway_info }: Router, version: IpVersion): string | null {
  const addresses = external_gateway_info?.port.fixed_ips.map((ip) => ip.ip_address);
  return addresses?.find((address) => parseAddress(address).version === version) ?? null;
}

export function checkConnected(neutron: Neutron, routerId: string, subnetId: string): void {
  const addresses = neutron.ports.where("device_id", routerId).flatMap((port) => port.fixed_ips);
  if (addresses.some((ip) => ip.subnet_id === subnetId)) return;
  throw badRequest(`Subnet ${subnetId} is not connected to Router ${routerId}`, "SubnetIsNotConnectedToRouter");
}

export const vpnServices: Resource = defineKind({
  singular: "vpnservice",
  plural: "vpnservices",
  path: "vpn/vpnservices",
  extension: "vpnaas",
  lacks: TAGS_AND_HISTORY,
  attributes: {
    name: editable(check.text),
    description: ownDescription,
    router_id: required(check.uuid),
    subnet_id: fixed(check.nullable(check.uuid)),
    admin_state_up: editable(check.boolean),
    status: computed(),
    external_v4_ip: computed(),
    external_v6_ip: computed(),
  },
  collection: (neutron) => neutron.plugin(Vpnaas).services,
  create({ neutron, caller }, input, standard) {
    const router = neutron.routers.find(input.router_id, caller);
    if (!router.external_gateway_info) {
      throw badRequest(`Router ${router.id} has no external network gateway set`, "RouterIsNotExternal");
    }
    if (input.subnet_id) checkConnected(neutron, router.id, input.subnet_id);
    return neutron.plugin(Vpnaas).services.add({
      ...standard,
      name: "",
      subnet_id: null,
      flavor_id: null,
      admin_state_up: true,
      ...input,
      status: "PENDING_CREATE",
      external_v4_ip: gatewayAddress(router, 4),
      external_v6_ip: gatewayAddress(router, 6),
    });
  },
  update({ neutron }, service, input) {
    refuseWhilePending(service);
    notifyAgent(neutron, service);
    return input;
  },
  remove({ neutron }, { id }) {
    if (neutron.plugin(Vpnaas).connections.count("vpnservice_id", id) === 0) return;
    throw conflict(`VPNService ${id} is still in use`, "VPNServiceInUse");
  },
});
