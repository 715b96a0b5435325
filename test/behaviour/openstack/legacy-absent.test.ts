// The v1 types on a cloud of today, which serves neither API.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { expectEmptyPlan, stage } from "../../support/case.ts";
import { useCloud } from "../../support/fine-points.ts";
import { onLab, SOURCE } from "../../support/target.ts";

const { target, blank, data } = useCloud();
const PAGE = "docs/openstack/migrating-from-v1.md";
const id = "11111111-1111-4111-8111-111111111111";
const pool = { name: "web", protocol: "HTTP", subnet_id: id, lb_method: "ROUND_ROBIN" };

test.each([
  ["lb_pool_v1", "lb_pool_v2", pool],
  ["lb_member_v1", "lb_member_v2", { pool_id: id, address: "10.0.0.1", port: 80 }],
  ["lb_monitor_v1", "lb_monitor_v2", { type: "PING", delay: 5, timeout: 1, max_retries: 1 }],
  ["lb_vip_v1", "lb_loadbalancer_v2", { name: "web", pool_id: id, subnet_id: id, protocol: "TCP", port: 80 }],
  ["fw_firewall_v1", "fw_group_v2", { policy_id: id }],
  ["fw_policy_v1", "fw_policy_v2", { name: "edge" }],
  ["fw_rule_v1", "fw_rule_v2", { protocol: "any", action: "deny" }],
])("%s keeps its state, and whatever would use it names %s", async (type, successor, config) => {
  const advice = new RegExp(`Use openstack_${successor}.*${PAGE}`);
  const old = await blank(type);
  await expect(old.plan(config)).rejects.toThrow(advice);
  await old.inherit({ id, ...config });
  expect(await old.refresh()).toMatchObject({ id, ...config });
  expect(old.warnings).toEqual([expect.stringMatching(advice)]);
  await expect(old.plan(config)).rejects.toThrow(advice);
  await expect(old.destroy()).rejects.toThrow(advice);
  expect(old.state.id).toBe(id);
  await expect((await blank(type)).import(id)).rejects.toThrow(advice);
});

test("the v1 policy's data source names its successor", async () => {
  await expect(data("fw_policy_v1", { name: "edge" })).rejects.toThrow("Use openstack_fw_policy_v2");
});

test.runIf(!onLab)("the worked migration fails before, and applies after", async ({ onTestFinished }) => {
  const page = readFileSync(new URL(`../../../${PAGE}`, import.meta.url), "utf8");
  const [common, before, after, forget] = [...page.matchAll(/```terraform\n(.*?)```/gs)].map(([, hcl]) => hcl);
  const { workspace, tearDown } = await stage(target, { name: "migration", steps: [] });
  onTestFinished(tearDown);
  const resources = [...before.matchAll(/^resource "(\w+)" "(\w+)"/gm)].map(([, type, name]) => ({
    mode: "managed",
    type,
    name,
    provider: `provider["${SOURCE}"]`,
    instances: [{ schema_version: 0, attributes: { id } }],
  }));
  const oldTypes = () => Object.keys(workspace.state()).filter((address) => address.includes("_v1."));
  workspace.write("terraform.tfstate", JSON.stringify({ version: 4, serial: 1, lineage: id, resources }));

  workspace.write("main.tf", common + before);
  await expect(workspace.plan()).rejects.toThrow("does not serve");
  expect(oldTypes()).toHaveLength(7);

  workspace.write("main.tf", common + after + forget);
  await workspace.run("state", "rm", oldTypes()[0]);
  await workspace.run("apply", "-auto-approve");
  expect(oldTypes()).toEqual([]);
  expect(await target.api.get("lbaas/loadbalancers")).toMatchObject([{ vip_address: "10.0.0.200" }]);
  expect(await target.api.get("network/fwaas/firewall_groups?name=edge")).toMatchObject([{ status: "ACTIVE" }]);
  await expectEmptyPlan(workspace);
});
