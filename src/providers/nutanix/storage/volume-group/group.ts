import type { Values } from "../../../../sdk/index.ts";
import type { Prism } from "../../client/index.ts";
import { type NutanixResource, nutanixResource, overlay } from "../../declare.ts";
import { v4 } from "../../wire.ts";
import { cannotChange } from "../drafts.ts";
import { volumeGroups } from "./api.ts";
import { attachedTo } from "./attachments.ts";
import { applyBlocks, planBlocks, readBlocks, validateBlocks } from "./disk-blocks.ts";
import { decodeFeatures } from "./features.ts";
import { groupSchema as schema } from "./schema.ts";

export const volumeGroup: NutanixResource = nutanixResource({
  type: "nutanix_volume_group_v2",
  description: "A set of disks for VMs or iSCSI clients. No edit replaces it. Destroying it deletes all its disks.",
  schema,
  derived: { target_name: ["target_prefix"], enabled_authentications: ["iscsi_features"] },
  validate: ({ disks }) => validateBlocks(disks),

  plan(planning) {
    const { prior, planned } = planning;
    if (
      prior &&
      typeof planned.cluster_reference === "string" &&
      planned.cluster_reference !== prior.cluster_reference
    ) {
      const reason = `The group is on cluster ${prior.cluster_reference}, and Prism cannot move its disks.`;
      throw cannotChange("cluster_reference", reason);
    }
    planBlocks(planning);
  },

  async create(prism, { values, memory, save }) {
    const id = await prism.v4.create(volumeGroups, v4.encode(schema, values), (id) => save({ id, disks: [] }));
    await applyBlocks(prism, id, { before: [], wanted: values.disks, memory, save });
  },

  async read(prism, { state, imported }) {
    const found = await prism.v4.find(volumeGroups, state.id);
    if (!found) return null;
    return {
      ...v4.decode(schema, found),
      ext_id: state.id,
      // Prism has this setting in two places, and may show just one.
      enabled_authentications: found.enabledAuthentications ?? found.iscsiFeatures?.enabledAuthentications,
      ...(!found.iscsiFeatures && { iscsi_features: undefined }),
      storage_features: decodeFeatures(found.storageFeatures, state.storage_features),
      disks: await readBlocks(prism, state.id, state.disks, imported),
    };
  },

  async update(prism, { prior, values, changed, memory, save }) {
    await updateGroup(prism, prior.id, values, changed);
    if (changed.has("iscsi_features")) save({ iscsi_features: values.iscsi_features });
    if (changed.has("disks"))
      await applyBlocks(prism, prior.id, { before: prior.disks, wanted: values.disks, memory, save });
  },

  async delete(prism, { state: { id } }) {
    const [vms = [], clients = []] = await Promise.all([
      attachedTo(prism, id, "vm-attachments"),
      attachedTo(prism, id, "external-iscsi-attachments"),
    ]);
    const holders = [...vms.map((vm) => `VM ${vm}`), ...clients.map((client) => `iSCSI client ${client}`)];
    if (holders.length > 0) throw new Error(`The group is still attached to ${holders.join(", ")}. Detach it first.`);
    await prism.v4.remove(volumeGroups, id);
  },
});

async function updateGroup(
  prism: Prism,
  id: string,
  values: Values<typeof schema>,
  changed: ReadonlySet<string>,
): Promise<void> {
  const body = v4.encode(schema, values, changed);
  if (Object.keys(body).length === 0) return;
  // The old name would win over a new prefix.
  if (changed.has("target_prefix") && !changed.has("target_name")) body.targetName = undefined;
  // A PUT replaces the whole group, and what was read lacks the secret.
  const targetSecret = values.iscsi_features[0]?.target_secret;
  const secret = targetSecret ? { iscsiFeatures: { targetSecret } } : {};
  await prism.v4.update(volumeGroups, id, (found) => overlay(overlay(found, secret), body));
}
