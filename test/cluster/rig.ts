import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { resultOf, World } from "../packaged/world.ts";

const MACHINES = fileURLToPath(new URL("machines", import.meta.url));
const CONTROLLER_IP = "192.0.2.1";
const ENV = { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" };

export interface Server {
  hostname: string;
  privateIp: string;
  floatingIp?: string;
}

/** A process that runs until its input closes, as it does even if the test's own process is killed. */
async function serving(child: ChildProcessWithoutNullStreams, ready: string): Promise<() => Promise<unknown>> {
  const ended = resultOf(child);
  let output = "";
  await new Promise((resolve, reject) => {
    child.stdout.on("data", (chunk) => {
      output += chunk;
      if (output.includes(ready)) resolve(undefined);
    });
    ended.then(({ output }) => reject(new Error(`${child.spawnargs.join(" ")} ended:\n${output}`)), reject);
  });
  return () => {
    child.stdin.destroy();
    return ended;
  };
}

/** A user's machine and the servers that it can reach, on networks that lead nowhere else. */
export class Rig extends World {
  private switchPid = 0;
  private readonly halts = new Map<string, () => Promise<unknown>>();

  /** From here on, commands run on the controller. Everything ends with the test. */
  async powerOn(): Promise<void> {
    const namespaces = ["--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"];
    const child = spawn("unshare", [...namespaces, MACHINES, "switch"], { env: ENV });
    onTestFinished(await serving(child, "ready"));
    this.switchPid = child.pid;
    await this.machines("plug", "controller", "public", CONTROLLER_IP, "192.0.2.0/24");
  }

  override start(command: string): ChildProcessWithoutNullStreams {
    return this.enter(["control", this.root, command], this.env);
  }

  async addServer(server: Server, image: string, subnet: string, user: string, publicKey: string): Promise<void> {
    const { hostname, privateIp, floatingIp } = server;
    await this.machines("plug", hostname, "private", privateIp, subnet);
    if (floatingIp) {
      await this.machines("plug", hostname, "public", floatingIp, CONTROLLER_IP);
      await this.machines("ip", "-netns", "controller", "route", "add", floatingIp, "dev", "public");
    }
    await this.machines("provision", hostname, image, user, publicKey);
    await this.boot(hostname);
  }

  /** Another machine answers at the server's address from now on, as far as ssh can tell. */
  async changeHostKey(hostname: string): Promise<void> {
    await this.halts.get(hostname)();
    await this.machines("new_host_key", hostname);
    await this.boot(hostname);
  }

  /** The folder of all that was written on a server since its image. Reading it takes no ssh. */
  changesOn(hostname: string): string {
    return `/proc/${this.switchPid}/root/run/freehold-rig/${hostname}/changes`;
  }

  private async boot(hostname: string): Promise<void> {
    this.halts.set(hostname, await serving(this.enter(["boot", hostname]), "Server listening"));
  }

  private async machines(...args: string[]): Promise<void> {
    const { status, output } = await resultOf(this.enter(args));
    if (status !== 0) throw new Error(`machines ${args.join(" ")} ended with ${status}:\n${output}`);
  }

  private enter(args: string[], env: NodeJS.ProcessEnv = ENV): ChildProcessWithoutNullStreams {
    const ns = `/proc/${this.switchPid}/ns`;
    const namespaces = [`--net=${ns}/net`, `--mount=${ns}/mnt`, `--pid=${ns}/pid_for_children`];
    return spawn("nsenter", [...namespaces, MACHINES, ...args], { env });
  }
}
