// `npm start`: applies the example, shows that a second plan is empty, and destroys it again.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { findProgram } from "../src/engine/find.ts";
import { shellAssignments, shellWord, type Variables } from "../src/engine/shell.ts";
import { simulatorVariables } from "../src/engine/simulated.ts";
import { startSimulator } from "../src/simulator/index.ts";
import { demonstrate } from "./demo.ts";
import { projectEngine, root } from "./project.ts";

interface Options {
  cloud?: string;
  image?: string;
  flavor?: string;
  externalNetwork?: string;
}

function parseName(text: string): string {
  if (text === "") throw new InvalidArgumentError("Give a name.");
  return text;
}

const options = new Command("npm start --")
  .description("Create examples/openstack on the simulator, and destroy it again.")
  .option("--cloud <NAME>", "use this real cloud from clouds.yaml instead; it may charge for the servers", parseName)
  .option("--image <NAME>", "the image that the servers boot (default: tiny)", parseName)
  .option("--flavor <NAME>", "the servers' flavor (default: m1.tiny)", parseName)
  .option("--external-network <NAME>", "the network that has the floating IPs (default: public)", parseName)
  .parse()
  .opts<Options>();

/** The engine runs in another folder, from which it must find the same clouds.yaml. */
function cloudVariables(cloud: string): Variables {
  const here = process.env.INIT_CWD ?? ".";
  const file = process.env.OS_CLIENT_CONFIG_FILE || ["clouds.yaml"].find((name) => existsSync(resolve(here, name)));
  return { OS_CLOUD: cloud, OS_CLIENT_CONFIG_FILE: file && resolve(here, file) };
}

function nextSteps(engine: string): string {
  const name = basename(engine);
  const onPath = findProgram(name, process.env) === engine;
  const path = onPath ? "" : `export PATH=${shellWord(dirname(engine))}:"$PATH"\n`;
  const alias = `alias freehold=${shellWord(shellWord(join(root, "dist", "freehold.mjs")))}`;
  return `
What to try next:

${path}${alias}

# Test a module without a cloud:
cd examples/openstack && freehold sim -- sh -c '${name} init && ${name} test'

# In a folder that you have applied already, see Freehold's plan. It changes nothing:
freehold exec --read-only -- ${name} plan

# Make freehold.internal/freehold/openstack available to every configuration:
freehold install`;
}

async function main({ cloud, image, flavor, externalNetwork }: Options): Promise<boolean> {
  const engine = await projectEngine();
  const demo = { engine, distDir: join(root, "dist"), inputs: { image, flavor, external_network: externalNetwork } };

  const simulator = cloud ? undefined : await startSimulator({});
  try {
    console.log(`Running examples/openstack with ${engine} on ${cloud ? `the cloud "${cloud}"` : "the simulator"}.`);
    const login = simulator ? simulatorVariables(process.env, simulator.env) : cloudVariables(cloud ?? "");
    const { succeeded, leftIn } = await demonstrate({ ...demo, env: { ...process.env, ...login } });
    if (leftIn) {
      console.error(`\nNot everything was destroyed. The state is kept in ${leftIn}.`);
      const retry = `${shellAssignments(login)}${shellWord(engine)} -chdir=${shellWord(leftIn)} destroy`;
      console.error(cloud ? `To try again:\n${retry}` : "The simulated cloud ends with this command.");
    }
    if (succeeded) console.log(nextSteps(engine));
    return succeeded;
  } finally {
    await simulator?.close();
  }
}

try {
  process.exitCode = (await main(options)) ? 0 : 1;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
