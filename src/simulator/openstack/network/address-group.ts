import { formatCidr, parseCidr } from "../../core/ip.ts";
import { badRequest, conflict, notFound } from "../api/errors.ts";
import { repr } from "../api/values.ts";
import { editable, fixed } from "./attributes.ts";
import * as check from "./checks.ts";
import { defineKind, type Resource } from "./kind.ts";

const addressList = check.uniqueList(check.cidr);

export const addressGroups: Resource = defineKind({
  singular: "address_group",
  plural: "address_groups",
  extension: "address-group",
  lacks: ["tags"],
  attributes: { name: editable(check.text), addresses: fixed(addressList) },
  collection: (neutron) => neutron.addressGroups,
  create: ({ neutron }, { name = "", addresses = [] }, standard) =>
    neutron.addressGroups.add({ ...standard, name, addresses: normalised(addresses) }),
  remove({ neutron }, { id }) {
    if (neutron.rules.count("remote_address_group_id", id) === 0) return;
    throw conflict(`Address group ${id} is in use on one or more security group rules.`, "AddressGroupInUse");
  },
  actions: {
    add_addresses({ neutron }, group, body, show) {
      const added = addressesIn(body);
      const present = added.filter((address) => group.addresses.includes(address));
      if (present.length > 0) {
        throw badRequest(
          `Addresses ${repr(present)} already exist in the address group ${group.id}.`,
          "AddressesAlreadyExist",
        );
      }
      neutron.addressGroups.revise(group, { addresses: [...group.addresses, ...added] });
      return show();
    },
    remove_addresses({ neutron }, group, body, show) {
      const removed = addressesIn(body);
      const missing = removed.filter((address) => !group.addresses.includes(address));
      if (missing.length > 0) {
        throw notFound(`Addresses ${repr(missing)} not found in the address group ${group.id}.`, "AddressesNotFound");
      }
      neutron.addressGroups.revise(group, {
        addresses: group.addresses.filter((address) => !removed.includes(address)),
      });
      return show();
    },
  },
});

function addressesIn(body: unknown): string[] {
  return normalised(addressList(check.anyDictionary(body, "body").addresses, "addresses"));
}

function normalised(addresses: readonly string[]): string[] {
  return [...new Set(addresses.map((cidr) => formatCidr(parseCidr(cidr))))];
}
