import { expect, test } from "vitest";
import { GIB, sceneOf } from "../../behaviour/oxide/instance-scene.ts";
import { expectEmptyPlan } from "../../support/case.ts";
import { useOxide } from "../../support/oxide.ts";
import { reattach } from "../../support/reattach.ts";
import { Workspace } from "../../support/workspace.ts";

// The incumbent cannot be installed, so its state is written here, in the shape of each of its schema versions.

const target = useOxide();
const TIMES = { time_created: "2026-02-10 19:11:22.191753 +0000 UTC", time_modified: "2026-02-10 19:11:22 +0000 UTC" };

/** An instance as the incumbent makes it: disks in id order and interfaces in set order, whatever was written. */
async function inherit(scene, version: number, backSubnet) {
  const { api, project_id, nic } = scene;
  const disks = (await scene.diskIds(4)).toSorted();
  const written = [disks[2], disks[3], disks[0], disks[1]];
  // Only the oldest has no boot disk, and must not be given one.
  const boot_disk_id = version === 0 ? null : written[0];
  const [front, back] = [nic("front"), nic("back", backSubnet)];
  const [floating, group] = [await scene.floatingIp(), await scene.group()];
  const plain = scene.instanceConfig({ user_data: btoa("#cloud-config"), anti_affinity_groups: [group.id] });
  const external_ips = { ephemeral: [{ ip_version: "v4" }], floating: [{ id: floating.id }] };
  const made = await scene.instance({
    ...{ ...plain, hostname: "db", start_on_create: false, external_ips, boot_disk_id },
    network_interfaces: [back, front],
  });
  await made.edit({ disk_attachments: disks });
  await api.power(made.id, "start");

  const attached = made.state.attached_network_interfaces;
  const ips = await api.get(`instances/${made.id}/external-ips`);
  const pool_id = ips.find(({ kind }) => kind === "ephemeral").ip_pool_id;
  const older = ({ ip_config, ...rest }) => {
    const { id, mac_address, primary, ip_stack } = attached[rest.name];
    return { ...rest, ...TIMES, id, mac_address, primary, ip_address: ip_stack.v4.ip };
  };
  const newer = {
    attached_network_interfaces: attached,
    external_ips: { ...external_ips, ephemeral: [{ pool_id, ip_version: "v4" }] },
  };
  const shapes = [
    {
      host_name: "db",
      network_interfaces: [back, front].map(older),
      external_ips: [
        { type: "ephemeral", id: "" },
        { type: "floating", id: floating.id },
      ],
    },
    {
      ...{ ...newer, host_name: "db", hostname: null },
      network_interfaces: [back, front].map((each) => ({ ...older(each), ip_config: null })),
    },
    {
      ...{ ...newer, hostname: "db", cpu_platform: null, enable_jumbo_frames: false },
      network_interfaces: [back, front].map((each) => ({ ...each, ip_config: { ...each.ip_config, v6: null } })),
    },
  ];
  const common = {
    id: made.id,
    auto_restart_policy: null,
    ssh_public_keys: null,
    start_on_create: true,
    timeouts: null,
  };
  return {
    attributes: { ...plain, ...common, ...TIMES, boot_disk_id, disk_attachments: disks, ...shapes[version] },
    config: {
      ...{ ...plain, project_id, boot_disk_id, external_ips, disk_attachments: written },
      [version === 0 ? "host_name" : "hostname"]: "db",
      network_interfaces: [front, back],
    },
  };
}

test("the incumbent's state of every schema version plans nothing, and can be changed", async ({ onTestFinished }) => {
  const scene = await sceneOf(target);
  const backSubnet = await scene.subnet("10.1.0.0/24");
  const instances = await Promise.all([0, 1, 2].map((version) => inherit(scene, version, backSubnet)));
  const disk = await scene.disk();
  const { id, device_path } = disk.state;
  // Early releases knew neither disk_type nor read_only.
  const storedDisk = { ...disk.config, ...TIMES, id, device_path, source_image_id: null, timeouts: null };

  const plugin = await reattach(target.provider, target.source, target.env);
  const workspace = new Workspace(plugin.env);
  onTestFinished(() => {
    plugin.close();
    workspace.remove();
  });
  const stored = (type: string, name: string, schema_version: number, attributes) => ({
    ...{ mode: "managed", type, name, provider: `provider["${target.source}"]` },
    instances: [{ schema_version, attributes, sensitive_attributes: [] }],
  });
  const resources = [
    stored("oxide_disk", "old", 0, storedDisk),
    ...instances.map(({ attributes }, version) => stored("oxide_instance", `v${version}`, version, attributes)),
  ];
  workspace.write(
    "terraform.tfstate",
    JSON.stringify({ version: 4, terraform_version: "1.5.0", serial: 1, lineage: "l", resources }),
  );
  const configure = (edit = {}) => {
    const oxide_instance = Object.fromEntries(
      instances.map(({ config }, version) => [`v${version}`, { ...config, ...edit }]),
    );
    const terraform = { required_providers: { oxide: { source: target.source } } };
    workspace.write(
      "main.tf.json",
      JSON.stringify({ terraform, resource: { oxide_instance, oxide_disk: { old: disk.config } } }),
    );
  };

  configure();
  await expectEmptyPlan(workspace);

  configure({ memory: 2 * GIB });
  const plan = await workspace.plan();
  expect(plan.output).toContain("host_name is deprecated");
  const writes = await scene.writesOf(() => workspace.apply());
  expect(writes.toSorted()).toEqual(
    ["POST start", "POST stop", "PUT instances"].flatMap((write) => Array(3).fill(write)),
  );
  await expectEmptyPlan(workspace);
});
