import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/project.ts";
import { Project, type Sample, type Setting } from "./project.ts";

const LAB = join(root, "lab", "openstack-lab");
/** Plans are short, so each apply is followed by this many. */
const PLANS = 3;

export type Contender = "ours" | "incumbent";
export type Samples = Record<Contender, Sample[]>;
type Recorder = (work: string, sample: Sample) => void;

interface Trial {
  readonly configuration: string;
  run(project: Project, record: Recorder): Promise<void>;
}

async function plans(project: Project, work: string, record: Recorder): Promise<void> {
  for (let count = 0; count < PLANS; count++) record(work, await project.plan());
}

function applyAndPlan(name: string): Trial {
  return {
    configuration: `lab/baseline/${name}`,
    async run(project, record) {
      record(`Apply, ${name}`, await project.apply());
      await plans(project, `No-change plan, ${name}`, record);
    },
  };
}

export const trials: Readonly<Record<string, Trial>> = {
  one: {
    configuration: "bench/one",
    async run(project, record) {
      await project.apply();
      await plans(project, "Plan of one resource", record);
    },
  },
  stack: applyAndPlan("stack"),
  large: applyAndPlan("large"),
  rules: {
    configuration: "bench/rules",
    async run(project, record) {
      record("Apply, 300 rules", await project.apply());
      record("Destroy, 300 rules", await project.destroy());
    },
  },
};

/** Runs a trial with each provider in turn, on a lab that is reset before each. */
export async function compare(
  trial: Trial,
  engine: string,
  providers: Readonly<Record<Contender, string>>,
  rounds: number,
): Promise<Map<string, Samples>> {
  const results = new Map<string, Samples>();
  for (let round = 0; round < rounds; round++) {
    // Whoever goes second finds the services warmer.
    const order: Contender[] = round % 2 === 0 ? ["ours", "incumbent"] : ["incumbent", "ours"];
    for (const contender of order) {
      execFileSync(LAB, ["reset"], { stdio: ["ignore", "ignore", "inherit"] });
      const project = new Project(labSetting(engine), join(root, trial.configuration), providers[contender]);
      await trial.run(project, (work, sample) => {
        const samples = results.get(work) ?? { ours: [], incumbent: [] };
        samples[contender].push(sample);
        results.set(work, samples);
        console.error(`${work}, ${contender}: ${JSON.stringify(sample, rounded)}`);
      });
      project.remove();
    }
  }
  return results;
}

export function rounded(_: string, value: unknown): unknown {
  return typeof value === "number" ? Number(value.toFixed(2)) : value;
}

function labSetting(engine: string): Setting {
  const exports = execFileSync(LAB, ["env"], { encoding: "utf8" });
  const env = Object.fromEntries(
    [...exports.matchAll(/^export (\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]),
  );
  const log = join(process.env.LAB_DIR ?? "/var/tmp/openstack-lab", "logs", "requests.log");
  return { engine, env, requests: () => readFileSync(log, "utf8").split("\n").length };
}
