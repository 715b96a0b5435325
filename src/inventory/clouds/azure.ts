import { createHash } from "node:crypto";
import type { Report, Server } from "../server.ts";
import { current, type Instance, ofType } from "../state.ts";
import { entriesAt, groupBy, textAt, textsAt, valuesAt } from "../values.ts";

const MACHINES = ["azurerm_linux_virtual_machine", "azurerm_windows_virtual_machine", "azurerm_virtual_machine"];
const SCALE_SETS = [...MACHINES, "azurerm_orchestrated_virtual_machine"].map((type) => `${type}_scale_set`);
const PRIVATE = ["private_ip_address", "private_ip_addresses"];
const PUBLIC = ["public_ip_address", "public_ip_addresses"];
const USER = ["admin_username", "os_profile.admin_username", "os_profile.linux_configuration.admin_username"];

export function azureServers(state: Instance[], report: Report): Server[] {
  return [...machines(state), ...scaleSetMembers(state, report)];
}

/** Finds objects of these types by their resource ids, in which Azure ignores case. */
function lookup(state: Instance[], ...types: string[]): (id: string) => unknown {
  const objects = groupBy(current(state, ...types), (object) => textAt(object, "id").toLowerCase());
  return (id) => objects.get(id.toLowerCase())?.[0];
}

function machines(state: Instance[]): Server[] {
  const nicOf = lookup(state, "azurerm_network_interface", "data.azurerm_network_interface");
  // A dynamic address is given after its resource was made, so a data source knows more.
  const publicIpOf = lookup(state, "data.azurerm_public_ip", "azurerm_public_ip");

  return ofType(state, ...MACHINES).map((instance) => {
    const { attributes: vm } = instance;
    const nics = textsAt(vm, "primary_network_interface_id", "network_interface_ids").map(nicOf);
    const publicIps = nics.flatMap((nic) => textsAt(nic, "ip_configuration.public_ip_address_id")).map(publicIpOf);
    return {
      instance,
      id: textAt(vm, "virtual_machine_id") || digestOf(textAt(vm, "id")),
      name: textAt(vm, "name"),
      fixed: [vm, ...nics].flatMap((holder) => textsAt(holder, ...PRIVATE)),
      floating: [...textsAt(vm, ...PUBLIC), ...publicIps.flatMap((ip) => textsAt(ip, "ip_address"))],
      tags: entriesAt(vm, "tags"),
      user: textAt(vm, ...USER),
    };
  });
}

/** `azurerm_virtual_machine` has only a resource id, which is a path and no name for a host. */
function digestOf(resourceId: string): string {
  return resourceId && createHash("sha256").update(resourceId.toLowerCase()).digest("hex").slice(0, 32);
}

function scaleSetMembers(state: Instance[], report: Report): Server[] {
  const listingOf = lookup(state, "data.azurerm_virtual_machine_scale_set");
  return ofType(state, ...SCALE_SETS).flatMap((instance) => {
    const { attributes: set, address } = instance;
    const listing = listingOf(textAt(set, "id"));
    const members = valuesAt(listing, "instances");
    const [size] = [...valuesAt(set, "instances"), ...valuesAt(set, "sku.capacity")];
    if (!listing && size !== 0) {
      report(`skipped ${address}: its members are not in state. Add a data "azurerm_virtual_machine_scale_set".`);
    } else if (typeof size === "number" && members.length < size) {
      report(`skipped members of ${address}: its data source lists ${members.length} of ${size}. Refresh the state.`);
    }
    return members.map((member) => ({
      instance,
      id: textAt(member, "virtual_machine_id"),
      name: textAt(member, "name"),
      fixed: textsAt(member, ...PRIVATE),
      floating: textsAt(member, ...PUBLIC),
      tags: entriesAt(set, "tags"),
      user: textAt(set, ...USER),
    }));
  });
}
