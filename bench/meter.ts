import { readdirSync, readFileSync } from "node:fs";

const SAMPLE_MS = 50;
/** Linux reports CPU time in these. */
const TICKS_PER_SECOND = 100;

export interface Usage {
  readonly peakMegabytes: number;
  readonly cpuSeconds: number;
  readonly engineCpuSeconds: number;
}

/** Follows an engine and its providers through /proc. It misses what each does in its last 50 ms. */
export class ProcessMeter {
  readonly #engine: number;
  readonly #timer = setInterval(() => this.#sample(), SAMPLE_MS);
  readonly #providerTicks = new Map<string, number>();
  #engineTicks = 0;
  #peakKilobytes = 0;

  constructor(engine: number) {
    this.#engine = engine;
  }

  stop(): Usage {
    clearInterval(this.#timer);
    const ticks = [...this.#providerTicks.values()].reduce((sum, own) => sum + own, 0);
    return {
      peakMegabytes: this.#peakKilobytes / 1024,
      cpuSeconds: ticks / TICKS_PER_SECOND,
      engineCpuSeconds: this.#engineTicks / TICKS_PER_SECOND,
    };
  }

  #sample(): void {
    try {
      this.#engineTicks = ticksOf(this.#engine);
      const threads = readdirSync(`/proc/${this.#engine}/task`);
      const children = threads.flatMap((thread) => read(`${this.#engine}/task/${thread}/children`).split(" "));
      for (const child of children.filter(Boolean)) {
        this.#providerTicks.set(child, ticksOf(child));
        const kilobytes = Number(/^VmHWM:\s*(\d+)/m.exec(read(`${child}/status`))?.[1] ?? 0);
        this.#peakKilobytes = Math.max(this.#peakKilobytes, kilobytes);
      }
    } catch {
      // A process ended while it was being read.
    }
  }
}

function read(path: string): string {
  return readFileSync(`/proc/${path}`, "utf8");
}

/** User and system time, which are the 14th and 15th fields. The second may hold spaces. */
function ticksOf(process: number | string): number {
  const fields = read(`${process}/stat`)
    .replace(/^.*\) /s, "")
    .split(" ");
  return Number(fields[11]) + Number(fields[12]);
}
