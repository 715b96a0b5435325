import { openstack } from "../../../src/providers/openstack/provider.ts";
import { drive } from "../../support/driver.ts";

/** A provider with `enable_logging`, and what it has logged. */
export async function logged(env) {
  const lines: string[] = [];
  const { definition } = openstack;
  const configure = (settings, host) => definition.configure(settings, { ...host, log: (_, line) => lines.push(line) });
  const provider = await drive({ ...openstack, definition: { ...definition, configure } }, env, {
    enable_logging: true,
  });
  return { provider, log: () => lines.join("\n") };
}
