// What every command owes its user: help, a clear refusal of bad input, and output that a pipe can take.
import { once } from "node:events";
import { expect, test } from "vitest";
import { CLUSTER, stateOf } from "../inventory/states.ts";
import { useTarget } from "../support/target.ts";
import { NETWORK, resultOf, useBuild, World } from "./world.ts";

const dist = useBuild();
const target = useTarget();

/** For each command: arguments that work, what they print, arguments that are wrong, and the complaint. */
const COMMANDS: Record<string, [string, string, string, string]> = {
  install: ["--dir providers", "Installed freehold.internal/", "--dir state.json/below", "state.json/below"],
  exec: ["-- echo ran", "ran", "-- ./state.json", 'Cannot run "./state.json"'],
  sim: ["--faults -- echo ran", "Injected faults", `--faults '{"rate":2}'`, "rate"],
  adopt: ["openstack --out new-$$", "Adopted into", "openstack --out new --type sever", 'matches "sever"'],
  migrate: ["--check --only code", "Files to change", "nowhere", "nowhere is not a folder"],
  inventory: ["--state state.json", '"_meta"', "--state state.json --yaml --list", "cannot be used with"],
  ssh: ["--state state.json gate", "ssh ran", "--state nowhere gate", "no such file"],
};

/** Descriptor 3 becomes a pipe whose reader has left, as `head` does, but with no race. */
const CLOSE_PIPE = "mkfifo pipe; : <pipe & exec 3>pipe; wait";

function newWorld(): World {
  const files = {
    "project/main.tf": NETWORK,
    "project/state.json": stateOf(...CLUSTER),
    // It connects to nothing.
    "bin/ssh": "#!/bin/sh\necho ssh ran\n",
  };
  const world = new World(dist, files);
  Object.assign(world.env, target.env, { FREEHOLD_SIM: "1", TERM: "xterm-256color" });
  return world;
}

function expectPlain(output: string): void {
  expect(output).not.toContain("\x1b");
  expect(output).not.toMatch(/\r|^\s+at .*:\d+/m);
}

test("the help lists just these commands, and another is refused", async () => {
  const world = newWorld();
  const [, list] = (await world.ok("freehold --help")).split("Commands:");
  expect(list.match(/(?<=^ {2})\w+/gm)?.sort()).toEqual([...Object.keys(COMMANDS), "help"].sort());
  expect(await world.sh("freehold instal")).toEqual({ status: 1, output: expect.stringContaining("mean install?") });
});

test.for(Object.entries(COMMANDS))("%s", async ([name, [good, result, bad, complaint]]) => {
  const world = newWorld();
  const help = await world.ok(`freehold ${name} --help`);
  expect(help).toMatch(new RegExp(`^Usage: freehold ${name} .*\n\n[A-Z]\\w+ `));
  for (const flag of good.match(/--\w+/g) ?? []) expect(help).toMatch(new RegExp(`^ {2}${flag}\\b.* {2}\\w+`, "m"));

  const output = await world.ok(`freehold ${name} ${good}`);
  expect(output).toContain(result);

  const refusal = await world.sh(`freehold ${name} ${bad} >/dev/null`);
  expect(refusal.status).toBeGreaterThan(0);
  expect(refusal.output).toMatch(/^(freehold|error): /m);
  expect(refusal.output).toContain(complaint);

  const unread = await world.sh(`${CLOSE_PIPE}; freehold ${name} ${good} >&3 2>&3`);
  // A command that freehold runs dies of SIGPIPE, and its status is handed on. A crash would give 1.
  expect(unread.status).toBe(["exec", "sim", "ssh"].includes(name) ? 141 : 0);
  expectPlain(help + output + refusal.output);
});

test("output that cannot be written is an error", async () => {
  const result = await newWorld().sh("freehold inventory --state state.json >/dev/full");
  expect(result).toEqual({ status: 1, output: expect.stringMatching(/^freehold: Cannot write .*no space.*\n$/) });
});

test("sim goes on serving when nobody reads its variables", async () => {
  const child = newWorld().start(`${CLOSE_PIPE}; exec freehold sim >&3`);
  const result = resultOf(child);
  await once(child.stderr, "data");
  child.kill("SIGINT");
  expect(await result).toEqual({ status: 0, output: expect.stringMatching(/^# The simulator is at .*\n$/) });
});
