import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { useOwnProject } from "../support/own-project.ts";
import { onLab, SOURCE, uniqueName, useTarget } from "../support/target.ts";
import { adopted, expectImportAndDestroy, workspaceOn } from "./support.ts";

const target = useTarget();
useOwnProject(target);

/** Builds the shop, with the incumbent on the lab, and gives a function that masks what differs between runs. */
async function buildShop() {
  const workspace = await workspaceOn(target, SOURCE);
  const domain = uniqueName();
  workspace.write("main.tf", readFileSync(new URL("shop.tf", import.meta.url)));
  workspace.write(
    "frame.tf.json",
    JSON.stringify({ terraform: { required_providers: { openstack: { source: SOURCE } } } }),
  );
  if (onLab) {
    const override = `${JSON.stringify(SOURCE)} = ${JSON.stringify(dirname(process.env.FREEHOLD_INCUMBENT))}`;
    workspace.write("cli.tfrc", `provider_installation {\n  dev_overrides {\n    ${override}\n  }\n}\n`);
    workspace.env = target.env;
  }
  await workspace.run("apply", "-auto-approve", `-var=domain=${domain}`);
  return (code: string) =>
    code
      .replaceAll(new RegExp(domain.replace("-", "."), "g"), "shop")
      .replace(/Its address is [\d.]+/g, "Its address is ADDRESS");
}

test.runIf(!onLab || process.env.FREEHOLD_INCUMBENT)(
  "a project is imported without changes, destroyed, and built again the same from the code alone",
  async () => {
    const masked = await buildShop();
    const first = await adopted(target);
    await expect(masked(first.code)).toMatchFileSnapshot("shop.adopted.txt");
    expect(first.code + first.read("imports.tf") + first.read("left-out.txt")).not.toContain("hunter2");
    await expectImportAndDestroy(target, first);

    // The copy lacks what was not written down: the secret, and the image on a volume, without which no server boots.
    first.forgetImports();
    const { id } = (await target.api.get("image/images?name=tiny"))[0];
    first.workspace.write(
      "boot_override.tf",
      `resource "openstack_blockstorage_volume_v3" "db_root" {\n  image_id = "${id}"\n}\n`,
    );
    await first.workspace.run("apply", "-auto-approve");
    const second = await adopted(target);
    const withoutSecret = (code: string) =>
      masked(code).replace(/ *# Values that may be.*\n|, metadata\["db_password"\]/g, "");
    expect(withoutSecret(second.code)).toBe(withoutSecret(first.code));
    await first.workspace.run("destroy", "-auto-approve");
  },
  1_200_000,
);
