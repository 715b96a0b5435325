import { isCidr } from "../../../core/ip.ts";
import { badRequest } from "../../api/errors.ts";
import { repr, UUID } from "../../api/values.ts";
import { editable, fixed, required } from "../attributes.ts";
import * as check from "../checks.ts";
import { defineKind, type Resource } from "../kind.ts";
import { ownDescription, TAGS_AND_HISTORY } from "../plugin-attributes.ts";
import type { Context } from "../state.ts";
import { Vpnaas } from "./state.ts";

function checkEndpoint({ neutron, caller }: Context, type: string, endpoint: string): void {
  const invalid = (why: string): Error =>
    badRequest(`Endpoint '${endpoint}' is invalid for group type '${type}': ${why}`, "InvalidEndpointInEndpointGroup");
  if (type === "cidr" && !isCidr(endpoint)) throw invalid("Invalid CIDR");
  if (type !== "subnet") return;
  if (!UUID.test(endpoint)) throw invalid("Invalid UUID");
  const subnet = neutron.subnets.get(endpoint);
  if (subnet && neutron.subnets.isVisible(subnet, caller)) return;
  throw badRequest(`Subnet ${endpoint} in endpoint group does not exist`, "NonExistingSubnetInEndpointGroup");
}

export const endpointGroups: Resource = defineKind({
  singular: "endpoint_group",
  plural: "endpoint_groups",
  path: "vpn/endpoint-groups",
  extension: "vpn-endpoint-groups",
  lacks: TAGS_AND_HISTORY,
  attributes: {
    name: editable(check.text),
    description: ownDescription,
    type: required(check.oneOf("cidr", "network", "router", "subnet", "vlan")),
    endpoints: fixed(check.list(check.text)),
  },
  collection: (neutron) => neutron.plugin(Vpnaas).endpointGroups,
  create(context, input, standard) {
    const endpoints = input.endpoints?.toSorted() ?? [];
    if (endpoints.length === 0) {
      throw badRequest(`No endpoints specified for endpoint group '${repr(input)}'`, "MissingEndpointForEndpointGroup");
    }
    for (const endpoint of endpoints) checkEndpoint(context, input.type, endpoint);
    return context.neutron.plugin(Vpnaas).endpointGroups.add({ ...standard, name: "", ...input, endpoints });
  },
  remove({ neutron }, { id }) {
    const { connections } = neutron.plugin(Vpnaas);
    if (connections.count("local_ep_group_id", id) + connections.count("peer_ep_group_id", id) === 0) return;
    throw badRequest(`Endpoint group ${id} is in use and cannot be deleted`, "EndpointGroupInUse");
  },
});
