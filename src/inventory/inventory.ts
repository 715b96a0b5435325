import { isIP } from "node:net";
import { azureServers } from "./clouds/azure.ts";
import { nutanixServers } from "./clouds/nutanix.ts";
import { openstackServers } from "./clouds/openstack.ts";
import { oxideServers } from "./clouds/oxide.ts";
import { groupNamer, type Host, hostOf, RESERVED_NAMES } from "./host.ts";
import type { Report } from "./server.ts";
import type { Instance } from "./state.ts";
import { shown } from "./text.ts";
import { groupBy } from "./values.ts";

const CLOUDS = [openstackServers, nutanixServers, oxideServers, azureServers];
const BASTION = "bastion";
const HOST_NAME = /^[A-Za-z\d][\w.-]{0,252}$/;

export interface Inventory {
  /** A group's hosts keep the order of state, so that its first stays first as it grows. */
  hosts: Host[];
  /** What was skipped or changed, and why: a line each. */
  notes: string[];
}

export function buildInventory(state: Instance[]): Inventory {
  const notes = new Set<string>();
  const report: Report = (line) => notes.add(line);
  const groupsOf = groupNamer(report);
  const byId = new Map<string, Host>();
  let wantsBastion = false;

  for (const server of CLOUDS.flatMap((serversIn) => serversIn(state, report))) {
    const groups = groupsOf(server);
    wantsBastion ||= groups.includes(BASTION);
    const host = hostOf(server, groups);
    const skip = (reason: string) => report(`skipped ${server.instance.address} (${shown(server.name)}): ${reason}.`);
    if (typeof host === "string") skip(host);
    else if (byId.has(host.id)) skip(`it is the same server as ${byId.get(host.id)?.resource}`);
    else byId.set(host.id, host);
  }

  const hosts = [...byId.values()];
  settleNames(hosts, report);
  return { hosts: wantsBastion ? behindBastion(hosts, report) : hosts, notes: [...notes] };
}

/** Each group's hosts. */
export function membersByGroup(hosts: Host[]): Map<string, Host[]> {
  const pairs = hosts.flatMap((host) => host.groups.map((group) => ({ group, host })));
  const groups = groupBy(pairs, ({ group }) => group);
  return new Map([...groups].map(([group, members]) => [group, members.map(({ host }) => host)]));
}

/** No claimant keeps a contested name, so that renaming one server cannot draw another's tasks to it. */
function settleNames(hosts: Host[], report: Report): void {
  const namesakes = groupBy(hosts, ({ name }) => name.toLowerCase());
  const ids = new Set(hosts.map(({ id }) => id));
  const groups = membersByGroup(hosts);

  function objection(host: Host): string | undefined {
    const name = host.name.toLowerCase();
    if (!HOST_NAME.test(host.name)) return "is not a plain host name";
    if (RESERVED_NAMES.includes(name) || isIP(name)) return "has a meaning of its own to Ansible";
    if (namesakes.get(name)?.length !== 1 || (ids.has(name) && name !== host.id)) return "is another host's too";
    // In a pattern, Ansible takes the host and passes over the group.
    if (groups.get(host.name)?.some((member) => member !== host)) return "would hide the group of that name";
    return undefined;
  }

  for (const host of hosts) {
    const reason = objection(host);
    if (!reason) continue;
    report(`${host.resource} is listed by its id, ${host.id}: its name ${shown(host.name)} ${reason}.`);
    host.name = host.id;
  }
}

function behindBastion(hosts: Host[], report: Report): Host[] {
  const members = hosts.filter(({ groups }) => groups.includes(BASTION));
  const bastion = members.find(({ publicIp }) => publicIp) ?? members[0];
  if (bastion && members.length > 1) report(`the group ${BASTION} has ${members.length} hosts. Using ${bastion.name}.`);
  if (bastion && !bastion.publicIp) report(`the bastion has no public address in state. Using ${bastion.address}.`);

  return hosts.flatMap((host) => {
    if (host.publicIp || host === bastion) return [host];
    if (bastion) return [{ ...host, via: bastion }];
    // On the operator's own network, its private address may be some other machine's.
    report(
      `skipped ${host.resource} (${shown(host.cloudName)}): it has no public address, and the bastion was skipped.`,
    );
    return [];
  });
}
