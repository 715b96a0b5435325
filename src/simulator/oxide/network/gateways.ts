import { z } from "zod";
import type { Call } from "../api/call.ts";
import { invalidRequest } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { identity, ip, nameOrId } from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { InVpc, Route, Vpc } from "../rows.ts";
import { defaultPools, linkedPool } from "../system/links.ts";

const poolCreate = identity.extend({ ip_pool: nameOrId });
const addressCreate = identity.extend({ address: ip });

export function createDefaultGateway(rack: Rack, vpc: Vpc): void {
  const description = "Automatically created default VPC gateway";
  const gateway = rack.gateways.create({ name: "default", description, vpc_id: vpc.id });
  for (const pool of defaultPools(rack, rack.ipPools).filter(({ pool_type }) => pool_type === "unicast")) {
    rack.gatewayPools.create({
      name: `default-${pool.ip_version}`,
      description: "Automatically attached default IP pool",
      internet_gateway_id: gateway.id,
      ip_pool_id: pool.id,
    });
  }
}

export function deleteGateway(rack: Rack, gateway: InVpc): void {
  rack.gatewayPools.deleteIn(gateway.id);
  rack.gatewayAddresses.deleteIn(gateway.id);
  rack.gateways.delete(gateway);
}

function routesTo(rack: Rack, gateway: InVpc): Route[] {
  return rack.routers
    .in(gateway.vpc_id)
    .flatMap((router) => rack.routes.in(router.id))
    .filter(({ target }) => target.type === "internet_gateway" && target.value === gateway.name);
}

function cascades(call: Call): boolean {
  return call.query("cascade", z.enum(["true", "false"])) === "true";
}

export function serveGateways(api: Router, rack: Rack): void {
  const { gateways, gatewayPools: pools, gatewayAddresses: addresses, vpcs } = rack;

  gateways.serveReads(api, "internet-gateways");
  api.post("internet-gateways", 201, (call) =>
    gateways.create({ ...call.body(identity), vpc_id: vpcs.selected(call).id }),
  );
  api.delete("internet-gateways/:id", (call) => {
    const gateway = gateways.at(call);
    if (cascades(call)) {
      for (const route of routesTo(rack, gateway)) rack.routes.delete(route);
    } else if (pools.in(gateway.id).length + addresses.in(gateway.id).length > 0) {
      const blocking = pools.in(gateway.id).length > 0 ? "Ip pools" : "Ip addresses";
      throw invalidRequest(
        `${blocking} referencing this gateway exist. To perform a cascading delete set the cascade option`,
      );
    }
    deleteGateway(rack, gateway);
  });

  api.get("internet-gateway-ip-pools", (call) => call.page(pools.in(gateways.selected(call).id)));
  api.post("internet-gateway-ip-pools", 201, (call) => {
    const { ip_pool, ...fields } = call.body(poolCreate);
    const internet_gateway_id = gateways.selected(call).id;
    return pools.create({ ...fields, internet_gateway_id, ip_pool_id: linkedPool(rack, rack.ipPools, ip_pool).id });
  });
  api.delete("internet-gateway-ip-pools/:id", (call) => pools.delete(pools.at(call)));

  api.get("internet-gateway-ip-addresses", (call) => call.page(addresses.in(gateways.selected(call).id)));
  api.post("internet-gateway-ip-addresses", 201, (call) =>
    addresses.create({ ...call.body(addressCreate), internet_gateway_id: gateways.selected(call).id }),
  );
  api.delete("internet-gateway-ip-addresses/:id", (call) => addresses.delete(addresses.at(call)));
}
