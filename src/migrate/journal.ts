// Changes to files that can be taken back.
import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

/** A file's new text, or the folder that a package is copied from. Without either, the path is deleted. */
export type Change =
  | { readonly path: string; readonly text: string | undefined }
  | { readonly path: string; readonly from: string | undefined };

export class Journal {
  private readonly reversals: (() => void)[] = [];
  /** The folders in which replaced packages wait. */
  private readonly asides: string[] = [];

  /** Folders that become empty are removed, up to `root`. */
  constructor(private readonly root: string) {}

  apply(change: Change): void {
    if ("text" in change) this.write(change.path, change.text);
    else this.place(change.path, change.from);
  }

  commit(): void {
    for (const aside of this.asides.splice(0)) this.discard(aside);
    this.reversals.length = 0;
  }

  /** Takes back all that it can, and gives the reasons for the rest. */
  rollBack(): string[] {
    return this.reversals
      .splice(0)
      .reverse()
      .flatMap((reverse) => {
        try {
          reverse();
          return [];
        } catch (error) {
          return `A file could not be put back: ${(error as Error).message}`;
        }
      });
  }

  private write(path: string, text: string | undefined): void {
    const real = existsSync(path) ? realpathSync(path) : path;
    const old = existsSync(real) ? { bytes: readFileSync(real), mode: statSync(real).mode } : undefined;
    if (text === undefined) rmSync(real, { force: true });
    else writeWhole(real, text, old?.mode);
    this.reversals.push(() => (old ? writeWhole(real, old.bytes, old.mode) : rmSync(real, { force: true })));
  }

  /** What is there may be a link into a shared cache, so it is moved aside and never written through. */
  private place(path: string, from: string | undefined): void {
    mkdirSync(dirname(path), { recursive: true });
    const aside = mkdtempSync(join(dirname(path), ".freehold-"));
    this.asides.push(aside);
    this.reversals.push(() => this.discard(aside));
    const move = (source: string, target: string): void => {
      renameSync(source, target);
      this.reversals.push(() => renameSync(target, source));
    };
    if (from) cpSync(from, join(aside, "new"), { recursive: true });
    if (lstatSync(path, { throwIfNoEntry: false })) move(path, join(aside, "old"));
    if (from) move(join(aside, "new"), path);
  }

  private discard(folder: string): void {
    rmSync(folder, { recursive: true, force: true });
    for (let parent = dirname(folder); parent !== this.root && isEmpty(parent); parent = dirname(parent))
      rmdirSync(parent);
  }
}

function isEmpty(folder: string): boolean {
  return Boolean(lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) && readdirSync(folder).length === 0;
}

/** Through a rename, so that a crash or a full disk leaves the old file whole. */
function writeWhole(path: string, content: string | Uint8Array, mode: number | undefined): void {
  const draft = `${path}.freehold-${process.pid}~`;
  try {
    writeFileSync(draft, content, { mode });
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
