import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { shellWord } from "../engine/shell.ts";
import type { Host } from "./host.ts";
import { quoted } from "./text.ts";

/**
 * Writes the hosts' ssh config beneath `dir`, and gives its path. The file is named after its content, so that an
 * inventory in use keeps its own when another workspace or a later state is read in the same folder.
 */
export function writeSshConfig(hosts: Host[], dir: string): string {
  const folder = resolve(dir, ".freehold");
  if (/["\\\p{Cc}]|\$\{/u.test(folder)) {
    throw new Error(
      `An ssh config cannot name ${quoted(folder)}: it has a quote, backslash, control character or "\${".`,
    );
  }
  const digest = createHash("sha256")
    .update(sshConfig(hosts, folder, ""))
    .digest("hex");
  const file = join(folder, `ssh-${digest.slice(0, 16)}.conf`);
  const draft = `${file}.${randomUUID()}`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, ".gitignore"), "*\n");
    // An ssh that is starting must not read half of it.
    writeFileSync(draft, sshConfig(hosts, folder, file), { mode: 0o600 });
    renameSync(draft, file);
  } catch (cause) {
    throw new Error(`Cannot write the ssh config in ${folder}: ${(cause as Error).message}.`, { cause });
  }
  return file;
}

/** ssh keeps the first value that it reads for an option, so the user's own config can only add to this one. */
function sshConfig(hosts: Host[], folder: string, file: string): string {
  const literal = (text: string) => text.replaceAll("%", "%%");
  const blocks = hosts.map(({ id, address, user, via }) => [
    `Host ${id}`,
    `  HostName ${address}`,
    `  HostKeyAlias ${id}`,
    user && `  User ${user}`,
    // ProxyJump would hand this file's path to a shell without quotes.
    via && `  ProxyCommand ssh -F ${literal(shellWord(file))} -W '[%h]:%p' ${via.id}`,
  ]);
  const knownHosts = join(folder, "known_hosts");
  const shared = [
    "Host *",
    `  UserKnownHostsFile "${literal(knownHosts)}"`,
    // Many an ansible.cfg overrides the line above with /dev/null, which would make every contact the first.
    // This option expands no tokens.
    `  GlobalKnownHostsFile "${knownHosts}" /etc/ssh/ssh_known_hosts`,
    "  StrictHostKeyChecking accept-new",
    "  CheckHostIP no",
    "  ForwardAgent no",
    // A shared connection is found by address, and would skip the check of the host key.
    "  ControlPath none",
    "  Include ~/.ssh/config",
  ];
  const sections = [["# Written by Freehold from state. Changes are overwritten."], ...blocks, shared];
  return sections.map((lines) => `${lines.filter(Boolean).join("\n")}\n`).join("\n");
}
