/** Leads to an argument: `["network", 0, "uuid"]`. A map's key is written `{ key }`. */
export type Path = readonly (string | number | { readonly key: string })[];

export interface Diagnostic {
  readonly severity: "error" | "warning";
  readonly summary: string;
  readonly detail: string;
  readonly path?: Path;
}

/** An error that the engine shows at one argument. Any other `Error` is shown at the whole block. */
export class ArgumentError extends Error {
  readonly path: Path;

  constructor(path: string | Path, message: string) {
    super(message);
    this.path = toPath(path);
  }
}

export function toPath(path: string | Path): Path {
  return typeof path === "string" ? [path] : path;
}

export function formatPath(path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === "string") return `.${step}`;
    return `[${JSON.stringify(typeof step === "number" ? step : step.key)}]`;
  });
  return steps.join("").replace(/^\./, "");
}

/** Hiding a shorter text would garble messages, and so reveal it. */
const SHORTEST_SECRET = 4;

/** Collects what one call has to tell the user. */
export class Diagnostics {
  readonly #list: Diagnostic[] = [];
  readonly #secrets = new Set<string>();

  get list(): readonly Diagnostic[] {
    return this.#list.map((entry) => ({
      ...entry,
      summary: this.#redact(entry.summary),
      detail: this.#redact(entry.detail),
    }));
  }

  get hasErrors(): boolean {
    return this.#list.some((entry) => entry.severity === "error");
  }

  /** Keeps texts out of every message, since a cloud may quote a value that it refuses. */
  hide(secrets: readonly string[]): void {
    for (const secret of secrets.filter(({ length }) => length >= SHORTEST_SECRET)) {
      this.#secrets.add(secret).add(JSON.stringify(secret).slice(1, -1));
    }
  }

  error(summary: string, detail: string, path?: Path): void {
    this.#list.push({ severity: "error", summary, detail, path });
  }

  readonly warn = (summary: string, detail: string, path?: string | Path): void => {
    this.#list.push({ severity: "warning", summary, detail, path: path === undefined ? undefined : toPath(path) });
  };

  /** Records something thrown. The errors that JavaScript itself raises are the provider's fault, and say so. */
  caught(summary: string, thrown: unknown): void {
    const isBug = [TypeError, RangeError, ReferenceError, SyntaxError].some((kind) => thrown instanceof kind);
    if (isBug || !(thrown instanceof Error)) {
      this.error(summary, `${String(thrown)}\n\nThis is a fault in the provider, not in your configuration.`);
    } else {
      this.error(summary, thrown.message, thrown instanceof ArgumentError ? thrown.path : undefined);
    }
  }

  #redact(text: string): string {
    // One secret may hold another, and must not be left half shown.
    const longestFirst = [...this.#secrets].sort((a, b) => b.length - a.length);
    return longestFirst.reduce((result, secret) => result.replaceAll(secret, "(sensitive)"), text);
  }
}
