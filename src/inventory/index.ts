import type { Host } from "./host.ts";
import { buildInventory } from "./inventory.ts";
import type { Report } from "./server.ts";
import { readState, type Source } from "./source.ts";
import { writeSshConfig } from "./ssh-config.ts";
import { shown } from "./text.ts";

export { hostJson, listJson, staticYaml } from "./ansible.ts";

/** The hosts in state, and the path of their ssh config, which it writes. No hosts is an error. */
export async function loadHosts(source: Source, report: Report): Promise<{ hosts: Host[]; sshConfig: string }> {
  const { hosts, notes } = buildInventory(await readState(source));
  for (const note of notes) report(note);
  // Ansible would run a playbook on nothing, and call that success.
  if (hosts.length === 0) throw new Error(`The state has no ${notes.length > 0 ? "usable " : ""}servers.`);
  return { hosts, sshConfig: writeSshConfig(hosts, source.dir) };
}

export function findHost(hosts: Host[], nameOrId: string): Host {
  const host = hosts.find(({ name, id }) => name === nameOrId || id === nameOrId);
  if (!host) throw new Error(`The inventory has no host ${shown(nameOrId)}.`);
  return host;
}
