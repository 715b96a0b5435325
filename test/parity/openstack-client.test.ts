import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startSimulator } from "../../src/simulator/index.ts";

const program = process.env.FREEHOLD_OPENSTACK_CLIENT;

/** Each kind, with the arguments that create one named `example`. Later ones use earlier ones. */
const KINDS = {
  network: "example",
  subnet: "example --network example --subnet-range 10.0.0.0/24",
  "security group": "example",
  "security group rule": "example --protocol tcp --dst-port 22",
  port: "example --network example",
  router: "example --external-gateway public",
  "floating ip": "public",
  image: "example --file disk.raw",
  volume: "example --size 1 --image example",
  keypair: "example --private-key key.pem",
  "server group": "example --policy affinity",
  server: "example --flavor m1.tiny --image example --network example --key-name example --wait",
};

test("the openstack client creates, lists, shows and deletes each kind", { timeout: 600_000 }, async ({ skip }) => {
  if (!program) return skip("FREEHOLD_OPENSTACK_CLIENT does not name the openstack program");
  const simulator = await startSimulator();
  const home = await mkdtemp(join(tmpdir(), "freehold-client-"));
  onTestFinished(() => simulator.close());
  onTestFinished(() => rm(home, { recursive: true }));
  await writeFile(join(home, "disk.raw"), "disk");

  function openstack(command: string): Promise<string> {
    const env = { PATH: process.env.PATH, HOME: home, ...simulator.env };
    return new Promise((resolve, reject) => {
      const child = execFile(program, command.split(" "), { cwd: home, env }, (error, output) =>
        error ? reject(error) : resolve(output),
      );
      child.stdin?.end();
    });
  }

  const made: [string, string][] = [];
  for (const [kind, args] of Object.entries(KINDS)) {
    const id = (await openstack(`${kind} create ${args} -f value -c ${kind === "keypair" ? "name" : "id"}`)).trim();
    expect(await openstack(`${kind} list -f value`)).toContain(id);
    expect(await openstack(`${kind} show ${id} -f value`)).toContain(id);
    made.unshift([kind, id]);
  }
  for (const [kind, id] of made) {
    await openstack(`${kind} delete ${id}${kind === "server" ? " --wait" : ""}`);
    expect(await openstack(`${kind} list -f value`)).not.toContain(id);
  }
  expect(simulator.requests.filter(({ status }) => status >= 500)).toEqual([]);
});
