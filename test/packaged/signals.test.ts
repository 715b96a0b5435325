import { once } from "node:events";
import { expect, test } from "vitest";
import { engineName, resultOf, useBuild, World } from "./world.ts";

const dist = useBuild();

/** An engine that, asked to stop, takes its time and then needs the cloud, as one that saves its state does. */
const SLOW_TO_STOP = `#!/usr/bin/env node
if (process.argv[2] === "version") process.exit();
const heard = [];
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => {
    if (heard.push(signal) > 1) return;
    setTimeout(async () => {
      const { status } = await fetch(process.env.OS_AUTH_URL);
      console.log("heard " + heard + ", and the cloud answered " + status);
      process.exit(7);
    }, 300);
  });
}
setTimeout(() => process.exit(99), 100_000);
console.log("started");
`;

test.each([
  { to: "the group, as a terminal sends it", command: "$ENGINE", signal: "SIGINT", group: true, status: 7 },
  { to: "freehold alone", command: "$ENGINE", signal: "SIGINT", group: false, status: 7 },
  { to: "freehold alone", command: "$ENGINE", signal: "SIGTERM", group: false, status: 7 },
  { to: "a script that dies of it", command: "sh -c '$ENGINE; true'", signal: "SIGTERM", group: true, status: 143 },
])("$signal to $to reaches the engine once, and the simulator outlasts it", async (example) => {
  const world = new World(dist, { [`bin/${engineName}`]: SLOW_TO_STOP });
  const child = world.start(`exec freehold sim -- ${example.command}`);
  const result = resultOf(child);
  await once(child.stdout, "data");
  process.kill(Number(child.pid) * (example.group ? -1 : 1), example.signal);

  expect(await result).toEqual({
    status: example.status,
    output: `started\nheard ${example.signal}, and the cloud answered 200\n`,
  });
});
