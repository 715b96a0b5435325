import { formatCidr, parseCidr } from "../../core/ip.ts";
import { conflict } from "../api/errors.ts";
import { editable, fixed } from "./attributes.ts";
import * as check from "./checks.ts";
import { defineKind, type Resource } from "./kind.ts";

export const addressGroups: Resource = defineKind({
  singular: "address_group",
  plural: "address_groups",
  extension: "address-group",
  attributes: { name: editable(check.text), addresses: fixed(check.uniqueList(check.cidr)) },
  collection: (neutron) => neutron.addressGroups,
  create: ({ neutron }, { name = "", addresses = [] }, standard) =>
    neutron.addressGroups.add({ ...standard, name, addresses: addresses.map((cidr) => formatCidr(parseCidr(cidr))) }),
  remove({ neutron }, { id }) {
    if (neutron.rules.count("remote_address_group_id", id) === 0) return;
    throw conflict(`Address group ${id} is in use on one or more security group rules.`, "AddressGroupInUse");
  },
  view: () => ({ tags: undefined }),
});
