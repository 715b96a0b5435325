import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./project.ts";

/** Holds the licences of packages that are published without theirs. */
const KEPT = join(root, "scripts/licences");

/** Our licence, and those of the libraries among a bundle's `inputs`, as files for the bundle's folder. */
export function licenceFiles(inputs: string[], runtime?: { name: string; version: string }): Record<string, string> {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...folders].map((folder) => libraryNotice(join(root, folder))).sort();
  if (runtime) notices.push(notice(runtime.name, runtime.version, keptLicence(runtime.name)));
  return { LICENSE: readFileSync(join(root, "LICENSE"), "utf8"), "THIRD-PARTY-LICENSES": notices.join("\n") };
}

function libraryNotice(folder: string): string {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)\b/i.test(file))
    .sort()
    .map((file) => readFileSync(join(folder, file), "utf8"));
  return notice(name, version, texts.join("\n") || keptLicence(name));
}

function keptLicence(name: string): string {
  const file = join(KEPT, `${name.replace("@", "").replace("/", "-")}.txt`);
  if (!existsSync(file)) throw new Error(`${name} is bundled, but comes without a licence. Put its text in ${file}.`);
  return readFileSync(file, "utf8");
}

function notice(name: string, version: string, text: string): string {
  return `======== ${name} ${version} ========\n\n${text.trim()}\n`;
}
