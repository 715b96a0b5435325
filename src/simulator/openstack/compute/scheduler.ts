import type { Flavor, Server } from "./model.ts";
import { HOSTS, type Nova } from "./state.ts";

export const NO_VALID_HOST: string = "No valid host was found. There are not enough hosts available.";

/** A host holds any number of servers, but none larger than itself. */
export const HOST_SIZE: Pick<Flavor, "vcpus" | "ram" | "disk"> = { vcpus: 1000, ram: 800_000, disk: 600_000 };

/** The best of the hosts for the server, or undefined if its size or its group rules them all out. */
export function chooseHost(
  nova: Nova,
  server: Server,
  flavor: Flavor,
  hosts: readonly string[] = HOSTS,
): string | undefined {
  if (flavor.vcpus > HOST_SIZE.vcpus || flavor.ram > HOST_SIZE.ram || flavor.disk > HOST_SIZE.disk) return undefined;
  const group = nova.groups.get(server.groupId);
  const peers = group ? nova.servers.where("groupId", group.id).filter((peer) => peer !== server && peer.host) : [];
  const peersOn = (host: string): number => peers.filter((peer) => peer.host === host).length;
  const allowed = hosts.filter((host) => {
    if (group?.policy === "affinity") return peers.length === 0 || peersOn(host) > 0;
    return group?.policy !== "anti-affinity" || peersOn(host) < (group.rules.max_server_per_host ?? 1);
  });
  const attraction = group?.policy === "soft-affinity" ? -1 : 1;
  const load = (host: string): number => nova.servers.count("host", host);
  return allowed.toSorted((a, b) => attraction * (peersOn(a) - peersOn(b)) || load(a) - load(b))[0];
}
