import { projectEngine } from "./project.ts";

/** Runs once before the tests, which inherit the engine's absolute path in `FREEHOLD_ENGINE`. */
export async function setup(): Promise<void> {
  process.env.FREEHOLD_ENGINE = await projectEngine();
}
