import type { Samples } from "./on-lab.ts";
import type { Sample } from "./project.ts";

/** The medians of one piece of work. The simulator's have no incumbent. */
export interface Row {
  readonly work: string;
  readonly ours: Sample;
  readonly incumbent?: Sample;
}

export function rowOf(work: string, { ours, incumbent }: Samples): Row {
  return { work, ours: medians(ours), incumbent: medians(incumbent) };
}

function medians(samples: readonly Sample[]): Sample {
  const of = (measure: keyof Sample): number => {
    const sorted = samples.map((sample) => sample[measure]).sort((a, b) => a - b);
    const middle = (sorted.length - 1) / 2;
    return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
  };
  return {
    seconds: of("seconds"),
    requests: of("requests"),
    peakMegabytes: of("peakMegabytes"),
    cpuSeconds: of("cpuSeconds"),
    engineCpuSeconds: of("engineCpuSeconds"),
  };
}

/** In Markdown. A cell with two figures has ours first. */
export function table(rows: readonly Row[]): string {
  const lines = rows.map(({ work, ours, incumbent }) => {
    const both = (measure: keyof Sample, digits: number): string =>
      [ours, incumbent].flatMap((sample) => sample?.[measure].toFixed(digits) ?? []).join(" / ");
    const speed = incumbent ? `${(incumbent.seconds / ours.seconds).toFixed(2)}x` : "";
    const cells = [both("seconds", ours.seconds < 10 ? 2 : 1), speed, both("requests", 0), both("peakMegabytes", 0)];
    return [work, ...cells, both("cpuSeconds", 1), both("engineCpuSeconds", 1)];
  });
  const head = ["Work", "Seconds", "Speed", "Requests", "Peak MB", "Provider's CPU, s", "Engine's CPU, s"];
  return [head, head.map(() => "---"), ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

const LABEL_WIDTH = 190;
const BAR_WIDTH = 440;
const ROW_HEIGHT = 28;
const TOP = 44;

/** An SVG chart of how many times faster we are. Bars that end left of the line are losses. */
export function chart(rows: readonly Row[]): string {
  const speeds = rows.flatMap(({ work, ours, incumbent }) =>
    incumbent ? [{ work, speed: incumbent.seconds / ours.seconds }] : [],
  );
  const unit = BAR_WIDTH / Math.max(2, ...speeds.map(({ speed }) => speed));
  const [width, bottom] = [LABEL_WIDTH + BAR_WIDTH + 60, TOP + speeds.length * ROW_HEIGHT];
  const even = (LABEL_WIDTH + unit).toFixed(1);

  const bars = speeds.flatMap(({ work, speed }, index) => {
    const y = TOP + index * ROW_HEIGHT;
    const length = speed * unit;
    const colour = speed < 1 ? "#c2410c" : "#2563eb";
    return [
      `<text x="${LABEL_WIDTH - 8}" y="${y + 15}" text-anchor="end">${work}</text>`,
      `<rect x="${LABEL_WIDTH}" y="${y}" width="${length.toFixed(1)}" height="20" fill="${colour}"/>`,
      `<text x="${(LABEL_WIDTH + Math.max(length, unit) + 6).toFixed(1)}" y="${y + 15}">${speed.toFixed(2)}x</text>`,
    ];
  });
  const title = "Speed against terraform-provider-openstack 3.4.0, on the lab";
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${bottom + 26}" font-family="sans-serif" font-size="13">`,
    `<title>${title}</title>`,
    `<rect width="100%" height="100%" fill="white"/>`,
    `<text x="${LABEL_WIDTH}" y="24" font-weight="bold">${title}</text>`,
    ...bars,
    `<line x1="${even}" x2="${even}" y1="${TOP - 6}" y2="${bottom}" stroke="black" stroke-dasharray="4 3"/>`,
    `<text x="${even}" y="${bottom + 16}" text-anchor="middle">as fast</text>`,
    "</svg>\n",
  ].join("\n");
}
