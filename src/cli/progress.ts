/** How often a pipe or a log gets a line. */
const LINE_EVERY_MS = 5000;
const REDRAW_EVERY_MS = 100;

/** Shows on standard error how far a long task is: in place on a terminal, and else as plain lines, now and then. */
export class ProgressLine {
  readonly #isTerminal = process.stderr.isTTY && process.env.TERM !== "dumb";
  #stage: string | undefined;
  #shownAt = 0;

  show(stage: string, detail: string): void {
    const now = performance.now();
    if (stage === this.#stage && now - this.#shownAt < (this.#isTerminal ? REDRAW_EVERY_MS : LINE_EVERY_MS)) return;
    this.#stage = stage;
    this.#shownAt = now;
    const line = `${stage} ${detail}`;
    this.clear();
    process.stderr.write(this.#isTerminal ? line.slice(0, (process.stderr.columns || 80) - 1) : `${line}\n`);
  }

  clear(): void {
    if (this.#isTerminal) process.stderr.write("\r\x1b[K");
  }
}
