import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/project.ts";
import { openstack } from "../../src/providers/openstack/provider.ts";
import { expectEmptyPlan } from "../support/case.ts";
import { reattach } from "../support/reattach.ts";
import { onLab, useTarget } from "../support/target.ts";
import { Workspace } from "../support/workspace.ts";

const target = useTarget();
const MODULE = "modules/node-group";
const APPLY = ["apply", "-auto-approve", "-parallelism=30"];

/** A copy of a folder of the repository, with a copy of the module for it to call. */
async function workspaceOf(folder: string) {
  const plugin = await reattach(openstack, "freehold.internal/freehold/openstack", target.env);
  const workspace = new Workspace(plugin.env);
  onTestFinished(() => {
    plugin.close();
    workspace.remove();
  });
  const options = { recursive: true, filter: (path) => !/^\.terraform|\.tfstate|\.tfvars/.test(basename(path)) };
  cpSync(join(root, folder), workspace.dir, options);
  if (folder !== MODULE) {
    cpSync(join(root, MODULE), join(workspace.dir, MODULE), options);
    const nodes = readFileSync(join(workspace.dir, "nodes.tf"), "utf8");
    workspace.write("nodes.tf", nodes.replaceAll(`"../../${MODULE}"`, `"./${MODULE}"`));
  }
  await workspace.run("init");
  return workspace;
}

function outputsOf({ dir }: Workspace) {
  const { outputs } = JSON.parse(readFileSync(join(dir, "terraform.tfstate"), "utf8"));
  return Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, value]));
}

/** The ids of all that the cloud holds, of the kinds that cost quota. */
function everything() {
  const paths = [
    ...["compute/servers", "compute/os-server-groups", "volume/volumes", "image/images", "lbaas/loadbalancers"],
    ...["network/networks", "network/ports", "network/floatingips", "network/routers"],
  ];
  return Promise.all(paths.map(async (path) => (await target.api.get(path)).map(({ id }) => id)));
}

async function expectCleanDestroy(workspace: Workspace, before) {
  await workspace.run(...APPLY, "-destroy");
  expect(await everything()).toEqual(before);
}

describe.runIf(!onLab)("node groups", () => {
  test("the module's own tests pass, and it and its examples are formatted", async () => {
    const workspace = await workspaceOf(MODULE);
    expect((await workspace.run("test")).output).toContain("3 passed, 0 failed");
    const folders = [MODULE, "examples/cluster", "examples/baked-image"].map((folder) => join(root, folder));
    await workspace.run("fmt", "-check", "-recursive", ...folders);
  });

  test("members are on different hosts, and growing or shrinking plans nothing for the others", async () => {
    const workspace = await workspaceOf(MODULE);
    const { id: network_id } = await target.api.post("network/networks", { network: {} });
    await target.api.post("network/subnets", { subnet: { network_id, cidr: "10.1.0.0/24", ip_version: 4 } });
    const [{ id: image_id }] = await target.api.get("image/images?name=tiny");
    const before = await everything();
    const fixed = { name: "node", flavor_name: "m1.tiny", image_id, network_id };
    const setMembers = (members) => workspace.write("terraform.tfvars.json", JSON.stringify({ ...fixed, members }));
    const sized = (size: number) => ({ disks: { data: { size } } });
    const allOf = (member: string, action: string) => ({
      [`openstack_networking_port_v2.member["${member}"]`]: action,
      [`openstack_compute_instance_v2.member["${member}"]`]: action,
      [`openstack_blockstorage_volume_v3.disk["${member}/data"]`]: action,
      [`openstack_compute_volume_attach_v2.disk["${member}/data"]`]: action,
    });

    setMembers({ b: sized(2) });
    await workspace.run(...APPLY);
    // The newcomer sorts first, so it would shift anything that went by position.
    setMembers({ a: sized(1), b: sized(2) });
    expect((await workspace.plan()).actions).toEqual(allOf("a", "created"));
    await workspace.apply();

    const { a, b } = outputsOf(workspace).members;
    const servers = await Promise.all([a, b].map(({ id }) => target.admin.get(`compute/servers/${id}`)));
    expect(servers[0].hostId).not.toBe(servers[1].hostId);
    expect(servers[0].metadata).toEqual({});
    const [group] = await target.api.get("compute/os-server-groups");
    expect([group.policy, group.members.sort()]).toEqual(["anti-affinity", [a.id, b.id].sort()]);
    const volume = await target.api.get(`volume/volumes/${b.disks.data.volume_id}`);
    expect(volume).toMatchObject({ size: 2, attachments: [{ server_id: b.id }] });

    setMembers({ b: sized(2) });
    expect((await workspace.plan()).actions).toEqual(allOf("a", "destroyed"));
    await workspace.apply();
    expect(outputsOf(workspace).members).toEqual({ b });
    await expectCleanDestroy(workspace, before);
  });

  test("the baked-image example snapshots its builder once that is off, and boots a group from it", async () => {
    const workspace = await workspaceOf("examples/baked-image");
    const before = await everything();
    await workspace.run(...APPLY, "-target=openstack_compute_instance_v2.builder");
    const builder = workspace.state()["openstack_compute_instance_v2.builder"];
    // The simulator runs no guest, so the test does what the script's last line does.
    await target.api.act(builder.id, { "os-stop": null }, "SHUTOFF");
    await workspace.run(...APPLY);
    await expectEmptyPlan(workspace);

    const { image_id, nodes } = outputsOf(workspace);
    expect(await target.api.get(`image/images/${image_id}`)).toMatchObject({ instance_uuid: builder.id });
    const servers = await Promise.all(Object.values(nodes).map(({ id }) => target.api.get(`compute/servers/${id}`)));
    expect(servers.map(({ image }) => image.id)).toEqual([image_id, image_id]);
    expect((await target.api.get(`compute/servers/${builder.id}`)).status).toBe("SHUTOFF");
    await expectCleanDestroy(workspace, before);
  });

  test("the cluster example applies, plans empty and is destroyed with nothing left", async () => {
    const workspace = await workspaceOf("examples/cluster");
    const before = await everything();
    await workspace.run(...APPLY);
    await expectEmptyPlan(workspace);

    const servers = await target.api.get("compute/servers/detail?name=cluster");
    expect(Object.fromEntries(servers.map(({ name, metadata }) => [name, metadata.groups]))).toEqual({
      "cluster-bastion-1": "bastion",
      "cluster-control-1": "etcd,kube_control_plane",
      "cluster-control-2": "etcd,kube_control_plane",
      "cluster-control-3": "etcd,kube_control_plane",
      "cluster-worker-1": "kube_node",
      "cluster-worker-2": "kube_node",
    });
    const bastion = servers.find(({ name }) => name === "cluster-bastion-1");
    const [{ id: bastionPort }] = await target.api.get(`network/ports?device_id=${bastion.id}`);
    const [{ vip_port_id }] = await target.api.get("lbaas/loadbalancers");
    const floating = await target.api.get("network/floatingips");
    expect(floating.map(({ port_id }) => port_id).sort()).toEqual([bastionPort, vip_port_id].sort());

    const { control_planes, workers } = outputsOf(workspace);
    const addresses = (members) =>
      Object.values(members)
        .map(({ address }) => address)
        .sort();
    for (const [service, nodes] of Object.entries({ api: control_planes, ingress: workers })) {
      const [pool] = await target.api.get(`lbaas/pools?name=cluster-${service}`);
      expect(addresses(await target.api.get(`lbaas/pools/${pool.id}/members`))).toEqual(addresses(nodes));
    }
    await expectCleanDestroy(workspace, before);
  });
});
