// The actions that give a share network its security services.
import type { Actions } from "../api/actions.ts";
import { accepted, type Call, type Reply } from "../api/call.ts";
import { badRequest, conflict, forbidden, notFound } from "../api/errors.ts";
import { boolean, openObject, string } from "../api/schema.ts";
import { findOwn, type Manila, type SecurityService, type ShareNetwork } from "./state.ts";
import { bodyOf } from "./wire.ts";

const schema = openObject({
  security_service_id: string(),
  current_service_id: string(),
  new_service_id: string(),
  reset_operation: boolean,
});

interface Change {
  readonly coming: SecurityService;
  readonly leaving: SecurityService | undefined;
  readonly key: string;
}

export function serviceActions(
  manila: Manila,
  call: Call,
  show: (call: Call, network: ShareNetwork) => Reply,
): Actions<ShareNetwork> {
  const { networks, securityServices, region } = manila;
  const find = (id = ""): SecurityService =>
    findOwn(securityServices, id, call.caller, notFound(`Security service ${id} could not be found.`));

  function changeOf(action: string, network: ShareNetwork): Change {
    const { security_service_id, current_service_id, new_service_id } = bodyOf(call, action, schema);
    const isSwap = action.startsWith("update");
    const coming = find(isSwap ? new_service_id : security_service_id);
    const leaving = isSwap ? find(current_service_id) : undefined;
    if (network.status !== "active") {
      throw badRequest(`The share network ${network.id} used isn't in an 'active' state.`);
    }
    const holder = network.services.find(({ type }) => type === coming.type);
    if (holder === leaving) return { coming, leaving, key: `${coming.id} ${leaving?.id}` };
    throw conflict(
      leaving
        ? "Invalid security service: A security service can only be replaced by one of the same type."
        : "Invalid security service: Cannot add security service to share network. Security service with " +
            `'${coming.type}' type already added to '${network.id}' share network`,
    );
  }

  /** The first check only asks the back ends. */
  function check(action: string, network: ShareNetwork): Reply {
    const { key } = changeOf(action, network);
    if (!manila.hasServer(network)) return accepted({ compatible: true });
    if (bodyOf(call, action, schema).reset_operation) network.checked.delete(key);
    const compatible = network.checked.has(key) || null;
    network.checked.add(key);
    return accepted({ compatible });
  }

  function apply(action: string, network: ShareNetwork): Reply {
    const isInUse = manila.hasServer(network);
    if (isInUse && !call.version.atLeast("2.63"))
      throw forbidden("Cannot add security services. Share network is used.");
    const { coming, leaving, key } = changeOf(action, network);
    if (isInUse) {
      if (!network.checked.delete(key)) {
        throw badRequest(
          `The share network ${network.id} cannot start the update process since no check operation was found.`,
        );
      }
      networks.update(network, { status: "network_change" });
      region.clock.later(() => networks.update(network, { status: "active" }));
    }
    networks.update(network, { services: [...network.services.filter((service) => service !== leaving), coming] });
    return { ...show(call, network), status: leaving ? 202 : 200 };
  }

  function remove(network: ShareNetwork): Reply {
    if (manila.hasServer(network)) throw forbidden("Cannot remove security services. Share network is used.");
    const leaving = find(bodyOf(call, "remove_security_service", schema).security_service_id);
    if (!network.services.includes(leaving)) {
      throw badRequest(`Failed to dissociate share network ${network.id} and security service ${leaving.id}.`);
    }
    return show(
      call,
      networks.update(network, { services: network.services.filter((service) => service !== leaving) }),
    );
  }

  return {
    add_security_service: (_, network) => apply("add_security_service", network),
    remove_security_service: (_, network) => remove(network),
    ...call.version.since<Actions<ShareNetwork>>("2.63", {
      add_security_service_check: (_, network) => check("add_security_service_check", network),
      update_security_service: (_, network) => apply("update_security_service", network),
      update_security_service_check: (_, network) => check("update_security_service_check", network),
    }),
  };
}
