import { expect, test } from "vitest";
import { succeeds, useTarget } from "./target.ts";

const { demo } = useTarget();

const figure = expect.any(Number);
const usage = { limit: figure, in_use: figure, reserved: figure };

test.for([
  ["compute", "/os-quota-sets/ID", { cores: figure, ram: figure }],
  ["compute", "/os-quota-sets/ID/detail", { server_groups: usage, key_pairs: { ...usage, in_use: 0 } }],
  ["volume", "/os-quota-sets/ID", { gigabytes: figure, per_volume_gigabytes: figure, gigabytes___DEFAULT__: figure }],
  ["volume", "/os-quota-sets/ID?usage=true", { volumes: usage, gigabytes___DEFAULT__: usage }],
  ["network", "/quotas/ID/details", { port: { limit: figure, used: figure, reserved: figure } }],
] as const)("a member reads the project's own quotas from %s at %s", async ([service, path, fields]) => {
  expect(await succeeds(demo[service].get(path.replace("ID", demo.projectId)))).toMatchObject(fields);
});
