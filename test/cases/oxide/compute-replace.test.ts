import { expect, onTestFinished, test } from "vitest";
import { GIB, sceneOf } from "../../behaviour/oxide/instance-scene.ts";
import { expectEmptyPlan, stage } from "../../support/case.ts";
import { diskIdsBySlot } from "../../support/objects/oxide-compute.ts";
import { useOxide } from "../../support/oxide.ts";

// These depend on the order in which the engine calls the two resources.

const target = useOxide();

async function workspaceOf() {
  const { workspace, tearDown } = await stage(target, { name: "", steps: [] });
  onTestFinished(tearDown);
  const common = `project_id = "${target.api.projectId}"\ndescription = ""`;
  const configure = (gib: number, lifecycle = "") =>
    workspace.write(
      "main.tf",
      `resource "oxide_disk" "db" {
        count      = 2
        ${common}
        name       = "\${var.name}-\${count.index == 0 ? "boot${gib}" : "data"}"
        size       = count.index == 0 ? ${gib * GIB} : ${GIB}
        block_size = 512
        lifecycle { ${lifecycle} }
      }
      resource "oxide_instance" "db" {
        ${common}
        name             = var.name
        ncpus            = 1
        memory           = ${GIB}
        disk_attachments = oxide_disk.db[*].id
      }`,
    );
  async function expectWhole() {
    const state = workspace.state();
    const [{ id }, disks] = [state["oxide_instance.db"], [0, 1].map((index) => state[`oxide_disk.db[${index}]`].id)];
    expect(await diskIdsBySlot(target.api, id)).toEqual(disks);
    expect(await target.api.get(`instances/${id}`)).toMatchObject({ run_state: "running", boot_disk_id: disks[0] });
    await expectEmptyPlan(workspace);
  }
  return { workspace, configure, expectWhole };
}

test("replacing a boot disk survives a failure halfway, and takes one stop with create_before_destroy", async () => {
  const { refuse, stateOf, writesOf } = await sceneOf(target);
  const { workspace, configure, expectWhole } = await workspaceOf();
  configure(1);
  await workspace.run("apply", "-auto-approve");

  configure(2);
  const stop = refuse(/^POST .*disks$/);
  expect((await workspace.attempt("apply", "-auto-approve")).output).toContain("refused by the test");
  stop();
  expect(workspace.state()["oxide_disk.db[0]"]).toBeUndefined();
  expect(await stateOf(workspace.state()["oxide_instance.db"].id)).toBe("running");
  await workspace.run("apply", "-auto-approve");
  await expectWhole();

  configure(3, "create_before_destroy = true");
  const writes = await writesOf(() => workspace.run("apply", "-auto-approve"));
  expect(writes.filter((write) => write === "POST stop")).toHaveLength(1);
  await expectWhole();
});
