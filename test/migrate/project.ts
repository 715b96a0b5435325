import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { requiring, World } from "../packaged/world.ts";

export const THEIRS = "terraform-provider-openstack/openstack";
export const OURS = "freehold.internal/freehold/openstack";

export const pinned = (version: string) => requiring({ openstack: `source = "${THEIRS}", version = "${version}"` });

/** A state with a network under each address. Each holds a secret that no output may show. */
export function stateOf(...addresses: string[]): string {
  const resources = addresses.map((address, index) => ({
    mode: "managed",
    type: "openstack_networking_network_v2",
    name: `n${index}`,
    provider: `provider["${address}"]`,
    instances: [{ schema_version: 0, attributes: { id: String(index), description: "s3cret" } }],
  }));
  return JSON.stringify({ version: 4, terraform_version: "1.5.0", serial: 1, lineage: "test", outputs: {}, resources });
}

export function addressesIn(state: string): string[] {
  return JSON.parse(state).resources.map(({ provider }: { provider: string }) => provider.split('"')[1]);
}

export class Project extends World {
  read(name: string): string {
    return readFileSync(join(this.project, name), "utf8");
  }

  write(name: string, text: string): void {
    writeFileSync(join(this.project, name), text);
  }

  /** Runs `freehold migrate --json`, and gives the report with the exit status. */
  async migrate(flags = "") {
    const { status, output } = await this.sh(`freehold migrate --json ${flags} 2>../stderr`);
    return { status, ...JSON.parse(output) };
  }

  /** Has a shell command run, once, before the engine converts this workspace. `$REAL` is the engine. */
  before(workspace: string, command: string): void {
    const name = this.env.ENGINE;
    const script = `#!/bin/sh
REAL=${this.path(`bin/${name}`)}
if [ "$2 $TF_WORKSPACE" = "replace-provider ${workspace}" ] && mkdir ../once 2>/dev/null; then ${command}; fi
exec "$REAL" "$@"
`;
    this.env.FREEHOLD_ENGINE = this.path(`${name}-1`);
    writeFileSync(this.env.FREEHOLD_ENGINE, script, { mode: 0o755 });
  }
}
