import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LISTINGS } from "../../src/providers/openstack/listing/index.ts";
import { engineName } from "../packaged/world.ts";
import { useTarget } from "../support/target.ts";
import { adopted, expectOnlyImports, OURS, workspaceOn } from "./support.ts";

const target = useTarget();
const frame = JSON.stringify({
  terraform: { required_providers: { openstack: { source: OURS } } },
  provider: { openstack: {} },
});
const list = (type: string, body = "") => `list "${type}" "all" {\n  provider = openstack\n  ${body}\n}\n`;

// OpenTofu has no `query`.
test.runIf(engineName === "terraform")(
  "`query` finds what `adopt` does, and generates code that changes nothing",
  async () => {
    const builder = await workspaceOn(target);
    builder.write("frame.tf.json", frame);
    builder.write("main.tf", readFileSync(new URL("shop.tf", import.meta.url)));
    await builder.run("apply", "-auto-approve", "-var=domain=shop");

    const workspace = await workspaceOn(target);
    workspace.write("frame.tf.json", frame);
    async function query(blocks: string, ...args: string[]) {
      workspace.write("all.tfquery.hcl", blocks);
      return (await workspace.run("query", ...args)).output;
    }
    const tagged = await query(list("openstack_networking_subnet", 'config {\n tags = ["shop"]\n}'));
    expect(tagged.match(/id=\S+ \S+/g)).toEqual([expect.stringMatching(/ front$/)]);
    const cut = await query(list("openstack_compute_instance_v2", "limit = 2"));
    expect(cut.match(/id=/g)).toHaveLength(2);
    expect(cut).toContain("It has 3 objects. Raise the block's limit of 2.");
    await expect(query(list("openstack_dns_zone_v2", 'config {\n region = "Mars"\n}'))).rejects.toThrow(
      'no region "Mars"',
    );

    const all = Object.values(LISTINGS).flat();
    await query(all.map(({ type }) => list(type)).join(""), "-generate-config-out=generated.tf");
    rmSync(join(workspace.dir, "all.tfquery.hcl"));
    await expectOnlyImports({ workspace, count: (await adopted(target)).count });
  },
);
