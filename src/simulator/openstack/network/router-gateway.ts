import { isObject } from "../../core/json.ts";
import { conflict } from "../api/errors.ts";
import type { Schema } from "../api/schema.ts";
import * as check from "./checks.ts";
import { standardFields } from "./collection.ts";
import { badResourceRequest, disallowed } from "./errors.ts";
import { DEVICE_OWNER, type Router } from "./model.ts";
import { type AddressRequest, chooseAddresses } from "./port-addresses.ts";
import { addPort, removePort, setAddresses } from "./port-store.ts";
import { checkQosPolicy } from "./qos-policy.ts";
import { checkNoOverlap, interfacesOf, subnetsOf } from "./router-interface.ts";
import type { Context, Neutron } from "./state.ts";

interface GatewayRequest {
  readonly network_id: string;
  readonly enable_snat?: boolean;
  readonly external_fixed_ips?: readonly AddressRequest[];
  readonly qos_policy_id?: string | null;
}

const fields = check.dictionary(
  {
    network_id: check.uuid,
    enable_snat: check.boolean,
    external_fixed_ips: check.list(check.dictionary({ subnet_id: check.uuid, ip_address: check.address })),
    qos_policy_id: check.nullable(check.uuid),
  },
  "network_id",
);

/** Null and `{}` both ask for no gateway. */
export const gatewayRequest: Schema<GatewayRequest | null> = (value, name) =>
  value === null || (isObject(value) && Object.keys(value).length === 0) ? null : fields(value, name);

export function gatewayView(neutron: Neutron, { external_gateway_info: gateway }: Router): object | null {
  return (
    gateway && {
      network_id: gateway.port.network_id,
      external_fixed_ips: gateway.port.fixed_ips,
      ...(neutron.has("ext-gw-mode") && { enable_snat: gateway.enable_snat }),
      ...(gateway.qos_policy_id && { qos_policy_id: gateway.qos_policy_id }),
    }
  );
}

/** Makes, changes or deletes the gateway's port, and returns the gateway for the router to store. */
export function replaceGateway(
  context: Context,
  router: Router,
  wanted: GatewayRequest | null,
): Router["external_gateway_info"] {
  const { neutron, caller } = context;
  const old = router.external_gateway_info;
  if (wanted) checkRequest(context, router, wanted);
  if (old && old.port.network_id !== wanted?.network_id && neutron.floatingIps.count("router_id", router.id) > 0) {
    throw conflict(
      `Gateway cannot be updated for router ${router.id}, since a gateway to external network ` +
        `${old.port.network_id} is required by one or more floating IPs.`,
      "RouterExternalGatewayInUseByFloatingIp",
    );
  }
  if (old && old.port.network_id !== wanted?.network_id) {
    for (const guard of neutron.routerGuards.removeGateway) guard(router);
  }
  if (!wanted) {
    if (old) removePort(neutron, old.port);
    return null;
  }

  const { enable_snat = true, qos_policy_id = old?.qos_policy_id ?? null } = wanted;
  const fixed_ips = wanted.external_fixed_ips?.length ? wanted.external_fixed_ips : undefined;
  if (old?.port.network_id === wanted.network_id) {
    if (fixed_ips) setAddresses(neutron, old.port, chooseAddresses(neutron, old.port, fixed_ips));
    return { port: old.port, enable_snat, qos_policy_id };
  }
  const network = neutron.networks.find(wanted.network_id, caller);
  if (!network["router:external"])
    throw badResourceRequest("router", `Network ${network.id} is not an external network`);
  const inside = subnetsOf(neutron, interfacesOf(neutron, router));
  for (const subnet of neutron.subnets.where("network_id", network.id)) checkNoOverlap(subnet, inside);
  // The port belongs to no project, so the router's owner does not see it.
  const port = addPort(neutron, network, standardFields(""), {
    device_id: router.id,
    device_owner: DEVICE_OWNER.routerGateway,
    fixed_ips,
  });
  if (old) removePort(neutron, old.port);
  return { port, enable_snat, qos_policy_id };
}

function checkRequest(context: Context, router: Router, wanted: GatewayRequest): void {
  const { neutron, caller } = context;
  for (const [key, extension] of [
    ["enable_snat", "ext-gw-mode"],
    ["qos_policy_id", "qos-gateway-ip"],
  ] as const) {
    if (key in wanted && !neutron.has(extension))
      throw check.invalid("external_gateway_info", `Unexpected keys supplied: ${key}`);
  }
  const reserved = ["enable_snat", "external_fixed_ips"].find((key) => key in wanted);
  if (reserved && !caller.isAdmin) {
    throw disallowed(
      neutron.routers.has(router) ? "update_router" : "create_router",
      `external_gateway_info:${reserved}`,
    );
  }
  checkQosPolicy(context, wanted.qos_policy_id);
}
