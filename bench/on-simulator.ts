import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { bundlePrograms } from "../scripts/bundle.ts";
import { root } from "../scripts/project.ts";
import { startSimulator } from "../src/simulator/index.ts";
import { rounded } from "./on-lab.ts";
import { Project, type Sample } from "./project.ts";

const LATENCY_MS = 50;

/** Applies and plans an estate of about `size` resources with our provider, on a simulator that is slow to answer. */
export async function scale(size: number, engine: string, provider: string): Promise<Map<string, Sample>> {
  const simulator = await startSimulator();
  let requests = 0;
  simulator.intercept(() => {
    requests++;
    return setTimeout(LATENCY_MS, undefined);
  });
  const env = { ...simulator.env, TF_VAR_size: String(size) };
  const project = new Project({ engine, env, requests: () => requests }, join(root, "bench/estate"), provider);

  const results = new Map<string, Sample>();
  const record = (work: string, sample: Sample): void => {
    results.set(`${work}, ${size} resources`, sample);
    console.error(`${work}, ${size} resources: ${JSON.stringify(sample, rounded)}`);
  };
  try {
    record("Apply", await project.apply());
    record("No-change plan", await project.plan());
    project.remove();
    return results;
  } finally {
    await simulator.close();
  }
}

/** Times `freehold adopt` on an estate of about `size` objects, with the same slow simulator. Gives a line to print. */
export async function adoption(size: number, engine: string, provider: string, scratch: string): Promise<string> {
  const simulator = await startSimulator();
  let requests = 0;
  try {
    const env = { ...simulator.env, TF_VAR_size: String(size) };
    const project = new Project({ engine, env, requests: () => requests }, join(root, "bench/estate"), provider);
    await project.apply();
    project.remove();
    await bundlePrograms(join(scratch, "dist"));
    simulator.intercept(() => {
      requests++;
      return setTimeout(LATENCY_MS, undefined);
    });

    const start = performance.now();
    const args = [join(scratch, "dist/freehold.mjs"), "adopt", "openstack", "--out", join(scratch, "adopted")];
    const { stdout } = await promisify(execFile)(process.execPath, args, { env: simulator.env });
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    return `Adopted ${/: (\d+)/.exec(stdout)?.[1]} objects in ${seconds} s, with ${requests} requests.`;
  } finally {
    await simulator.close();
  }
}
