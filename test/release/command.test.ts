// The release's files, and the compiled command in them.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { sha256 } from "../../src/engine/hash.ts";
import { platform } from "../../src/engine/platform.ts";
import { PROVIDER_NAMES, providerAddress } from "../../src/engine/providers.ts";
import { startSimulator } from "../../src/simulator/index.ts";
import { NETWORK, resultOf } from "../packaged/world.ts";
import { Job, requiring } from "./job.ts";

const { out, engines } = inject("release");
const unpacked = join(out, "..", "un packed");
const link = join(out, "..", "freehold");
const versionIn = (...folder: string[]) => readdirSync(join(out, ...folder))[0];
const text = (...path: string[]) => readFileSync(join(...path), "utf8");

beforeAll(() => {
  const version = versionIn("cli");
  mkdirSync(unpacked);
  execFileSync("unzip", ["-q", join(out, "cli", version, `freehold_${version}_${platform()}.zip`)], { cwd: unpacked });
  symlinkSync(join(unpacked, "freehold"), link);
}, 300_000);

test.for(PROVIDER_NAMES)("%s: the registry's checksums and the mirror's hashes are the archive's", (name) => {
  const version = versionIn("registry", name);
  const stem = join(out, "registry", name, version, `terraform-provider-${name}_${version}`);
  const digest = sha256(readFileSync(`${stem}_${platform()}.zip`));
  expect(text(`${stem}_SHA256SUMS`)).toContain(`${digest}  terraform-provider-${name}_${version}_${platform()}.zip\n`);
  const { archives } = JSON.parse(text(out, "mirror", providerAddress(name), `${version}.json`));
  expect(archives[platform()].hashes).toEqual([expect.stringMatching(/^h1:/), `zh:${digest}`]);
  expect(text(unpacked, "providers", name, "THIRD-PARTY-LICENSES")).toMatch(/== @msgpack\/msgpack [\s\S]*== bun /);
});

describe.for(engines)("$name", (engine) => {
  const jobWith = (files, env = {}) => {
    const job = new Job(engine, { FREEHOLD: link, ...env });
    onTestFinished(() => job.remove());
    job.write(files);
    return job;
  };

  test("install gives the packages that the mirror's lock file names", async () => {
    const lock = text(engine.folder, "openstack/.terraform.lock.hcl");
    const job = jobWith({ "main.tf": requiring("openstack") + NETWORK, ".terraform.lock.hcl": lock });
    expect(await job.ok("$FREEHOLD --version")).toContain(versionIn("cli"));
    await job.ok("$FREEHOLD install && $ENGINE init -lockfile=readonly");
    expect(await job.ok("$FREEHOLD sim -- $ENGINE apply -auto-approve")).toContain("1 added");
  });

  test("exec stands in for the incumbent in a script, against a sim that serves until Ctrl-C", async () => {
    // Were this file read, the apply would be refused.
    const job = jobWith({ "main.tf": NETWORK, ".env": "FREEHOLD_READ_ONLY=1\n" });
    const sim = job.start("exec $FREEHOLD sim");
    onTestFinished(() => void sim.kill("SIGKILL"));
    const ended = resultOf(sim);
    const [variables] = await once(sim.stdout, "data");

    const script = "$ENGINE init && $ENGINE apply -auto-approve";
    expect(await job.ok(`${variables}$FREEHOLD exec -- /bin/sh -c '${script}'`)).toContain("1 added");
    const refused = await job.sh(`${variables}$FREEHOLD exec --read-only -- $ENGINE destroy -auto-approve`);
    expect(refused).toMatchObject({ status: 1, output: expect.stringMatching(/read.only/i) });
    sim.kill("SIGINT");
    expect(await ended).toMatchObject({ status: 0 });
  });
});

test.for([
  { signal: "SIGINT", group: true },
  { signal: "SIGTERM", group: false },
])(
  "$signal reaches the command once (to the group: $group), and its status is passed on",
  async ({ signal, group }) => {
    const job = new Job(engines[0], { FREEHOLD: link });
    job.write({
      script:
        'trap "echo heard; stop=1" INT TERM; echo started; until [ "$stop" ]; do /bin/sleep 0.1; done; /bin/sleep 0.5; exit 7',
    });
    const child = job.start("exec $FREEHOLD sim -- /bin/sh script");
    const result = resultOf(child);
    await once(child.stdout, "data");
    process.kill(group ? -child.pid : child.pid, signal);
    expect(await result).toEqual({ status: 7, output: "started\nheard\n" });
  },
);

test("the compiled simulator injects faults, and a missing program is named", async () => {
  const job = new Job(engines[0], { FREEHOLD: link });
  job.write({ "main.tf": NETWORK });
  const faults = JSON.stringify({
    rules: [{ kind: "reset", when: "after", method: "POST", path: "/network/*", count: 1 }],
  });
  const output = await job.ok(`$FREEHOLD sim --faults '${faults}' -- $ENGINE apply -auto-approve`);
  expect(output).toMatch(/1 added.*Injected faults: reset \(1\)/);
  expect(await job.sh("$FREEHOLD exec -- nothing")).toMatchObject({
    status: 127,
    output: expect.stringContaining("no such"),
  });
});

test("the compiled command migrates a state, and adopts a project", async () => {
  const job = new Job(engines[0], { FREEHOLD: link });
  const simulator = await startSimulator();
  onTestFinished(() => simulator.close());
  onTestFinished(() => job.remove());
  Object.assign(job.env, simulator.env);
  job.write({
    "main.tf": requiring("openstack").replace("freehold.internal/freehold", "terraform-provider-openstack") + NETWORK,
  });

  await job.ok(
    "$FREEHOLD exec -- $ENGINE apply -auto-approve && $FREEHOLD migrate && $FREEHOLD adopt openstack --out adopted",
  );
  expect(text(job.dir, "terraform.tfstate")).toContain(providerAddress("openstack"));
  const adopted = readdirSync(join(job.dir, "adopted")).map((file) => text(job.dir, "adopted", file));
  expect(adopted.join("")).toMatch(/resource "openstack_networking_network_v2" "packaged"/);
});
