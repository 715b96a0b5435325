import type { Server } from "../server.ts";
import { current, type Instance, ofType } from "../state.ts";
import { entriesAt, groupBy, textAt, textsAt } from "../values.ts";

/** Each type with and without its API version. */
function spellings(...types: string[]): string[] {
  return types.flatMap((type) => [`${type}_v2`, type]);
}

export function openstackServers(state: Instance[]): Server[] {
  const floating = groupBy(floatingIps(state), ([, server]) => server);
  return ofType(state, ...spellings("openstack_compute_instance")).map((instance) => {
    const { attributes } = instance;
    const id = textAt(attributes, "id");
    // The incumbent puts IPv6 addresses in brackets.
    const addresses = (...paths: string[]) => textsAt(attributes, ...paths).map((ip) => ip.replace(/^\[(.*)]$/, "$1"));
    const held = addresses("network.fixed_ip_v4", "network.fixed_ip_v6");
    const access = addresses("access_ip_v4", "access_ip_v6");
    // Nova lets an access address be set to one that the server does not hold.
    const outer = held.length > 0 ? access.filter((ip) => !held.includes(ip)) : [];
    return {
      instance,
      id,
      name: textAt(attributes, "name"),
      fixed: [...access.filter((ip) => !outer.includes(ip)), ...held],
      floating: [...(floating.get(id) ?? []).map(([ip]) => ip), ...addresses("network.floating_ip"), ...outer],
      tags: tagsOf(attributes),
    };
  });
}

function tagsOf(attributes: Record<string, unknown>): Server["tags"] {
  const metadata = new Map([...entriesAt(attributes, "metadata"), ...entriesAt(attributes, "all_metadata")]);
  const tags = textsAt(attributes, "all_tags", "tags").flatMap((tag): Server["tags"] => {
    const at = tag.indexOf("=");
    return at < 0 ? [] : [[tag.slice(0, at), tag.slice(at + 1)]];
  });
  return [...metadata, ...tags];
}

/** Server ids by address. An address's own record lags behind its association until a refresh, so that comes last. */
function floatingIps(state: Instance[]): Map<string, string> {
  const ports = serversByPort(state);
  const servers = new Map<string, string>();
  const types = spellings(
    "data.openstack_networking_floatingip",
    "openstack_networking_floatingip",
    "openstack_compute_floatingip",
    "openstack_networking_floatingip_associate",
    "openstack_compute_floatingip_associate",
  );
  for (const ip of current(state, ...types)) {
    const server = textAt(ip, "instance_id") || ports.get(textAt(ip, "port_id"));
    servers.set(textAt(ip, "floating_ip", "address"), server ?? "");
  }
  servers.delete("");
  return servers;
}

/** A port's `device_id` lags likewise. */
function serversByPort(state: Instance[]): Map<string, string> {
  const servers = new Map<string, string>();
  for (const port of current(state, ...spellings("data.openstack_networking_port", "openstack_networking_port"))) {
    servers.set(textAt(port, "id"), textAt(port, "device_id"));
  }
  for (const attachment of current(state, ...spellings("openstack_compute_interface_attach"))) {
    servers.set(textAt(attachment, "port_id"), textAt(attachment, "instance_id"));
  }
  for (const server of current(state, ...spellings("openstack_compute_instance"))) {
    for (const port of textsAt(server, "network.port")) servers.set(port, textAt(server, "id"));
  }
  servers.delete("");
  return servers;
}
