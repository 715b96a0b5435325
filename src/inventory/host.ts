// Whoever can rename or tag a server writes to the inventory. What reaches ssh or names a group is checked here.
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import type { Report, Server } from "./server.ts";
import { shown } from "./text.ts";

const ID = /^[a-z\d][a-z\d-]{0,63}$/;
const USER = /^\w[\w.-]{0,63}$/;
const GROUP = /^[A-Za-z][\w.-]{0,252}$/;
const GROUP_KEYS = ["groups", "kubespray_groups"];
/** These lead to the operator's own machine or link, if anywhere. */
const UNUSABLE_RANGES = ["unspecified", "loopback", "linkLocal", "multicast", "broadcast"];

/** A host or group called localhost would get the tasks and secrets that a playbook keeps to the operator's machine. */
export const RESERVED_NAMES: string[] = ["all", "ungrouped", "localhost"];

export interface Host {
  /** In the inventory: the cloud's name if that is safe and unambiguous, else the id. */
  name: string;
  id: string;
  /** Unchecked text, as is `resource`. */
  cloudName: string;
  resource: string;
  /** Where ssh connects. */
  address: string;
  privateIp: string | undefined;
  publicIp: string | undefined;
  user: string | undefined;
  groups: string[];
  /** The bastion through which it is reached. */
  via?: Host;
}

/** The server as a host, or the reason why it cannot be one. */
export function hostOf(server: Server, groups: string[]): Host | string {
  if (server.instance.isDeposed) return "it has been replaced, and waits to be destroyed";
  const id = server.id.toLowerCase();
  if (!ID.test(id)) return id ? `its id ${shown(server.id)} is not letters, digits and dashes` : "it has no id";

  const privateIp = bestOf(server.fixed);
  const isOnInternet = privateIp !== undefined && ipaddr.process(privateIp).range() === "unicast";
  const publicIp = bestOf(server.floating) ?? (isOnInternet ? privateIp : undefined);
  const address = publicIp ?? privateIp;
  if (!address) {
    const found = [...server.floating, ...server.fixed].find(Boolean);
    return found ? `${shown(found)} is not an IP address that ssh can use` : "state has no address for it";
  }

  const users = new Set(server.tags.filter(([key, value]) => key === "ssh_user" && value).map(([, value]) => value));
  if (users.size > 1) return "it has more than one ssh_user";
  const [user = server.user || undefined] = users;
  if (user !== undefined && !USER.test(user)) return `its user ${shown(user)} is not a plain user name`;

  const resource = server.instance.address;
  return { name: server.name, id, cloudName: server.name, resource, address, privateIp, publicIp, user, groups };
}

/** The first usable address, with IPv4 before IPv6. A zone, after a percent sign, is free text. */
function bestOf(addresses: string[]): string | undefined {
  const usable = addresses.filter(
    (ip) => isIP(ip) && !ip.includes("%") && !UNUSABLE_RANGES.includes(ipaddr.process(ip).range()),
  );
  return usable.find((ip) => isIP(ip) === 4) ?? usable[0];
}

/** Gives a server's groups as Ansible spells them, and reports spellings that meet, across all its calls. */
export function groupNamer(report: Report): (server: Server) => string[] {
  const spellings = new Map<string, string>();
  return ({ instance, tags }) => {
    const listed = tags.filter(([key]) => GROUP_KEYS.includes(key)).flatMap(([, value]) => value.split(","));
    const groups = new Set<string>();
    for (const text of [instance.label, ...listed].map((each) => each.trim()).filter(Boolean)) {
      if (!GROUP.test(text) || RESERVED_NAMES.includes(text)) {
        report(`left ${instance.address} out of the group ${shown(text)}: a group cannot have that name.`);
        continue;
      }
      const group = text.replace(/[.-]/g, "_");
      const first = spellings.get(group) ?? text;
      if (first !== text) report(`the groups ${shown(first)} and ${shown(text)} are both ${group} in Ansible.`);
      spellings.set(group, first);
      groups.add(group);
    }
    return [...groups];
  };
}
