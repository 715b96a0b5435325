// The dependency lock file, edited entry by entry.
import { applyEdits, textOf } from "./hcl/edit.ts";
import { type Item, itemOf, parse, stringOf } from "./hcl/parse.ts";

export const LOCK_FILE: string = ".terraform.lock.hcl";

export interface Lock {
  readonly version: string | undefined;
  readonly constraints?: string | undefined;
  readonly hashes: readonly string[];
}

export class LockFile {
  constructor(public text: string) {}

  /** An entry, with its text. */
  get(address: string): (Lock & { text: string }) | undefined {
    const item = this.find(address);
    if (!item) return undefined;
    const listed = itemOf(item.value, "hashes")?.value;
    return {
      text: textOf(this.text, item),
      version: stringOf(item.value, "version"),
      constraints: stringOf(item.value, "constraints"),
      hashes:
        listed?.kind === "tuple" ? listed.elements.flatMap((hash) => (hash.kind === "string" ? hash.value : [])) : [],
    };
  }

  /** Puts an entry where the engine would: in the order of addresses. */
  set(address: string, text: string): void {
    const entries = this.entries();
    const next = entries.find(({ labels = [] }) => (labels[0] ?? "") > address);
    const { length } = this.text;
    const edit = this.find(address) ?? (next ? { start: next.start, end: next.start } : undefined);
    const gap = length === 0 ? "" : this.text.endsWith("\n") ? "\n" : "\n\n";
    this.text = applyEdits(this.text, [
      edit
        ? { start: edit.start, end: edit.end, text: edit.start === edit.end ? `${text}\n\n` : text }
        : { start: length, end: length, text: `${gap}${text}\n` },
    ]);
  }

  delete(address: string): void {
    const item = this.find(address);
    if (!item) return;
    const before = this.text.slice(0, item.start);
    const after = this.text.slice(item.end).replace(/^\s+/, "");
    this.text = after ? before + after : before.replace(/(?<=\n)\r?\n$/, "");
  }

  private find(address: string): Item | undefined {
    return this.entries().find(({ labels = [] }) => labels[0] === address);
  }

  private entries(): Item[] {
    return parse(this.text, LOCK_FILE).body.items.filter(({ name }) => name === "provider");
  }
}

export function lockEntry(address: string, { version, constraints, hashes }: Lock): string {
  const pins = constraints
    ? [`version     = "${version}"`, `constraints = "${constraints}"`]
    : [`version = "${version}"`];
  const lines = [...pins, "hashes = [", ...[...new Set(hashes)].sort().map((hash) => `  "${hash}",`), "]"];
  return `provider "${address}" {\n${lines.map((line) => `  ${line}\n`).join("")}}`;
}
