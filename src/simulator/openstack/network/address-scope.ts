import type { IpVersion } from "../../core/ip.ts";
import { omit } from "../../core/json.ts";
import { type ApiError, badRequest, conflict } from "../api/errors.ts";
import { editable, OPTIONAL_ATTRIBUTES, required } from "./attributes.ts";
import * as check from "./checks.ts";
import { defineKind, type Resource } from "./kind.ts";
import type { Neutron } from "./state.ts";

export const addressScopes: Resource = defineKind({
  singular: "address_scope",
  plural: "address_scopes",
  extension: "address-scope",
  lacks: OPTIONAL_ATTRIBUTES,
  attributes: {
    name: editable(check.text),
    ip_version: required(check.oneOf(4, 6)),
    shared: editable(check.boolean, { admin: "set", default: false }),
  },
  collection: (neutron) => neutron.addressScopes,
  create({ neutron }, { name = "", ip_version, shared }, standard) {
    neutron.rbac.setPublic("address_scope", standard, shared);
    return neutron.addressScopes.add({ ...standard, name, ip_version });
  },
  update({ neutron, caller }, scope, input) {
    if (input.shared === false && neutron.rbac.allows(scope, caller.projectId)) {
      const message = `Unable to update address scope ${scope.id} : Shared address scope can't be unshared.`;
      throw badRequest(message, "AddressScopeUpdateError");
    }
    neutron.rbac.setPublic("address_scope", scope, input.shared);
    return omit(input, "shared");
  },
  remove({ neutron }, { id }) {
    if (neutron.subnetPools.count("address_scope_id", id) === 0) return;
    throw conflict(
      `Unable to complete operation on address scope ${id}. There are one or more subnet pools in use on the address scope.`,
      "AddressScopeInUse",
    );
  },
  view: ({ neutron, caller }, scope) => ({ shared: neutron.rbac.allows(scope, caller.projectId) }),
});

/** The id of the scope that the network's subnets of one family come from. */
export function scopeOfNetwork(neutron: Neutron, networkId: string, version: IpVersion): string | null {
  const subnet = neutron.subnets.where("network_id", networkId).find(({ ip_version }) => ip_version === version);
  return neutron.subnetPools.get(subnet?.subnetpool_id)?.address_scope_id ?? null;
}

export function scopeAffinityError(): ApiError {
  return badRequest(
    "Subnets of the same address family hosted on the same network must all participate in the same address scope.",
    "NetworkAddressScopeAffinityError",
  );
}
