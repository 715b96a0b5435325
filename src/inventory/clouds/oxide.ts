import type { Report, Server } from "../server.ts";
import { current, type Instance, ofType } from "../state.ts";
import { groupBy, isRecord, textAt, textsAt, valuesAt } from "../values.ts";

export function oxideServers(state: Instance[], report: Report): Server[] {
  const floatingIps = groupBy(current(state, "oxide_floating_ip", "data.oxide_floating_ip"), (ip) => textAt(ip, "id"));
  const lookups = groupBy(current(state, "data.oxide_instance_external_ips"), (ips) => textAt(ips, "instance_id"));

  return ofType(state, "oxide_instance").map((instance) => {
    const { attributes } = instance;
    const id = textAt(attributes, "id");
    const floating = [
      ...textsAt(attributes, "external_ips.floating.id").map((ip) => textAt(floatingIps.get(ip)?.[0], "ip")),
      ...valuesAt(lookups.get(id)?.[0], "external_ips")
        // A source NAT address is shared, and takes no connections.
        .filter((ip) => textAt(ip, "kind") !== "snat")
        .map((ip) => textAt(ip, "ip")),
    ].filter(Boolean);
    const asked = ["external_ips.ephemeral", "external_ips.floating"].flatMap((path) => valuesAt(attributes, path));
    if (asked.length > 0 && floating.length === 0) {
      report(`the external address of ${instance.address} is not in state. Add a data "oxide_instance_external_ips".`);
    }
    return { instance, id, name: textAt(attributes, "name"), fixed: fixedAddresses(attributes), floating, tags: [] };
  });
}

function fixedAddresses(attributes: Record<string, unknown>): string[] {
  const primary = valuesAt(attributes, "attached_network_interfaces")
    .filter(isRecord)
    .flatMap((byName) => Object.values(byName))
    .find((nic) => isRecord(nic) && nic.primary === true);
  // The last is where the incumbent's earlier releases keep it.
  return [
    ...textsAt(primary, "ip_stack.v4.ip", "ip_stack.v6.ip"),
    ...textsAt(attributes, "network_interfaces.ip_address"),
  ];
}
