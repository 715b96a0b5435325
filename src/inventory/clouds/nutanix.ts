import type { Report, Server } from "../server.ts";
import { current, type Instance, ofType } from "../state.ts";
import { shown } from "../text.ts";
import { groupBy, textAt, textsAt, valuesAt } from "../values.ts";

const NIC_NETWORKS = [
  "nics.nic_network_info.virtual_ethernet_nic_network_info",
  "nics.nic_network_info.dp_offload_nic_network_info",
  "nics.network_info",
];

export function nutanixServers(state: Instance[], report: Report): Server[] {
  const floatingIps = groupBy(current(state, "nutanix_floating_ip_v2", "data.nutanix_floating_ip_v2"), (ip) =>
    textAt(ip, "association.vm_nic_association.vm_nic_reference", "vm_nic_reference"),
  );
  const floatingAt = (nics: string[]) =>
    nics
      .flatMap((nic) => floatingIps.get(nic) ?? [])
      .flatMap((ip) => textsAt(ip, "floating_ip.ipv4.value", "floating_ip.ipv6.value", "floating_ip_value"));

  const v3 = ofType(state, "nutanix_virtual_machine").map((instance): Server => {
    const { attributes: vm } = instance;
    const nics = [...valuesAt(vm, "nic_list_status"), ...valuesAt(vm, "nic_list")];
    return {
      instance,
      id: textAt(vm, "id"),
      name: textAt(vm, "name"),
      fixed: nics.flatMap(v3Addresses),
      floating: [...floatingAt(textsAt(vm, "nic_list_status.uuid")), ...textsAt(vm, "nic_list_status.floating_ip")],
      tags: valuesAt(vm, "categories").map((category) => [textAt(category, "name"), textAt(category, "value")]),
    };
  });

  const categories = categoriesById(state);
  const unknown = new Set<string>();
  const v2 = ofType(state, "nutanix_virtual_machine_v2").map((instance): Server => {
    const { attributes: vm } = instance;
    const ids = textsAt(vm, "categories.ext_id");
    for (const id of ids) if (!categories.has(id)) unknown.add(id);
    return {
      instance,
      id: textAt(vm, "ext_id", "id"),
      name: textAt(vm, "name"),
      fixed: NIC_NETWORKS.flatMap((path) => valuesAt(vm, path)).flatMap(v2Addresses),
      floating: floatingAt(textsAt(vm, "nics.ext_id")),
      tags: ids.map((id) => categories.get(id)).filter((tag) => tag !== undefined),
    };
  });
  for (const id of unknown) {
    report(`category ${shown(id)} is not in state, so it gives no group or user. Add a data "nutanix_category_v2".`);
  }
  return [...v3, ...v2];
}

function v3Addresses(nic: unknown): string[] {
  const isLearned = (endpoint: unknown) => Number(textAt(endpoint, "type") === "LEARNED");
  return valuesAt(nic, "ip_endpoint_list")
    .sort((a, b) => isLearned(a) - isLearned(b))
    .map((endpoint) => textAt(endpoint, "ip"));
}

/** A guest may also be seen with an address that moves between VMs, so the assigned one leads if it is in use. */
function v2Addresses(network: unknown): string[] {
  const assigned = textsAt(network, "ipv4_config.ip_address.value");
  const learned = textsAt(network, "ipv4_info.learned_ip_addresses.value");
  const ipv6 = textsAt(network, "ipv6_info.learned_ipv6_addresses.value");
  return [...assigned.filter((ip) => learned.includes(ip)), ...learned, ...assigned, ...ipv6];
}

function categoriesById(state: Instance[]): Map<string, [string, string]> {
  const categories = [
    ...current(state, "data.nutanix_categories_v2").flatMap((list) => valuesAt(list, "categories")),
    ...current(state, "data.nutanix_category_v2", "nutanix_category_v2"),
  ];
  return new Map(categories.map((one) => [textAt(one, "ext_id", "id"), [textAt(one, "key"), textAt(one, "value")]]));
}
