// Compares our OpenStack schema with the installed incumbent's. An argument narrows what is shown.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { bundleOwnProvider } from "../bundle.ts";
import { projectEngine } from "../project.ts";
import { DELIBERATE } from "./deliberate.ts";
import { differences, outlineOf, schemaOf } from "./outline.ts";

const program = resolve(process.env.FREEHOLD_INCUMBENT || "terraform-provider-openstack");
if (!existsSync(program)) {
  console.error("Set FREEHOLD_INCUMBENT to the program of terraform-provider-openstack 3.4.0.");
  process.exit(2);
}

const engine = await projectEngine();
const scratch = mkdtempSync(join(tmpdir(), "freehold-schema-"));
await bundleOwnProvider("openstack", join(scratch, "ours"));
const theirs = outlineOf(schemaOf(engine, dirname(program), join(scratch, "work")));
const ours = outlineOf(schemaOf(engine, join(scratch, "ours"), join(scratch, "work")));
rmSync(scratch, { recursive: true });

const all = differences(theirs, ours);
const isShown = (line: string): boolean => line.includes(process.argv[2] ?? "");
const faults = all.filter((line) => !DELIBERATE.some(({ lines }) => lines.test(line))).filter(isShown);
for (const { reason, lines, isCounted } of DELIBERATE) {
  const explained = all.filter((line) => lines.test(line));
  if (explained.length === 0) faults.push(`No difference needs this reason any more: ${reason}`);
  const shown = isCounted ? [`${explained.filter(isShown).length} of these`] : explained.filter(isShown);
  if (shown.length > 0) console.log([reason, ...shown].join("\n  "));
}
if (faults.length > 0) console.log(["Not explained:", ...faults].join("\n  "));
console.log(`Compared ${theirs.size} types, blocks and attributes: ${faults.length} to mend.`);
process.exitCode = faults.length > 0 ? 1 : 0;
