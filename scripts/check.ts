// Holds src to the rules that neither Biome nor tsc knows. An argument names another checkout.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkAnnotations } from "./checks/annotations.ts";
import { checkImports } from "./checks/imports.ts";
import { parseSource } from "./checks/source.ts";
import { root } from "./project.ts";

const checkout = process.argv[2] ?? root;
const sources = readdirSync(join(checkout, "src"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".ts") && !name.endsWith(".test.ts"))
  .map((name) => parseSource(`src/${name}`, readFileSync(join(checkout, "src", name), "utf8")));
const findings = sources.flatMap((source) => [...checkImports(source), ...checkAnnotations(source)]);

for (const line of findings) console.error(line);
console.log(`Checked the imports and exports of ${sources.length} files: ${findings.length} to mend.`);
process.exitCode = findings.length > 0 ? 1 : 0;
