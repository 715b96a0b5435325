import { ApiError, badRequest, forbidden } from "../../api/errors.ts";
import { computed, editable, fixed, required } from "../attributes.ts";
import * as check from "../checks.ts";
import { standardFields } from "../collection.ts";
import { defineKind, type Resource } from "../kind.ts";
import { addPort, removePort } from "../port-store.ts";
import type { Context } from "../state.ts";
import { deploy, lbaasCollection, mandatory, NEW_OBJECT, protocol, redeploy } from "./common.ts";
import type { Persistence, Vip } from "./state.ts";

const persistence = check.dictionary({
  type: check.oneOf("APP_COOKIE", "HTTP_COOKIE", "SOURCE_IP"),
  cookie_name: check.text,
});

function storedPersistence(given: Persistence | null | undefined): Persistence | null {
  if (!given?.type) return null;
  if (given.type === "APP_COOKIE" ? given.cookie_name : given.cookie_name === undefined) return given;
  // The plugin raises a plain ValueError.
  throw new ApiError(500, "Request Failed: internal server error while processing your request.");
}

function checkPool(
  { neutron: { lbaas }, caller }: Context,
  vip: Pick<Vip, "id" | "project_id" | "pool_id" | "protocol">,
): void {
  const pool = lbaas.pools.find(vip.pool_id, caller);
  if (pool.project_id !== vip.project_id) throw forbidden("Not authorized.", "NotAuthorized");
  if (pool.protocol !== vip.protocol) {
    throw badRequest(`Protocol ${vip.protocol} does not match pool protocol ${pool.protocol}`, "ProtocolMismatch");
  }
  if (lbaas.vips.where("pool_id", pool.id).some(({ id }) => id !== vip.id)) {
    throw new ApiError(500, `Another Vip already exists for pool ${pool.id}`, "VipExists");
  }
}

export const vips: Resource = defineKind({
  ...lbaasCollection("vip"),
  attributes: {
    name: editable(check.text),
    pool_id: editable(check.uuid),
    subnet_id: required(check.uuid),
    address: fixed(check.nullable(check.address)),
    protocol: required(protocol),
    protocol_port: required(check.range(1, 65535)),
    session_persistence: editable(check.nullable(persistence)),
    connection_limit: editable(check.range(-1, 2 ** 31 - 1)),
    admin_state_up: editable(check.boolean),
    port_id: computed(),
    status: computed(),
  },
  collection: ({ lbaas }) => lbaas.vips,
  create(context, input, standard) {
    const { neutron, caller } = context;
    const draft = {
      ...standard,
      ...NEW_OBJECT,
      name: "",
      connection_limit: -1,
      ...input,
      ...mandatory(input, "pool_id"),
    };
    checkPool(context, draft);
    const session_persistence = storedPersistence(input.session_persistence);
    const subnet = neutron.subnets.find(input.subnet_id, caller);
    const port = addPort(neutron, neutron.networks.referenced(subnet.network_id), standardFields(standard.project_id), {
      name: `vip-${standard.id}`,
      device_owner: "neutron:LOADBALANCER",
      fixed_ips: [{ subnet_id: subnet.id, ip_address: input.address ?? undefined }],
    });
    const address = port.fixed_ips[0]?.ip_address ?? "";
    return deploy(neutron, neutron.lbaas.vips, { ...draft, session_persistence, address, port_id: port.id });
  },
  update(context, vip, input) {
    checkPool(context, { ...vip, ...input });
    // The plugin ends the persistence of a VIP whose update does not repeat it.
    const session_persistence = storedPersistence(input.session_persistence);
    redeploy(context.neutron, context.neutron.lbaas.vips, vip);
    return { ...input, session_persistence };
  },
  remove: ({ neutron }, { port_id }) => removePort(neutron, neutron.ports.referenced(port_id)),
});
