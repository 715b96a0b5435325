// Ansible evaluates templates in an inventory's strings, so they are marked as unsafe.
import { shellWord } from "../engine/shell.ts";
import type { Host } from "./host.ts";
import { membersByGroup } from "./inventory.ts";
import { quoted, wellFormed } from "./text.ts";

/** All that is exported about a host. */
function variablesOf(host: Host, sshConfig: string): [string, string | true][] {
  const variables = {
    ansible_host: host.address,
    // Ansible shares connections by this value, and neither a name nor a private address is unique across states.
    ansible_ssh_host: host.id,
    ansible_user: host.user,
    ansible_ssh_common_args: `-F ${shellWord(sshConfig)}`,
    // An ansible.cfg that turns the check off would outrank the ssh config.
    ansible_ssh_host_key_checking: true as const,
    freehold_id: host.id,
    freehold_name: wellFormed(host.cloudName),
    freehold_resource: host.resource,
    freehold_private_ip: host.privateIp,
    freehold_public_ip: host.publicIp,
  };
  return Object.entries(variables).filter((entry): entry is [string, string | true] => entry[1] !== undefined);
}

function markedVariables(host: Host, sshConfig: string): object {
  return Object.fromEntries(
    variablesOf(host, sshConfig).map(([name, value]) => [name, value === true ? value : { __ansible_unsafe: value }]),
  );
}

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
const namesOf = (hosts: Host[]): string[] => hosts.map(({ name }) => name);

/** An inventory script's answer to `--host`. */
export function hostJson(host: Host, sshConfig: string): string {
  return json(markedVariables(host, sshConfig));
}

/** An inventory script's answer to `--list`. */
export function listJson(hosts: Host[], sshConfig: string): string {
  const groups = [...membersByGroup(hosts)].map(([group, members]) => [group, { hosts: namesOf(members) }]);
  const hostvars = Object.fromEntries(hosts.map((host) => [host.name, markedVariables(host, sshConfig)]));
  return json({ all: { hosts: namesOf(hosts) }, ...Object.fromEntries(groups), _meta: { hostvars } });
}

/**
 * Ansible 2.19 ignores the quotes after `!unsafe`, and reads `1_0` or `1:2:3:4:5:6:7:8` as a number. All that YAML
 * gives a type is in this alphabet, which can spell no template, so such text goes without the tag.
 */
const INERT = /^[\w\s.:+~=<!&*-]*$/;

function yamlValue(value: string | true): string {
  if (value === true) return "true";
  return INERT.test(value) ? quoted(value) : `!unsafe ${quoted(value)}`;
}

/** A static inventory. Names are quoted, since Ansible's YAML reads `no` and `1_0` as other things than text. */
export function staticYaml(hosts: Host[], sshConfig: string): string {
  const hostLines = hosts.flatMap((host) => [
    `    ${quoted(host.name)}:`,
    ...variablesOf(host, sshConfig).map(([name, value]) => `      ${name}: ${yamlValue(value)}`),
  ]);
  const groupLines = [...membersByGroup(hosts)].flatMap(([group, members]) => [
    `    ${quoted(group)}:`,
    "      hosts:",
    ...members.map(({ name }) => `        ${quoted(name)}:`),
  ]);
  return ["all:", "  hosts:", ...hostLines, "  children:", ...groupLines, ""].join("\n");
}
